"""Bytes into text, and back again in the same encoding."""

import codecs
import io
import math
from collections.abc import Iterator
from typing import IO, AnyStr, NamedTuple

from ngram_lsp.errors import UserError

LONGEST_LINE = 64 << 20

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits is right
_UTF_16 = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_BLOCK = 1 << 20
_NOT_TEXT = "not text in UTF-8, UTF-16 or Windows-1252"


class Decoded(NamedTuple):
    text: str  # without the byte-order mark; line ends are untouched
    encoding: str
    bom: bool

    def encode(self, text: str) -> bytes:
        """Other text, saved the way this was."""
        return ("\ufeff" + text if self.bom else text).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    """Raises UserError, for the caller to put a name before, if the bytes are not text."""
    from charset_normalizer import from_bytes

    # Its judgement of how messy text looks is wrong on short text, so it is given none to judge.
    match = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        steps=1,
        chunk_size=1,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise UserError(_NOT_TEXT)
    return Decoded(text, _UTF_16.get(data[:2], match.encoding), match.bom)


def decode_blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text of a stream of any length, about a megabyte of whole lines at a time."""
    head = stream.read(2)
    if head in _UTF_16:
        # A byte that looks like a line feed may be half of another character.
        text = io.TextIOWrapper(stream, _UTF_16[head], newline="")
        try:
            while lines := text.read(_BLOCK):
                yield decode((lines + _rest_of_line(text)).encode()).text
        except UnicodeError as error:
            raise UserError(_NOT_TEXT) from error
        finally:
            if not stream.closed:
                text.detach()  # the stream is the caller's to close
    else:
        while block := head + stream.read(_BLOCK):
            head = b""
            yield decode(block + _rest_of_line(stream)).text


def _rest_of_line(stream: IO[AnyStr]) -> AnyStr:
    rest = stream.readline(LONGEST_LINE)
    if len(rest) == LONGEST_LINE:
        raise UserError(f"has a line of over {LONGEST_LINE >> 20} MB")
    return rest
