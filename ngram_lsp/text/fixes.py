"""Turns a change to a paragraph's text into an edit of its source that leaves the markup be."""

import re
from collections.abc import Callable, Iterator, Sequence

from ngram_lsp.markers import GAP
from ngram_lsp.text.block import Block, Piece

_WORD = re.compile(r"\S+")


def possible_edits(
    block: Block, source: str, start: int, end: int, new: str, escape: Callable[[str], str]
) -> Iterator[Piece]:
    """Edits of the whole source of `block.text[start:end]`, each keeping what does not change."""
    first, last = block.source_range(start, end)
    for changes in _ways_to_change(block.text[start:end], new, start):
        parts, position = [], first
        for change in changes:
            low, high = block.source_range(change[0], change[1])
            low, high = max(low, position), max(high, position)
            if not _is_safe(block, change, low, high):
                break
            parts += [source[position:low], escape(change[2])]
            position = high
        else:
            yield first, last, "".join(parts) + source[position:last]


def _ways_to_change(old: str, new: str, offset: int) -> Iterator[list[Piece]]:
    old_words, new_words = list(_WORD.finditer(old)), new.split(" ")
    if len(old_words) == len(new_words) == old.count(" ") + 1:
        # Word for word, so that line breaks and markup between the words stay where they are.
        yield [
            _difference(word[0], replacement, offset + word.start())
            for word, replacement in zip(old_words, new_words, strict=True)
            if word[0] != replacement
        ]
    yield [_difference(old, new, offset)]
    # "the the" can lose its first word as well as its second.
    start, end, text = _difference(old[::-1], new[::-1], 0)
    yield [(offset + len(old) - end, offset + len(old) - start, text[::-1])]


def _difference(old: str, new: str, offset: int) -> Piece:
    head, tail = shared_ends(old, new)
    return offset + head, offset + len(old) - tail, new[head : len(new) - tail]


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items two sequences have in common at their start, and then at their end."""
    most = min(len(old), len(new))
    head = next((index for index in range(most) if old[index] != new[index]), most)
    most -= head
    return head, next((index for index in range(most) if old[~index] != new[~index]), most)


def _is_safe(block: Block, change: Piece, low: int, high: int) -> bool:
    start, end, new = change
    if GAP in block.text[start:end] + new or block.has_markup(low, high):
        return False
    markup_before = low > 0 and block.has_markup(low - 1, low)
    markup_after = block.has_markup(high, high + 1)
    if markup_before and markup_after and not new:
        return False
    # Emphasis is undone by a space just inside it.
    following, preceding = new + block.text[end : end + 1], block.text[start - 1 : start] + new
    return not (markup_before and following[:1] == " ") and not (
        markup_after and preceding[-1:] == " "
    )
