"""House terms: words and phrases that a project rules out, and those it prefers to them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ngram_lsp.preferences import TermTable
from ngram_lsp.spans import Spans
from ngram_lsp.text.chunks import fold, split_chunk

_CHUNK = re.compile(r"\S+")
_LETTERS = re.compile(r"\w+|[^\w\s]")
_SENTENCE_START = re.compile(r"(?:^|[.!?]\W? )\W?\Z")
_POSSESSIVE = "'s"
_LOOK_BACK = 300  # characters before the cursor in which a phrase can start

_Words = tuple[str, ...]


class Use(NamedTuple):
    """A term that is ruled out, where a paragraph has it."""

    start: int
    end: int
    preferred: str  # in the writer's capitals; empty if there is none


class _Token(NamedTuple):
    start: int
    end: int
    folded: str


class Terms:
    """A term matches whole words in any capitals; one given all in capitals matches only so."""

    def __init__(self, table: TermTable) -> None:
        self._ruled_out = {_words(term): (term, preferred) for term, preferred in table}
        self._preferred = {_words(preferred) for _, preferred in table}
        self._lengths = sorted({*map(len, [*self._ruled_out, *self._preferred])} - {0})[::-1]
        self._by_longest_piece: dict[str, list[set[str]]] = defaultdict(list)
        for term in filter(str.strip, chain(*table)):
            pieces = set(_LETTERS.findall(fold(term)))
            self._by_longest_piece[max(pieces, key=len)].append(pieces)
        self._last_words: dict[_Words, set[str]] = defaultdict(set)
        for words, (term, preferred) in self._ruled_out.items():
            if words and not term.isupper() and words != _words(preferred):
                self._last_words[words[:-1]].add(words[-1])

    def uses(self, paragraph: str) -> list[Use]:
        """In order. Of two that overlap, the earlier stands, and then the longer."""
        phrases = list(self._phrases(paragraph))
        # A preferred term may hold the one that it replaces, as "Visual Studio Code" does "Code".
        approved = Spans(
            (start, end) for start, end, words in phrases if words not in self._ruled_out
        )
        uses: list[Use] = []
        for start, end, words in phrases:
            if words not in self._ruled_out or (uses and start < uses[-1].end):
                continue
            typed, (term, preferred) = paragraph[start:end], self._ruled_out[words]
            preferred = _recased(preferred, term, paragraph, start, end)
            is_right = typed == preferred or approved.contain(start, end)
            if not is_right and (typed.isupper() or not term.isupper()):
                uses.append(Use(start, end, preferred))
        return uses

    def places(self, paragraph: str) -> Spans:
        """Where terms of either kind stand. The project has decided, so no dictionary need."""
        return Spans((start, end) for start, end, _ in self._phrases(paragraph))

    def ruled_out_after(self, before: str) -> frozenset[str]:
        """The words, folded, that would finish a ruled-out term if they followed this text."""
        words = _words(before[-_LOOK_BACK:]) if self._lengths else ()
        openings = (words[max(len(words) - length + 1, 0) :] for length in self._lengths)
        return frozenset(word for each in openings for word in self._last_words.get(each, ()))

    def _phrases(self, paragraph: str) -> Iterator[tuple[int, int, _Words]]:
        """Where each term of either kind starts and ends; the longest first at each place."""
        tokens = list(_tokens(paragraph)) if self._may_hold_any(paragraph) else []
        folded = tuple(token.folded for token in tokens)
        for first, token in enumerate(tokens):
            for length in self._lengths:
                words = folded[first : first + length]
                if words in self._ruled_out or words in self._preferred:
                    yield token.start, tokens[first + len(words) - 1].end, words

    def _may_hold_any(self, paragraph: str) -> bool:
        """A quick look, which spares most paragraphs from being cut into tokens."""
        pieces = set(_LETTERS.findall(fold(paragraph)))
        hopeful = self._by_longest_piece.keys() & pieces
        return any(term <= pieces for piece in hopeful for term in self._by_longest_piece[piece])


@lru_cache(maxsize=8)
def terms_of(table: TermTable) -> Terms:
    return Terms(table)


def _tokens(text: str) -> Iterator[_Token]:
    """An address or an identifier is one token, so no term is found inside it."""
    for chunk in _CHUNK.finditer(text):
        for start, end, _ in split_chunk(chunk[0]):
            start, end = chunk.start() + start, chunk.start() + end
            stem_end = end - len(_POSSESSIVE)
            if stem_end > start and fold(text[stem_end:end]) == _POSSESSIVE:
                yield _Token(start, stem_end, fold(text[start:stem_end]))
                start = stem_end
            yield _Token(start, end, fold(text[start:end]))


def _words(text: str) -> _Words:
    return tuple(token.folded for token in _tokens(text))


def _recased(preferred: str, term: str, paragraph: str, start: int, end: int) -> str:
    """With the capitals that the writer added to the term, unless it has some of its own."""
    typed = paragraph[start:end]
    opens_sentence = _SENTENCE_START.search(paragraph, max(start - 4, 0), start)
    if preferred != preferred.lower():
        return preferred
    if typed.isupper() and not term.isupper():
        return preferred.upper()
    if " " in typed and typed.istitle() and not term.istitle():
        return " ".join(word.capitalize() for word in preferred.split(" "))
    if typed[:1].isupper() and (opens_sentence or not term[:1].isupper()):
        return preferred.capitalize()
    return preferred
