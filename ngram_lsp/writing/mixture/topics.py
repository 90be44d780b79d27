"""The content words that suit a draft: those like its latest ones, and those its writer favours."""

from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.writing.mixture.followers import Seen
from ngram_lsp.writing.mixture.tally import WORD_MASK

SECTION = "topics"
SCALE = 127  # of the stored vectors, which have length one

_SHARPNESS = 7.5
_HABIT_POWER = 0.4  # of how much more than the base text the extras use a word
_NEVER = -200  # an exponent that gives zero
_LATEST = 128  # content words that make the topic
_REACH = 1500  # tokens in which to look for them
_RECENCY = np.append((np.arange(_LATEST) + 2.0) ** -0.8, 0).astype(np.float32)


class Topics:
    """The content words that have vectors, sorted by unit. A model may have none."""

    def __init__(self, model: Model, unit_of: Ints, rates: Floats, extra_counts: Ints) -> None:
        arrays = model.section(SECTION) or {
            "words": np.zeros(0, np.int32),
            "vectors": np.zeros((0, 1), np.int8),
            "burstiness": np.zeros(1, np.uint8),
        }
        order = unit_of[arrays["words"]].argsort(kind="stable")
        self.words: Ints = arrays["words"][order].astype(np.intp)
        self.burstiness: Ints = arrays["burstiness"]
        expected = rates[self.words] * extra_counts.sum()
        habits = np.log((extra_counts[self.words] + 0.5) / (expected + 0.5)) * _HABIT_POWER
        # The last column is added to the exponent; the last row stands for every other word.
        self.vectors = np.zeros((len(order) + 1, arrays["vectors"].shape[1] + 1), np.float32)
        self.vectors[:-1, :-1] = arrays["vectors"].take(order, axis=0)
        self.vectors /= SCALE
        self.vectors[:, -1] = np.append(habits, _NEVER)
        self.rows = np.full(len(unit_of), len(order), np.intp)
        self.rows[self.words] = np.arange(len(order))
        self.units, self.unit_starts = np.unique(unit_of[self.words], return_index=True)
        self.rates = np.append(rates[self.words], np.float32(0))


class Topic:
    """A factor for each content word at each position, to multiply its usual probability by."""

    def __init__(self, topics: Topics, ids: Ints, first: int) -> None:
        self._topics = topics
        start = max(first - _REACH, 0)
        rows = topics.rows.take(ids[start:], mode="clip")
        content = np.flatnonzero(rows < len(topics.words))
        seen = content.searchsorted(np.arange(first, len(ids) + 1) - start)
        # The factors move only at a content word, so positions share states.
        self._states = seen - seen[0]
        latest = np.arange(max(seen[0] - _LATEST, 0), seen[-1])
        ages = np.arange(seen[0], seen[-1] + 1)[:, None] - 1 - latest
        sums = _RECENCY[np.clip(ages, -1, _LATEST)] @ topics.vectors[rows[content[latest]], :-1]
        lengths = np.sqrt((sums * sums).sum(axis=1))
        self.strength: Floats = lengths[self._states]
        sums *= (_SHARPNESS / (lengths + 1e-6))[:, None]
        self._factors = np.hstack([sums, np.ones_like(sums[:, :1])]) @ topics.vectors.T
        np.exp(self._factors, out=self._factors)

    def at(self, words: Ints) -> Floats:
        """For a row of words at each position."""
        rows = self._topics.rows.take(words, mode="clip")
        factors: Floats = self._factors.take(self._states[:, None] * self._factors.shape[1] + rows)
        return factors

    @property
    def at_first(self) -> Floats:
        """For each of the topics' words."""
        factors: Floats = self._factors[0, :-1]
        return factors

    def unit_total(self, values: Floats) -> Floats:
        """The factors times the words' rates times their unit's value, summed at each position."""
        topics = self._topics
        by_unit = np.add.reduceat(self._factors * topics.rates, topics.unit_starts, axis=1)
        totals: Floats = (by_unit[self._states] * values[:, topics.units]).sum(axis=1)
        return totals

    def follower_total(self, seen: Seen) -> Floats:
        """The factors times the followers' weights, summed at each position."""
        rows = self._topics.rows.take(seen.tally.keys & WORD_MASK, mode="clip")
        runs = list(pairwise(seen.tally.bounds(seen.groups.max() + 1).tolist()))
        totals = np.empty(len(self._states), np.float32)
        for position, (state, group) in enumerate(zip(self._states, seen.groups, strict=True)):
            run = slice(*runs[group])
            totals[position] = (
                self._factors[state].take(rows[run], mode="clip") @ seen.tally.weights[run]
            )
        return totals
