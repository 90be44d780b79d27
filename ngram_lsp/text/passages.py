"""Cuts a document into passages and reads them, each starting from what the last left open."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass

from ngram_lsp.text.block import Block, Piece, tidy
from ngram_lsp.text.directives import Directive
from ngram_lsp.text.formats.reader import NOTHING_OPEN, Carry, Format, Macros
from ngram_lsp.text.long_paragraphs import LONGEST_PARAGRAPH

_BYTE_ORDER_MARK = "\ufeff"
_WINDOWS_LINE_END = re.compile("\r\n")


@dataclass(slots=True)
class Passage:
    """What reading one passage gave. Offsets count from its start, so other edits keep them."""

    text: str
    entry: Carry
    exit: Carry
    paragraphs: list[str]
    directives: list[Directive]
    blocks: list[Block] | None  # kept only if asked for: most paragraphs never need a map
    names: Set[str] = frozenset()


def cut(source: str, format: Format, at_start: bool = True) -> Iterator[str]:
    """The passages of `source`, at least one."""
    if at_start and source.startswith(_BYTE_ORDER_MARK):
        yield _BYTE_ORDER_MARK
        source = source[1:]
    plain, origin = _with_line_feeds(source)
    position = 0
    for boundary in format.boundary.finditer(plain):
        if position < (end := origin(boundary.end())) < len(source):
            yield source[position:end]
            position = end
    yield source[position:]


def read(text: str, entry: Carry, format: Format, macros: Macros, mapped: bool = False) -> Passage:
    if text == _BYTE_ORDER_MARK:
        return Passage(text, entry, entry, [], [], [])
    if not mapped and len(text) <= LONGEST_PARAGRAPH and format.is_bare(text):
        return Passage(text, entry, entry, [tidy(text)], [], None)  # most of a training corpus
    plain, origin = _with_line_feeds(text)
    reader = format(plain, entry, macros)
    if mapped and len(plain) < len(text):
        for block in reader.blocks:
            block.pieces = [_moved(piece, plain, text, origin) for piece in block.pieces]
    return Passage(
        text,
        entry,
        (reader.closer, reader.state),
        [block.text for block in reader.blocks],
        [one._replace(start=origin(one.start), end=origin(one.end)) for one in reader.directives],
        reader.blocks if mapped else None,
        reader.names or frozenset(),
    )


def read_all(
    source: str, format: Format, macros: Macros, mapped: bool = False
) -> Iterator[Passage]:
    carry = NOTHING_OPEN
    for text in cut(source, format):
        passage = read(text, carry, format, macros, mapped)
        carry = passage.exit
        yield passage


def _with_line_feeds(source: str) -> tuple[str, Callable[[int], int]]:
    """The text with "\\n" for every line end, and the way from its offsets back to the source's."""
    if "\r" not in source:
        return source, int
    dropped = [end.start() - count for count, end in enumerate(_WINDOWS_LINE_END.finditer(source))]
    plain = source.replace("\r\n", "\n").replace("\r", "\n")
    return plain, lambda offset: offset + bisect_left(dropped, offset)


def _moved(piece: Piece, plain: str, source: str, origin: Callable[[int], int]) -> Piece:
    start, end, text = piece
    if text == plain[start:end]:
        text = source[origin(start) : origin(end)].replace("\r\n", " \n").replace("\r", "\n")
    return origin(start), origin(end), text
