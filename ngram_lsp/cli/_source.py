"""A file as `check` reads it: its own text, or the paragraphs unpacked from it."""

import io
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.sources.decode import Decoded
from ngram_lsp.sources.extracts import is_extracted, read_extracts
from ngram_lsp.sources.kinds import MAILBOX, MESSAGE, PACKED, suffix_of
from ngram_lsp.sources.streams import STDIN, UnreadableError
from ngram_lsp.sources.text_files import LARGEST_FILE, read_stream, read_text, require_file


class Source(NamedTuple):
    text: str
    decoded: Decoded | None  # None if the text was unpacked, and so cannot be written back
    places: tuple[str, ...] = ()  # of each unpacked paragraph, such as "page 3"
    is_saved: bool = True  # False if the file on the disk holds something else

    @property
    def encoding(self) -> str:
        return self.decoded.encoding if self.decoded else "utf_8"


def read_source(path: Path) -> Source:
    require_file(path)
    if not is_extracted(path):
        return _of_text(read_text(path))
    extracts = read_extracts(path)
    text = "\n\n".join(extract.text for extract in extracts)
    return Source(text, None, tuple(extract.place for extract in extracts))


def read_standard_input(name: Path) -> Source:
    if sys.stdin is None:
        raise UserError("Standard input is closed.")
    if name == STDIN:
        return _of_text(read_stream(sys.stdin.buffer, "Standard input"))
    return read_version(name, sys.stdin.buffer.read(LARGEST_FILE + 1))


def read_version(path: Path, data: bytes) -> Source:
    """The file as it would read if it held other data."""
    if suffix_of(path) not in {*PACKED, MESSAGE, MAILBOX}:
        return _of_text(read_stream(io.BytesIO(data), str(path)))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(data)
        try:
            return read_source(copy)
        except UnreadableError as error:
            raise UnreadableError(path, error.reason) from error


def _of_text(decoded: Decoded) -> Source:
    return Source(decoded.text, decoded)
