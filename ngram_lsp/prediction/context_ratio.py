"""How much likelier than usual the context makes each word."""

from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.prediction.background import Background
from ngram_lsp.prediction.followers import Seen
from ngram_lsp.prediction.sparse_rows import WORD_MASK

_WINDOW_SAY = 0.65  # in a unit's fit, against the class n-grams'
_OWN_POWER = 0.5
_AT_ONCE = 2  # positions, whose rows then stay in the processor's cache
_NOTABLE = 1e-3  # the probability from which a word may reach the shortlist


class Fit:
    """At the last positions of a text. A word's fit is its unit's, times its lean within that."""

    def __init__(self, background: Background, ids: Ints, positions: int) -> None:
        self._background = background
        self.by_classes, self.class_novelty = background.fit_by_classes(ids, positions)
        by_window, leans = background.fit_by_window(ids, positions)
        self.by_window = self.by_classes if by_window is None else by_window
        self.by_unit: Floats = self.by_classes ** (1 - _WINDOW_SAY) * self.by_window**_WINDOW_SAY

        self.total: Floats = self.by_unit @ background.unit_rates

        self._leans = leans
        # Of the words that the fit alone can put first: the position, word and mass of each.
        found = [self._normalise(first) for first in range(0, positions, _AT_ONCE)]
        at, rows = np.divmod(np.concatenate(found), leans.shape[1])
        words = background.row_leaders[rows]
        masses = background.base_rates[words] * leans[at, rows]
        self.notable = at, words, masses * self.by_unit[at, background.unit_of[words]]

    def _normalise(self, first: int) -> Ints:
        """Turn some positions' log odds into leans, and find the notable rows among them."""
        background, some = self._background, slice(first, first + _AT_ONCE)
        leans = self._leans[some]
        np.exp(leans.clip(-30, 30, out=leans), out=leans)
        masses = leans * background.row_rates
        scales = (background.unit_rates + 1e-20) / (self._unit_sums(masses) + 1e-20)
        leans *= self._spread(scales)
        least = self._spread(_NOTABLE / (scales * self.by_unit[some] + 1e-20))
        places: Ints = np.flatnonzero(masses > least) + first * leans.shape[1]
        return places

    def of_units(self, values: Floats, words: Ints) -> Floats:
        """From values by position and unit, those of one row of words or one for each position."""
        return _of(values, self._background.unit_of.take(words, mode="clip"))

    def lean(self, words: Ints) -> Floats:
        return _of(self._leans, self._background.row_of.take(words, mode="clip"))

    def of_own(self, words: Ints) -> Floats:
        """For words that the draft has used, whose rates already tell of its topic."""
        return self.of_units(self.by_unit, words) * self.lean(words) ** _OWN_POWER

    def first_by_row(self) -> tuple[Floats, Floats]:
        """Each row's fit and lean at the first position."""
        return self._leans[0] * self._spread(self.by_unit[:1])[0], self._leans[0]

    def total_of(self, row_rates: Floats) -> Floats:
        """The rates times the fits, summed at each position."""
        sums = [self._unit_sums(leans * row_rates) for leans in self._leans]
        totals: Floats = np.vecdot(sums, self.by_unit)
        return totals

    def follower_total(self, seen: Seen) -> Floats:
        """The followers' weights times their leans and habits, summed at each position."""
        rows = self._background.row_of.take(seen.tally.keys & WORD_MASK, mode="clip")
        weights = seen.tally.weights * self._background.habits.take(rows)
        runs = [slice(*run) for run in pairwise(seen.tally.bounds(seen.groups.max() + 1).tolist())]
        totals = [
            leans.take(rows[runs[group]]) @ weights[runs[group]]
            for leans, group in zip(self._leans, seen.groups, strict=True)
        ]
        return np.array(totals, np.float32)

    def _unit_sums(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row, self._background.unit_starts, axis=-1)

    def _spread(self, by_unit: Floats) -> Floats:
        return np.repeat(by_unit, self._background.unit_sizes, axis=1)


def _of(values: Floats, columns: Ints) -> Floats:
    if columns.ndim == 1:
        return values.take(columns, axis=1)
    return values.take(np.arange(0, values.size, values.shape[1])[:, None] + columns)
