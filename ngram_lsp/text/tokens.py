"""Paragraphs to sentences of tokens, as arrays. Each distinct chunk of text is split only once."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from ngram_lsp.arrays import Ints, bounds_of, ranges
from ngram_lsp.markers import END_ID, RESERVED, START_ID
from ngram_lsp.text.chunks import CLOSE_QUOTE, Piece, fold, is_word, split_chunk
from ngram_lsp.text.numbering import Numbering

__all__ = ["VERSION", "Tokenizer", "Tokens", "fold", "is_word", "words_in"]

VERSION = 1  # recorded in each model, which is only right for the tokens that it counted

_STOPS = frozenset(".!?।。")
_CLOSERS = frozenset({CLOSE_QUOTE, ")", "]"})
_SHORT_WORD = 3
_NEVER, _UNLESS_LOWER_CASE_FOLLOWS, _ALWAYS, _UNLESS_ABBREVIATED = range(4)
_SHAPE = bytes.maketrans(
    (ascii_lowercase + ascii_uppercase + digits).encode(), b"a" * 26 + b"A" * 26 + b"0" * 10
)
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])

# A chunk's pieces (form, or 0 if its text decides; start; end), and its ending.
_Layout = tuple[list[tuple[int, int, int]], int]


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
        self.abbreviations = frozenset(abbreviations)
        self._form_numbers: dict[str, int] = {}
        self._forms_of_texts: dict[str, int] = {}
        self._layouts: dict[bytes, _Layout] = {}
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
        opening, closing = token_bounds[:-1].compress(opens), token_bounds[1:].compress(closes) - 1

        # Each marker takes the row beside its chunk's pieces, and is then overwritten.
        rows = ranges(first_piece - opens, lengths)
        if not len(pieces):
            pieces = np.zeros((1, 3), np.int32)
        forms = pieces.ravel().take(3 * rows, mode="clip")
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
        # Chunks that differ only in their letters and digits split alike, but for web addresses.
        shape = chunk.encode(errors="surrogatepass").translate(None if "www." in chunk else _SHAPE)
        if (layout := self._layouts.get(shape)) is None:
            layout = self._layouts[shape] = self._lay_out(chunk)
        pieces, ending = layout
        rows: list[int] = []
        for form, start, end in pieces:
            if not form:
                text = chunk[start:end]
                form = self._forms_of_texts.get(text) or self._add_text(text)
            rows += form, start, end
        if ending == _UNLESS_ABBREVIATED:
            ending = self._ending_after(self.keys[rows[-6]])
        self._chunks.fromlist([len(self._pieces) // 3, len(pieces), ending, chunk[0].islower()])
        self._pieces.fromlist(rows)

    def _lay_out(self, chunk: str) -> _Layout:
        pieces = split_chunk(chunk)
        rows = [
            (0 if key == fold(chunk[start:end]) else self.number(key, key), start, end)
            for start, end, key in pieces
        ]
        return rows, _ending(chunk, pieces)

    def _add_text(self, text: str) -> int:
        key = fold(text)
        form = self._forms_of_texts[text] = self.number(text if is_word(key) else key, key)
        return form

    def number(self, form: str, key: str) -> int:
        """A token's place in `forms`, to which it is added if it is new."""
        number = self._form_numbers.setdefault(form, len(self.forms))
        if number == len(self.forms):
            self.forms.append(form)
            self.keys.append(key)
        return number

    def _ending_after(self, word: str) -> int:
        if word in self.abbreviations:
            return _NEVER
        # A short word may be an abbreviation that the model does not list.
        return _UNLESS_LOWER_CASE_FOLLOWS if len(word) <= _SHORT_WORD else _ALWAYS


def words_in(paragraphs: Iterable[str]) -> int:
    """Roughly, by their spaces."""
    return sum(paragraph.count(" ") + 1 for paragraph in paragraphs if paragraph)


def _ending(chunk: str, pieces: list[Piece]) -> int:
    """When a sentence ends after this chunk."""
    last = len(pieces) - 1
    while last >= 0 and pieces[last][2] in _CLOSERS:
        last -= 1
    if last < 0 or pieces[last][2] not in _STOPS:
        return _NEVER
    if pieces[last][2] != "." or last == 0 or last < len(pieces) - 1:
        return _UNLESS_LOWER_CASE_FOLLOWS
    start, end, _ = pieces[last - 1]
    is_initial = end - start == 1 and chunk[start].isupper()
    return _NEVER if is_initial else _UNLESS_ABBREVIATED


def _chunk_offsets(paragraphs: Sequence[str], chunk_bounds: Ints) -> tuple[Ints, Ints]:
    joined = " ".join(["", *paragraphs, ""]).encode("utf-32-le", "surrogatepass")
    is_space = _IS_SPACE.take(np.frombuffer(joined, np.uint32), mode="clip")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]).reshape(-1, 2)
    lengths = np.fromiter(map(len, paragraphs), np.int64, len(paragraphs))
    edges -= np.repeat(bounds_of(lengths + 1)[:-1], np.diff(chunk_bounds))[:, None]
    return edges[:, 0].astype(np.int32), edges[:, 1].astype(np.int32)
