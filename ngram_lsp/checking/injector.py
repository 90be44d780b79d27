"""The error injector: planting mistakes in clean text, for the classifier to learn from."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints, bounds_of, draw
from ngram_lsp.checking.passages import Passages
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.spelling.candidate_table import CandidateTable

T = TypeVar("T")

EXCESS = 10  # times as many as writers make, so that little text gives many examples
_CLEARANCE = 4  # tokens between two mistakes


class Mistake(NamedTuple):
    token: int  # the first that it replaces in the clean text
    replaced: int
    typed: str
    # The edit that mends it: the words to put in, how many to take out, and where in `typed`.
    meant: tuple[str, ...]
    removes: int = 1
    offset: int = 0


class Confusions:
    """What each word may be typed as, and how readily."""

    def __init__(self, typed: Ints, meant: Ints, rates: Floats, size: int) -> None:
        order = np.argsort(meant, kind="stable")
        self.typed, self.rates = typed[order], rates[order]
        self.bounds = meant[order].searchsorted(np.arange(size + 1))
        self.totals: Floats = np.bincount(meant, rates, size) + 0.0

    @classmethod
    def of(cls, table: CandidateTable) -> "Confusions":
        typed, rows = table.pairs()
        return cls(typed, table.first, 10.0 ** table.log10(rows), len(table.bounds) - 1)


class CleanText(Passages):
    def __init__(self, draft: Draft) -> None:
        super().__init__(draft, np.arange(len(draft.ids)), draft.ids, draft.bounds, frozenset())
        self.alphabet = sorted(self.models.speller.alphabet) or ["e"]
        self.rng = np.random.default_rng(0)
        self._tokens_by_word = np.argsort(self.ids, kind="stable")
        self._bounds_by_word = bounds_of(np.bincount(self.ids, minlength=self.models.base_size))

    def places(self, per_1000_words: float, chances: Array) -> list[int]:
        """Tokens, each as likely as its chance, and as many as would hold such a mistake."""
        wanted = EXCESS * per_1000_words * self.is_word.sum() / 1000
        chances = chances * self.is_native
        risks = np.minimum(chances * (wanted / (chances.sum() + 1e-30)), 0.5)
        tokens: list[int] = np.flatnonzero(self.rng.random(len(risks)) < risks).tolist()
        return tokens

    def uses_of(self, word: int) -> Ints:
        first, stop = self._bounds_by_word[word : word + 2]
        return self._tokens_by_word[first:stop]

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.rng.integers(len(options)))]

    def respelt(self, token: int, typed: str, replaced: int = 1) -> Mistake:
        """In the capitals of the word that it stands for."""
        shape = self.shapes[token]
        if shape != Shape.LOWER and (self.spelling.length[token] > 1 or self.opens_sentence[token]):
            typed = typed.upper() if shape == Shape.UPPER else typed.capitalize()
        meant = tuple(map(self.key, range(token, token + replaced)))
        return Mistake(token, replaced, typed, meant, removes=typed.count(" ") + 1)

    def confused(
        self, per_1000_words: float, confusions: Confusions, weights: Array
    ) -> Iterator[Mistake]:
        for token in self.places(per_1000_words, weights * confusions.totals[self.ids]):
            first, stop = confusions.bounds[self.ids[token] :][:2]
            typed = confusions.typed[first + draw(confusions.rates[first:stop], self.rng)]
            yield self.respelt(token, self.models.word(typed))

    def with_extra(self, token: int, extra: str) -> Mistake:
        return Mistake(token, 1, f"{extra} {self.written(token)}", ())

    def corrupted(self, mistakes: Iterable[Mistake]) -> tuple[Draft, Ints, list[Mistake]]:
        """The text with those mistakes that lie well apart, and the token at which each is."""
        clean, kept = self._draft, self._spaced(list(mistakes))
        paragraphs, growth, places = list(clean.paragraphs), [0] * len(clean.paragraphs), []
        for mistake in kept:
            index = clean.paragraph_of(mistake.token)
            start = int(clean.starts[mistake.token]) + growth[index]
            end = int(clean.ends[mistake.token + mistake.replaced - 1]) + growth[index]
            paragraphs[index] = paragraphs[index][:start] + mistake.typed + paragraphs[index][end:]
            growth[index] += len(mistake.typed) - (end - start)
            places.append(index << 32 | start + mistake.offset)
        draft = Draft(clean.models, paragraphs)
        ends = np.repeat(np.arange(len(paragraphs)), np.diff(draft.bounds)) << 32 | draft.ends
        return draft, ends.searchsorted(np.array(places, np.int64), "right"), kept

    def _spaced(self, mistakes: list[Mistake]) -> list[Mistake]:
        taken, kept = np.zeros(len(self.ids) + _CLEARANCE, bool), []
        for mistake in (mistakes[i] for i in self.rng.permutation(len(mistakes))):
            room = taken[mistake.token : mistake.token + max(_CLEARANCE, mistake.replaced)]
            if not room.any():
                room[:] = True
                kept.append(mistake)
        return sorted(kept)
