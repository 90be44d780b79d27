"""The word and class n-grams, behind one way of scoring word ids."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.table import ABSENT, BackoffTable, Scores
from ngram_lsp.model.classes import ClassModel

_FLOOR = -12.0  # keeps the zeros of an unsmoothed model finite


class WordScorer:
    def __init__(self, table: BackoffTable) -> None:
        self.table = table

    def alone(self, ids: Ints) -> Floats:
        return np.maximum(self.table.levels[0].log10[ids], _FLOOR)

    def after(self, previous: Ints, ids: Ints) -> Floats:
        """Given one word of context."""
        log10 = self.alone(ids)
        if self.table.order > 1:
            log10 += self.table.levels[0].backoff[previous]
            found = self.table.find(2, previous, ids)
            seen = np.flatnonzero(found != ABSENT)
            log10[seen] = self.table.levels[1].log10[found[seen]]
        return np.maximum(log10, _FLOOR)

    def in_context(self, ids: Ints) -> Scores:
        scores = self.table.score(ids)
        return Scores(np.maximum(scores.log10, _FLOOR), scores.order)


class ClassScorer(WordScorer):
    def __init__(self, classes: ClassModel) -> None:
        super().__init__(classes.table)
        self._class_of = classes.of_word.astype(np.int32)
        self._in_class = classes.log10_in_class[:]
        unigrams, bigrams = self.table.levels[:2]
        pairs = unigrams.backoff[:][:, None] + unigrams.log10[:]
        pairs[self.table.split(2)] = bigrams.log10[:]
        self._pairs = np.maximum(pairs.ravel(), _FLOOR)

    def alone(self, ids: Ints) -> Floats:
        return super().alone(self._class_of.take(ids)) + self._in_class.take(ids)

    def after(self, previous: Ints, ids: Ints) -> Floats:
        pairs = self._class_of.take(previous) * self.table.size + self._class_of.take(ids)
        return self._pairs.take(pairs) + self._in_class.take(ids)

    def in_context(self, ids: Ints) -> Scores:
        scores = super().in_context(self._class_of.take(ids))
        return Scores(scores.log10 + self._in_class.take(ids), scores.order)


class Scorers(NamedTuple):
    words: WordScorer
    classes: WordScorer

    @classmethod
    def of(cls, table: BackoffTable, classes: ClassModel | None) -> "Scorers":
        """In a model without classes, each word is its own."""
        words = WordScorer(table)
        return cls(words, ClassScorer(classes) if classes else words)
