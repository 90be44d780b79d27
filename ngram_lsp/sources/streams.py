"""Opening a file, a compressed file or standard input, and naming it when that fails."""

import importlib
import io
import itertools
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from ngram_lsp.errors import UserError
from ngram_lsp.sources.decode import decode_blocks

STDIN = Path("-")
LARGEST_DOCUMENT = 64 << 20  # for what must be parsed whole; plain text and mailboxes stream
LARGEST_EXPANSION = 100  # prose packs to about a quarter of its size, and never to a hundredth

_COMPRESSORS = {".gz": "gzip", ".xz": "lzma", ".bz2": "bz2"}
_BUFFER = 1 << 16  # also how much `peek` shows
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
def open_unpacked(path: Path) -> Iterator[io.BufferedReader]:
    """A pipe can be opened only once, so look at its start with `peek`."""
    if path != STDIN:
        compressor = _COMPRESSORS.get(path.suffix.lower())
        with path.open("rb", buffering=0) as file:
            yield io.BufferedReader(_Unpacking(file, compressor) if compressor else file, _BUFFER)
    elif sys.stdin is None:
        raise UserError("closed")
    else:
        stream: io.BufferedReader = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer), _BUFFER)
        try:
            yield stream
        finally:
            stream.detach()  # or it would close standard input


class _Unpacking(io.RawIOBase):
    """Decompresses a file, refusing one that would unpack without end."""

    def __init__(self, packed: IO[bytes], compressor: str) -> None:
        module = importlib.import_module(compressor)  # late, as some builds of Python lack lzma
        self._damage = EOFError, zlib.error, getattr(module, "LZMAError", EOFError)
        self._packed, self._unpacked = packed, module.open(packed)
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._unpacked.readinto(buffer)
        except self._damage as error:
            raise UserError(f"damaged ({error})") from error
        self._size += size
        if self._size > _HARMLESS and self._size > LARGEST_EXPANSION * self._packed.tell():
            raise UserError(f"unpacks to over {LARGEST_EXPANSION} times its size; unpack it first")
        return size


def check_size(size: int) -> None:
    if size > LARGEST_DOCUMENT:
        raise UserError(f"over the limit of {LARGEST_DOCUMENT >> 20} MB a document; split it")


def read_whole(stream: IO[bytes]) -> bytes:
    data = stream.read(LARGEST_DOCUMENT + 1)
    check_size(len(data))
    return data


def read_bytes(path: Path) -> bytes:
    with open_unpacked(path) as stream:
        return read_whole(stream)


def text_blocks(stream: IO[bytes]) -> Iterator[str]:
    """The text of a stream of any size, about a megabyte of whole lines at a time.

    Reading starts well ahead, so that all but the largest of damaged files give nothing at all.
    """
    blocks = decode_blocks(stream)
    yield from list(itertools.islice(blocks, _BLOCKS_AHEAD))
    yield from blocks


def read_blocks(path: Path) -> Iterator[str]:
    with naming(path), open_unpacked(path) as stream:
        yield from text_blocks(stream)
