"""Cuts a document into passages and reads them, each starting from what the last left open."""

from collections.abc import Iterator
from dataclasses import dataclass

from ngram_lsp.text.block import Block
from ngram_lsp.text.directives import Directive
from ngram_lsp.text.formats.reader import Carry, Format, Macros

AT_START: Carry = (None, None)
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(slots=True)
class Passage:
    """What reading one passage gave. Offsets count from its start, so edits elsewhere keep them."""

    text: str
    entry: Carry
    exit: Carry
    paragraphs: list[str]
    directives: list[Directive]
    blocks: list[Block] | None = None  # kept only once asked for: most paragraphs never are


def cut(source: str, format: Format, at_start: bool = True) -> Iterator[str]:
    """The passages of `source`, at least one, with "\\n" for line ends and every offset kept."""
    if "\r" in source:
        source = source.replace("\r\n", " \n").replace("\r", "\n")
    position = 0
    if at_start and source.startswith(_BYTE_ORDER_MARK):
        yield _BYTE_ORDER_MARK
        source = source[1:]
    for boundary in format.boundary.finditer(source):
        if position < (end := boundary.end()) < len(source):
            yield source[position:end]
            position = end
    yield source[position:]


def read(text: str, entry: Carry, format: Format, macros: Macros, mapped: bool = False) -> Passage:
    if text == _BYTE_ORDER_MARK:
        return Passage(text, entry, entry, [], [], [])
    reader = format(text, entry, macros)
    paragraphs = [block.text for block in reader.blocks]
    blocks = reader.blocks if mapped else None
    return Passage(
        text, entry, (reader.closer, reader.state), paragraphs, reader.directives, blocks
    )


def read_all(source: str, format: Format, macros: Macros) -> Iterator[Passage]:
    carry = AT_START
    for text in cut(source, format):
        passage = read(text, carry, format, macros)
        carry = passage.exit
        yield passage
