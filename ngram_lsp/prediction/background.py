"""What the mixture needs of the models whatever the context, worked out once."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model import topics
from ngram_lsp.model.classes import ClassModel
from ngram_lsp.model.feedforward import WindowModel
from ngram_lsp.model.lexicon import WORD
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.followers import in_table

_HABIT_POWER = 0.4  # of how much more than the base text the extras use a word
_REACH = 2000  # tokens; more than a window or a topic reads


class Background:
    """Arrays by word have one entry more than the models have words: it serves a draft's own.

    Words fall into rows, and rows into units, as `WindowModel` says.
    """

    def __init__(self, models: Models) -> None:
        self._models, self._classes = models, ClassModel.of(models.base)
        lexicon, padding = models.lexicon, (0, models.size + 1 - models.base_size)
        class_of = self._classes.of_word if self._classes else np.zeros(models.base_size, np.int16)
        self._window = WindowModel.of(models.base) or topics.TopicModel(models.base, class_of)
        row_of, units = self._window.row_of.astype(np.intp), self._window.units.astype(np.intp)
        self.row_of = np.pad(row_of, padding, constant_values=row_of[UNKNOWN_ID])
        self.unit_of = units.take(self.row_of)
        self.unit_sizes = np.bincount(units)
        self.unit_starts = bounds_of(self.unit_sizes)[:-1]

        self.full_stop = ABSENT if models.id(".") == UNKNOWN_ID else models.id(".")
        self.is_word = np.pad(lexicon.has(WORD), padding, constant_values=True)
        self.capital_share = np.pad(lexicon.capital_share, padding, constant_values=128)
        topical = models.base.section(topics.SECTION)
        self.burstiness: Ints = topical["burstiness"] if topical else np.zeros(1, np.uint8)

        self.base_rates = _rates(np.pad(lexicon.counts.astype(np.float32) + 0.1, padding))
        self.row_rates = _sums(self.row_of, self.base_rates)
        self.unit_rates = _sums(units, self.row_rates)
        self._class_of_unit = np.zeros(len(self.unit_rates), np.intp)
        self._class_of_unit[self.unit_of[: models.base_size]] = class_of
        self._class_rates = _sums(self._class_of_unit, self.unit_rates)
        # The word that makes up most of each row, if one does.
        leaders = np.flatnonzero(self.base_rates > 0.5 * self.row_rates.take(self.row_of))
        self.row_leaders = np.full(len(units), START_ID)
        self.row_leaders[self.row_of[leaders]] = leaders

        self.extra_tokens = tokens = int(models.extra_counts.sum())
        self.extra_rates = _rates(np.pad(models.extra_counts, (0, 1)).astype(np.float32))
        used = np.flatnonzero(self.extra_rates > 0)
        self.extra_entries = used, self.row_of[used], self.extra_rates[used]
        self.extra_row_rates = _sums(self.row_of, self.extra_rates)
        ratios = (self.extra_row_rates * tokens + 0.5) / (self.row_rates * tokens + 0.5)
        self.habits: Floats = ratios**_HABIT_POWER

    def fit_by_classes(self, ids: Ints, positions: int) -> tuple[Floats, Floats]:
        """How much likelier than usual each unit is at the last positions, by the class n-grams;
        and the weight that they backed off."""
        backed_off = np.ones(positions, np.float32)
        if self._classes is None:
            return np.ones((positions, len(self.unit_rates)), np.float32), backed_off
        table = self._classes.table
        classes = self._class_of_unit[
            self.unit_of.take(ids[-positions - table.order :], mode="clip")
        ]
        probabilities = np.repeat(table.unigrams[None], positions, axis=0)
        for seen in in_table(table, classes, positions):
            rows, followers, weights = seen.tally.rows(seen.groups)
            probabilities *= seen.novelty[:, None]
            probabilities[rows, followers] = weights
            backed_off *= seen.novelty
        probabilities /= self._class_rates + 1e-9
        return probabilities.take(self._class_of_unit, axis=1), backed_off

    def fit_by_window(self, ids: Ints, positions: int) -> tuple[Floats | None, Floats]:
        """Likewise by the window model, if there is one; and each row's log odds in its unit."""
        recent = self._models.to_base(ids[-positions - _REACH :])
        of_units, leans = self._window.predict(recent, positions)
        return None if of_units is None else of_units / (self.unit_rates + 1e-9), leans


def _sums(groups: Ints, rates: Floats) -> Floats:
    return np.bincount(groups, rates).astype(np.float32)


def _rates(counts: Floats) -> Floats:
    counts[START_ID] = 0
    counts /= counts.sum() + 1e-30
    return counts
