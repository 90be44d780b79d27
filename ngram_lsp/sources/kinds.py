"""Telling documents from programs by their names, and mail by its content."""

import re
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.streams import open_unpacked, unpacked_name
from ngram_lsp.text.formats import knows, knows_code

PACKED = frozenset({".docx", ".odt", ".epub", ".pdf"})
MESSAGE, MAILBOX = ".eml", ".mbox"
EVERYONE = ("*",)  # as the senders whose mail is read

_DATA = frozenset({".pem", ".key", ".env", ".csv", ".tsv", ".log", ".conf", ".lock"})
# A mailbox has a "From " line before each message's headers, and Apple Mail their length.
_MAIL = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(?P<separator>From .*\n)|\d+\s*\n)?"
    rb"(?P<headers>(?:>?[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+){2,})"
)
_MAIL_HEADER = re.compile(rb"^(?:from|received|return-path|message-id):", re.I | re.M)


def suffix_of(path: Path) -> str:
    return unpacked_name(path).suffix.lower()


def is_document(path: Path) -> bool:
    """Whether a file holds prose, by its name or because it is mail."""
    return _is_named_as_document(path) or bool(mail_kind(_head(path)) and not is_code(path))


def has_comments(path: Path) -> bool:
    """Whether a file is source code whose comments can be read."""
    return knows_code(unpacked_name(path))


def is_code(path: Path) -> bool:
    """Whether a file is a program, or settings or data for one."""
    if _is_named_as_document(path) or suffix_of(path) == ".txt":
        return False
    from pygments.lexers import find_lexer_class_for_filename

    name = unpacked_name(path).name
    return (
        name.startswith(".")
        or suffix_of(path) in _DATA
        or has_comments(path)
        or find_lexer_class_for_filename(name) is not None
        or _head(path).startswith((b"#!", b"-----BEGIN"))
    )


def mail_kind(head: bytes) -> str | None:
    """`MAILBOX` or `MESSAGE`, if a file that begins so is one."""
    mail = _MAIL.match(head)
    if not mail or not _MAIL_HEADER.search(mail["headers"]):
        return None
    return MAILBOX if mail["separator"] else MESSAGE


def _is_named_as_document(path: Path) -> bool:
    return suffix_of(path) in {*PACKED, MAILBOX} or knows(unpacked_name(path))


def _head(path: Path) -> bytes:
    try:
        with open_unpacked(path) as stream:
            return stream.peek()
    except (OSError, UserError):
        return b""  # reading it will say why
