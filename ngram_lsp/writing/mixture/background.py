"""What the mixture needs of the models whatever the context, worked out once."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.writing.classes import ClassModel
from ngram_lsp.writing.lexicon import WORD
from ngram_lsp.writing.mixture.followers import in_table
from ngram_lsp.writing.mixture.topics import Topics
from ngram_lsp.writing.mixture.window import WindowModel
from ngram_lsp.writing.models import Models


class Background:
    """Arrays by word have one entry more than the models have words: it serves a draft's own.

    Units are the window model's; without one they are the classes, and without those there is one.
    """

    def __init__(self, models: Models) -> None:
        self._models = models
        self._classes, self._window = ClassModel.of(models.base), WindowModel.of(models.base)
        lexicon, padding = models.lexicon, (0, models.size + 1 - models.base_size)
        class_of = self._classes.of_word if self._classes else np.zeros(models.base_size, np.int16)
        unit_of = self._window.unit_of if self._window else class_of
        self.unit_of = np.pad(unit_of.astype(np.intp), padding, constant_values=unit_of[UNKNOWN_ID])
        self.full_stop = ABSENT if models.id(".") == UNKNOWN_ID else models.id(".")
        self.is_word = np.pad(lexicon.has(WORD), padding, constant_values=True)
        self.capital_share = np.pad(lexicon.capital_share, padding, constant_values=128)

        self.base_rates = _rates(np.pad(lexicon.counts.astype(np.float32) + 0.1, padding))
        self.base_unit_rates = np.bincount(self.unit_of, self.base_rates).astype(np.float32)
        self.extra_tokens = int(models.extra_counts.sum())
        self.extra_rates = _rates(np.pad(models.extra_counts, (0, 1)).astype(np.float32))
        self.extra_words = words = np.flatnonzero(self.extra_rates > 0)
        self.extra_unit_rates = np.zeros_like(self.base_unit_rates)
        np.add.at(self.extra_unit_rates, self.unit_of[words], self.extra_rates[words])

        self._class_of_unit = np.zeros(len(self.base_unit_rates), np.intp)
        self._class_of_unit[unit_of] = class_of
        self._class_rates = np.bincount(self._class_of_unit, self.base_unit_rates).astype(
            np.float32
        )
        # The words that make up much of their unit, which its fit alone can put first.
        common = np.flatnonzero(self.base_rates > 2e-5)
        in_unit = self.base_rates[common] / self.base_unit_rates[self.unit_of[common]]
        self.leaders = common[in_unit > 0.15]
        self.topics = Topics(models.base, self.unit_of, self.base_rates, models.extra_counts)

    def fit_by_classes(self, ids: Ints, positions: int) -> tuple[Floats, Floats]:
        """How much likelier than usual each unit is at the last positions, by the class n-grams;
        and the weight that they backed off."""
        backed_off = np.ones(positions, np.float32)
        if self._classes is None:
            return np.ones((positions, len(self.base_unit_rates)), np.float32), backed_off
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

    def fit_by_window(self, windows: Ints) -> Floats | None:
        if self._window is None:
            return None
        probabilities = self._window.probabilities(self._models.to_base(windows))
        probabilities /= self.base_unit_rates + 1e-9
        return probabilities


def _rates(counts: Floats) -> Floats:
    counts[START_ID] = 0
    counts /= counts.sum() + 1e-30
    return counts
