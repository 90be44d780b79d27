"""Cuts up a very long paragraph, so that an edit in it costs no more than one in any other."""

from collections.abc import Iterator

from ngram_lsp.markers import GAP
from ngram_lsp.text.block import Alignment, Piece

LONGEST_PARAGRAPH = 4_000  # characters


def parts(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """The pieces of each part. A cut within a sentence has a gap on either side."""
    whole = Alignment(pieces)
    text = whole.text.replace("\n", " ")
    start, opening = 0, ""
    while start < len(text):
        end, separator = _cut(text, start)
        closing = f" {GAP}" if separator == " " else ""
        first, last = whole.origin(start, end)
        yield [(first, first, opening), *whole.slice(start, end), (last, last, closing)]
        start, opening = end, closing[::-1]


def _cut(text: str, start: int) -> tuple[int, str]:
    """After the longest sentence, or else word, in reach: a place that edits before it keep."""
    if len(text) - start <= LONGEST_PARAGRAPH:
        return len(text), ""
    low, high = start + LONGEST_PARAGRAPH // 2, start + LONGEST_PARAGRAPH
    for separator in (". ", " "):
        if whole_ones := text[low:high].split(separator)[1:-1]:
            longest = separator + max(whole_ones, key=len) + separator
            return text.index(longest, low) + len(longest), separator
    return text.find(" ", high) + 1 or len(text), ""
