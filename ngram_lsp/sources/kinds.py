"""Telling documents from programs, mostly by name."""

from pathlib import Path

from ngram_lsp.sources.streams import unpacked_name
from ngram_lsp.text.formats import knows

CONTAINERS = frozenset({".docx", ".odt", ".epub", ".pdf", ".eml", ".mbox"})

_DATA = frozenset({".pem", ".key", ".env", ".csv", ".tsv", ".log", ".conf", ".lock"})


def is_document(path: Path) -> bool:
    """Whether a file's name says that it holds prose."""
    name = unpacked_name(path)
    return name.suffix.lower() in CONTAINERS or knows(name)


def is_code(path: Path) -> bool:
    """Whether a file is a program, or settings or data for one."""
    name = unpacked_name(path)
    if is_document(path) or name.suffix.lower() == ".txt":
        return False
    from pygments.lexers import find_lexer_class_for_filename

    return (
        name.name.startswith(".")
        or name.suffix.lower() in _DATA
        or find_lexer_class_for_filename(name.name) is not None
        or _starts_like_code(path)
    )


def _starts_like_code(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(10).startswith((b"#!", b"-----BEGIN"))
    except OSError:
        return False  # reading it will say why
