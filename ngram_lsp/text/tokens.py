"""Paragraphs to sentences of tokens, as arrays. Each distinct chunk of text is split only once."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Ints, bounds_of, ranges
from ngram_lsp.markers import END_ID, RESERVED, START_ID
from ngram_lsp.text.chunks import CLOSE_QUOTE, Piece, fold, is_word, split_chunk
from ngram_lsp.text.numbering import Numbering

__all__ = ["VERSION", "Tokenizer", "Tokens", "fold", "is_word"]

VERSION = 1  # recorded in each model, which is only right for the tokens that it counted

_STOPS = frozenset(".!?।。")
_CLOSERS = frozenset({CLOSE_QUOTE, ")", "]"})
_SHORT_WORD = 3
_NEVER, _UNLESS_LOWER_CASE_FOLLOWS, _ALWAYS = range(3)
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])


@dataclass(frozen=True)
class Tokens:
    """A stream of tokens in which every sentence is wrapped in `<s>` and `</s>`."""

    forms: Ints  # indexes into the tokenizer's `forms` and `keys`
    bounds: Ints  # paragraph i is tokens bounds[i] to bounds[i + 1]
    # Offsets into each token's paragraph, if asked for. `<s>` and `</s>` are empty.
    starts: Ints
    ends: Ints


class Tokenizer:
    """Numbers tokens as it meets them; the numbers hold across calls of `read`."""

    def __init__(self, abbreviations: Collection[str] = ()) -> None:
        """`abbreviations` are the words whose full stop never ends a sentence."""
        self.forms: list[str] = list(RESERVED)  # as written
        self.keys: list[str] = list(RESERVED)  # as counted, one for each form
        self._abbreviations = abbreviations
        self._form_numbers: dict[tuple[str, str], int] = {}
        self._chunk_numbers = Numbering(self._add_chunk)
        self._chunks = array("i")  # rows of: first piece, pieces, ending, starts in lower case
        self._pieces = array("i")  # rows of: form, start, end

    def read(self, paragraphs: Sequence[str], offsets: bool = False) -> Tokens:
        numbers, chunk_bounds = self._chunk_numbers.of_paragraphs(paragraphs)
        chunks = np.frombuffer(self._chunks, np.int32).reshape(-1, 4).take(numbers, axis=0)
        first_piece, sizes, ending, starts_lower = chunks.T
        pieces = np.frombuffer(self._pieces, np.int32).reshape(-1, 3)

        closes = ending > np.roll(starts_lower, -1)
        closes[chunk_bounds[chunk_bounds > 0] - 1] = True
        opens = np.roll(closes, 1)
        lengths = sizes + opens + closes
        token_bounds = bounds_of(lengths)
        opening, closing = token_bounds[:-1][opens], token_bounds[1:][closes] - 1

        # Each marker takes the row beside its chunk's pieces, and is then overwritten.
        rows = ranges(first_piece - opens, lengths)
        if not len(pieces):
            pieces = np.zeros((1, 3), np.int32)
        forms = pieces[:, 0].take(rows, mode="clip")
        forms[opening], forms[closing] = START_ID, END_ID
        starts: Ints = forms[:0]
        ends: Ints = forms[:0]
        if offsets:
            chunk_starts, chunk_ends = _chunk_offsets(paragraphs, chunk_bounds)
            base = np.repeat(chunk_starts, lengths)
            starts = base + pieces[:, 1].take(rows, mode="clip")
            ends = base + pieces[:, 2].take(rows, mode="clip")
            starts[opening] = ends[opening] = chunk_starts[opens]
            starts[closing] = ends[closing] = chunk_ends[closes]
        return Tokens(forms, token_bounds[chunk_bounds], starts, ends)

    def _add_chunk(self, chunk: str) -> None:
        pieces = split_chunk(chunk)
        first = len(self._pieces) // 3
        self._chunks.extend((first, len(pieces), self._ending(chunk, pieces), chunk[0].islower()))
        for start, end, key in pieces:
            form = chunk[start:end] if is_word(key) else key
            number = self._form_numbers.setdefault((form, key), len(self.forms))
            if number == len(self.forms):
                self.forms.append(form)
                self.keys.append(key)
            self._pieces.extend((number, start, end))

    def _ending(self, chunk: str, pieces: list[Piece]) -> int:
        """When a sentence ends after this chunk."""
        last = len(pieces) - 1
        while last >= 0 and pieces[last][2] in _CLOSERS:
            last -= 1
        if last < 0 or pieces[last][2] not in _STOPS:
            return _NEVER
        if pieces[last][2] != "." or last == 0 or last < len(pieces) - 1:
            return _UNLESS_LOWER_CASE_FOLLOWS
        start, end, word = pieces[last - 1]
        is_initial = end - start == 1 and chunk[start].isupper()
        if is_initial or word in self._abbreviations:
            return _NEVER
        # A short word may be an abbreviation that the model does not list.
        return _UNLESS_LOWER_CASE_FOLLOWS if len(word) <= _SHORT_WORD else _ALWAYS


def _chunk_offsets(paragraphs: Sequence[str], chunk_bounds: Ints) -> tuple[Ints, Ints]:
    joined = " ".join(["", *paragraphs, ""]).encode("utf-32-le", "surrogatepass")
    is_space = _IS_SPACE.take(np.frombuffer(joined, np.uint32), mode="clip")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]).reshape(-1, 2)
    lengths = np.fromiter(map(len, paragraphs), np.int64, len(paragraphs))
    edges -= np.repeat(bounds_of(lengths + 1)[:-1], np.diff(chunk_bounds))[:, None]
    return edges[:, 0].astype(np.int32), edges[:, 1].astype(np.int32)
