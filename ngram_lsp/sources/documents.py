"""Any readable file as documents, each a list of paragraphs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ngram_lsp.sources.decode import decode
from ngram_lsp.sources.kinds import CONTAINERS
from ngram_lsp.sources.streams import naming, read_blocks, read_bytes, unpacked_name
from ngram_lsp.text.block import tidy
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs

EVERYONE = ("*",)

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_THROUGH_LAST_BLANK_LINE = re.compile(r".*\n[ \t\r]*\n", re.DOTALL)
_LONGEST_PIECE = 2 << 20


def read_documents(
    path: Path,
    *,
    lines: bool = False,
    language: str | None = None,
    prose_macros: Mapping[str, Sequence[int]] | None = None,
    senders: Sequence[str] = EVERYONE,
    note: Callable[[str], None] = lambda left_out: None,
) -> Iterator[list[str]]:
    """The documents in a file, or on standard input for `-`. Raises UnreadableError.

    A mailbox holds one for each message from `senders`, and long plain text is cut into several.
    With `lines`, each line of plain text is a paragraph and a blank line ends a document.
    `language` is an editor's name for the format.
    """
    name = unpacked_name(path)
    markup = format_for(name, language)
    with naming(path):
        documents: Iterable[list[str]]
        if name.suffix.lower() in CONTAINERS:
            documents = _contained(path, name.suffix.lower(), senders, note)
        elif markup is not format_for(None):
            documents = [paragraphs(decode(read_bytes(path)).text, markup, prose_macros)]
        elif lines:
            texts = (text for piece in _pieces(path) for text in _BLANK_LINE.split(piece))
            documents = (_tidy(text.split("\n")) for text in texts)
        else:
            documents = (paragraphs(piece, markup) for piece in _pieces(path))
        yield from filter(None, documents)


def _pieces(path: Path) -> Iterator[str]:
    """Plain text, cut at blank lines; where there are none for megabytes, at the end of a line."""
    piece = ""
    for block in read_blocks(path):
        if head := _THROUGH_LAST_BLANK_LINE.match(piece):
            yield head[0]
            piece = piece[head.end() :]
        if len(piece) > _LONGEST_PIECE:
            yield piece
            piece = ""
        piece += block
    yield piece


def _contained(
    path: Path, suffix: str, senders: Sequence[str], note: Callable[[str], None]
) -> Iterator[list[str]]:
    from ngram_lsp.sources import epub, office, pdf
    from ngram_lsp.sources import mailboxes as mail

    html, email = format_for(None, "html"), format_for(None, "mail")
    if suffix == ".epub":
        yield [each for chapter in epub.read_epub(path) for each in paragraphs(chapter, html)]
    elif suffix in (".eml", ".mbox"):
        is_one = suffix == ".eml"
        bodies = [mail.read_eml(path, senders)] if is_one else mail.read_mbox(path, senders, note)
        for body in bodies:
            # The blank line stops a body that opens with "Note: ..." being taken for headers.
            yield paragraphs("\n" + body.text, html if body.is_html else email)
    else:
        read = {".docx": office.read_docx, ".odt": office.read_odt, ".pdf": pdf.read_pdf}[suffix]
        yield _tidy(read(path))


def _tidy(texts: Iterable[str]) -> list[str]:
    return list(filter(None, map(tidy, texts)))
