"""The zipped XML that .docx, .odt and .epub files are made of."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol
from xml.parsers import expat

from ngram_lsp.errors import UserError
from ngram_lsp.sources.streams import read_bytes, unpacked_name

LARGEST_UNPACKED = 128 << 20  # of the parts that hold text; pictures are never unpacked

# What zipfile and expat raise for a broken header, a missing part, a password or a strange method.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    LookupError,
    RuntimeError,
    ValueError,
)


class Handler(Protocol):
    """Hears of XML elements and attributes by their names without prefixes."""

    def start(self, tag: str, attributes: dict[str, str]) -> None: ...
    def end(self, tag: str) -> None: ...
    def text(self, text: str) -> None: ...


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._allowance = LARGEST_UNPACKED
        self.names = file.namelist()

    def read(self, name: str) -> bytes:
        entry = self._file.getinfo(name)
        self._allowance -= entry.file_size
        if self._allowance < 0:
            raise UserError(f"unpacks to over the limit of {LARGEST_UNPACKED >> 20} MB; split it")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("a method that these formats forbid, and that zipfile cannot bound")
        with self._file.open(entry) as part:
            return part.read(entry.file_size)

    def parse(self, name: str, handler: Handler) -> None:
        def start(tag: str, attributes: dict[str, str]) -> None:
            handler.start(_local(tag), {_local(key): value for key, value in attributes.items()})

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.EntityDeclHandler = _refuse_entity
        parser.StartElementHandler = start
        parser.EndElementHandler = lambda tag: handler.end(_local(tag))
        parser.CharacterDataHandler = handler.text
        parser.Parse(self.read(name), True)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    name = unpacked_name(path)
    try:
        with zipfile.ZipFile(path if name == path else io.BytesIO(read_bytes(path))) as file:
            yield Archive(file)
    except _DAMAGE as error:
        raise UserError(f"damaged, locked by a password, or not a {name.suffix} file") from error


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_entity(*declaration: object) -> None:
    raise ValueError("an entity, which could expand without end")
