"""Opening a file, a compressed file or standard input, and naming it when that fails."""

import importlib
import itertools
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ngram_lsp.errors import UserError
from ngram_lsp.text.reading.decode import decode_blocks

STDIN = Path("-")
LARGEST_DOCUMENT = 64 << 20  # for what must be parsed whole; plain text and mailboxes stream
LARGEST_EXPANSION = 100  # prose packs to about a quarter of its size, and never to a hundredth

_COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_BLOCKS_AHEAD = 32
_HARMLESS = 16 << 20  # unpacked, however well it was packed


class UnreadableError(UserError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{'standard input' if path == STDIN else path}: {reason}")
        self.reason = reason


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into an UnreadableError."""
    try:
        yield
    except UnreadableError:
        raise
    except UserError as error:
        raise UnreadableError(path, str(error)) from error
    except OSError as error:  # gzip and bz2 raise it too, with no error number
        raise UnreadableError(path, error.strerror or f"damaged ({error})") from error


def unpacked_name(path: Path) -> Path:
    """The name that tells a file's format: `notes.md` for `notes.md.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSORS else path


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        stream = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if path.suffix.lower() not in _COMPRESSORS:
            yield stream
            return
        # Imported late, because some builds of Python lack two of the three.
        compressor = importlib.import_module(_COMPRESSORS[path.suffix.lower()])
        try:
            yield stack.enter_context(compressor.open(stream))
        except (EOFError, zlib.error, getattr(compressor, "LZMAError", EOFError)) as error:
            raise UserError(f"damaged ({error})") from error


def check_expansion(path: Path, unpacked: int) -> None:
    """Refuse a small compressed file that would unpack without end."""
    suspect = unpacked > _HARMLESS and unpacked_name(path) != path
    if suspect and unpacked > LARGEST_EXPANSION * path.stat().st_size:
        raise UserError(f"unpacks to over {LARGEST_EXPANSION} times its size; unpack it first")


def check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise UserError(f"over the limit of {LARGEST_DOCUMENT >> 20} MB a document; split it")


def read_bytes(path: Path) -> bytes:
    with open_unpacked(path) as stream:
        data = stream.read(LARGEST_DOCUMENT + 1)
    check_size(len(data))
    return data


def read_blocks(path: Path) -> Iterator[str]:
    """The text of a file of any size, about a megabyte of whole lines at a time.

    Reading starts well ahead, so that all but the largest of damaged files give nothing at all.
    """
    blocks = _blocks(path)
    yield from list(itertools.islice(blocks, _BLOCKS_AHEAD))
    yield from blocks


def _blocks(path: Path) -> Iterator[str]:
    with naming(path), open_unpacked(path) as stream:
        unpacked = 0
        for block in decode_blocks(stream):
            unpacked += len(block)
            check_expansion(path, unpacked)
            yield block
