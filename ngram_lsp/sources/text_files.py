"""Reading text files whole, and adding lines to them."""

import stat
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from ngram_lsp.errors import UserError
from ngram_lsp.files import append
from ngram_lsp.sources.decode import Decoded, decode

LARGEST_FILE = 64 << 20
_USUAL_FILE = 1 << 16


def require_file(path: Path) -> None:
    """Refuse devices and pipes before they are opened, as reading one may never end."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise UserError(f"{path} is not an ordinary file, so it is not read.")


def read_text(path: Path) -> Decoded:
    require_file(path)
    with path.open("rb") as file:
        return read_stream(file, str(path))


def read_stream(stream: IO[bytes], name: str) -> Decoded:
    data = stream.read(_USUAL_FILE)  # a read sets aside all the memory that it asks for
    if len(data) == _USUAL_FILE:
        data += stream.read(LARGEST_FILE + 1 - len(data))
    if len(data) > LARGEST_FILE:
        raise UserError(f"{name} is larger than the limit of {LARGEST_FILE >> 20} MB. Split it.")
    try:
        return decode(data)
    except UserError as error:
        raise UserError(f"{name} is {error}, so it is left alone.") from error


def append_lines(path: Path, lines: Sequence[str], mode: int = 0o666) -> None:
    """Add all the lines or none, in the file's own encoding and line ends."""
    old = read_text(path) if path.exists() else Decoded("", "utf_8", False)
    line_end = "\r\n" if "\r\n" in old.text else "\n"
    separator = line_end if old.text and not old.text.endswith(("\n", "\r")) else ""
    try:
        data = (separator + line_end.join(lines) + line_end).encode(old.encoding)
    except UnicodeEncodeError as error:
        letters = error.object[error.start : error.end]
        raise UserError(
            f'The encoding of {path} cannot hold "{letters}". Save it as UTF-8.'
        ) from error
    path.parent.mkdir(parents=True, exist_ok=True)
    append(path, data, mode)
