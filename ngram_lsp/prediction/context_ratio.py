"""The context ratio, P(word | context) / P(word): its unit's ratio times its within-class ratio."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.prediction.followers import in_table
from ngram_lsp.prediction.sparse_rows import Entries
from ngram_lsp.prediction.word_rates import WordRates

_NEURAL_SAY = 0.65  # in a unit's ratio, against the class n-grams'
_AT_ONCE = 2  # positions, whose rows then stay in the processor's cache
_NOTABLE = 1e-3  # the probability from which a word may reach the shortlist


class ContextRatio:
    """At the last positions of a text of base ids. Arrays are by position, then unit or row."""

    def __init__(self, rates: WordRates, ids: Ints, positions: int) -> None:
        self._rates = rates
        self.by_classes, self.class_backoff = _by_classes(rates, ids, positions)
        of_units, self.within = rates.neural.predict(ids, positions)
        self.by_neural = self.by_classes if of_units is None else of_units / (rates.of_unit + 1e-9)
        self.of_unit: Floats = self.by_classes ** (1 - _NEURAL_SAY) * self.by_neural**_NEURAL_SAY

        found = [self._normalise(first) for first in range(0, positions, _AT_ONCE)]
        at, rows = np.divmod(np.concatenate(found), len(rates.of_row))
        words = rates.row_leaders[rows]
        ratios = self.within[at, rows] * self.of_unit[at, rates.unit_of[words]]
        # The words with the greatest rate times ratio.
        self.notable = Entries(at, words, rates.of_word[words] * ratios)

    def total(self, row_rates: Floats) -> Floats:
        """The sum of some rates times their ratios, at each position."""
        by_unit = [self._unit_sums(ratios * row_rates) for ratios in self.within]
        totals: Floats = np.vecdot(by_unit, self.of_unit)
        return totals

    def _normalise(self, first: int) -> Ints:
        """Turn some positions' log odds into within-class ratios, and find their notable rows."""
        rates, some = self._rates, slice(first, first + _AT_ONCE)
        within = self.within[some]
        np.exp(within.clip(-30, 30, out=within), out=within)
        masses = within * rates.of_row
        scales = (rates.of_unit + 1e-20) / (self._unit_sums(masses) + 1e-20)
        within *= scales.repeat(rates.unit_sizes, axis=1)
        least = (_NOTABLE / (scales * self.of_unit[some] + 1e-20)).repeat(rates.unit_sizes, axis=1)
        places: Ints = np.flatnonzero(masses > least) + first * within.shape[1]
        return places

    def _unit_sums(self, by_row: Floats) -> Floats:
        return np.add.reduceat(by_row, self._rates.unit_starts, axis=-1)


def _by_classes(rates: WordRates, ids: Ints, positions: int) -> tuple[Floats, Floats]:
    """Each unit's ratio by the class n-grams, and the weight that they backed off."""
    backoff = np.ones(positions, np.float32)
    if rates.classes is None:
        return np.ones((positions, len(rates.of_unit)), np.float32), backoff
    table = rates.classes.table
    classes = rates.classes.of_word.take(ids[-positions - table.order :])
    probabilities = np.repeat(table.unigrams[None], positions, axis=0)
    for followers in in_table(table, classes, positions, table.order).values():
        at, seen, weights = followers.rows.entries(followers.row_of)
        probabilities *= followers.backoff[:, None]
        probabilities[at, seen] = weights
        backoff *= followers.backoff
    probabilities /= rates.of_class + 1e-9
    return probabilities.take(rates.class_of_unit, axis=1), backoff
