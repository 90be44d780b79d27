"""Any readable file as documents, each a list of paragraphs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import BufferedReader
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.decode import decode
from ngram_lsp.sources.extracts import body_paragraphs, read_extracts
from ngram_lsp.sources.kinds import EVERYONE, MAILBOX, MESSAGE, PACKED, mail_kind, suffix_of
from ngram_lsp.sources.streams import (
    STDIN,
    naming,
    open_unpacked,
    read_whole,
    text_blocks,
    unpacked_name,
)
from ngram_lsp.text.block import tidy
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs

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
    if suffix_of(path) in PACKED:
        yield from filter(None, [[extract.text for extract in read_extracts(path)]])
        return
    markup = format_for(unpacked_name(path), language)
    with naming(path), open_unpacked(path) as stream:
        documents: Iterable[list[str]]
        if kind := _kind_of_mail(path, stream.peek(), senders):
            documents = _mail(path, stream, kind, senders, note)
        elif markup is not format_for(None):
            documents = [paragraphs(decode(read_whole(stream)).text, markup, prose_macros)]
        elif lines:
            texts = (text for piece in _pieces(stream) for text in _BLANK_LINE.split(piece))
            documents = (list(filter(None, map(tidy, text.split("\n")))) for text in texts)
        else:
            documents = (paragraphs(piece, markup) for piece in _pieces(stream))
        yield from filter(None, documents)


def _pieces(stream: BufferedReader) -> Iterator[str]:
    """Plain text, cut at blank lines; where there are none for megabytes, at the end of a line."""
    piece = ""
    for block in text_blocks(stream):
        if head := _THROUGH_LAST_BLANK_LINE.match(piece):
            yield head[0]
            piece = piece[head.end() :]
        if len(piece) > _LONGEST_PIECE:
            yield piece
            piece = ""
        piece += block
    yield piece


def _kind_of_mail(path: Path, head: bytes, senders: Sequence[str]) -> str | None:
    by_name = suffix_of(path) if suffix_of(path) in (MESSAGE, MAILBOX) else None
    by_content = mail_kind(head)
    if by_content == MESSAGE and not by_name and senders == EVERYONE:
        return None  # nobody's text is to be kept out, and a corpus may well open with headers
    return by_content or by_name


def _mail(
    path: Path,
    stream: BufferedReader,
    kind: str,
    senders: Sequence[str],
    note: Callable[[str], None],
) -> Iterator[list[str]]:
    from ngram_lsp.sources.mailboxes import REMEDY, owner_of, read_mailbox, read_message

    if kind == MESSAGE:
        return map(body_paragraphs, [read_message(stream, senders)])
    if not senders:
        if path == STDIN or not path.is_file():
            raise UserError(f"a mailbox; {REMEDY}")
        with open_unpacked(path) as again:
            senders = [owner_of(again)]
    return map(body_paragraphs, read_mailbox(stream, senders, note))
