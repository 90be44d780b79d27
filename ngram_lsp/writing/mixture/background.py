"""What the mixture needs of the models whatever the context, worked out once."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.writing.classes import ClassModel
from ngram_lsp.writing.lexicon import WORD
from ngram_lsp.writing.mixture.followers import in_table
from ngram_lsp.writing.mixture.topics import Topics
from ngram_lsp.writing.models import Models


class Background:
    """Arrays by word have one entry more than the models have words: it serves a draft's own."""

    def __init__(self, models: Models) -> None:
        lexicon, classes = models.lexicon, ClassModel.of(models.base)
        padding = (0, models.size + 1 - models.base_size)
        of_word = classes.of_word if classes else np.zeros(models.base_size, np.int16)
        self._class_table = classes.table if classes else None
        self.class_count = classes.table.size if classes else 1
        self.class_of: Ints = np.pad(of_word, padding, constant_values=of_word[UNKNOWN_ID])
        self.is_word = np.pad(lexicon.has(WORD), padding, constant_values=True)
        self.capital_share = np.pad(lexicon.capital_share, padding, constant_values=128)

        self.base_rates = _rates(np.pad(lexicon.counts + np.float32(0.1), padding))
        self.base_class_rates = self.by_class(self.base_rates)
        self.extra_tokens = int(models.extra_counts.sum())
        self.extra_rates = _rates(np.pad(models.extra_counts, (0, 1)).astype(np.float32))
        self.extra_class_rates = self.by_class(self.extra_rates)

        # The words that make up much of their class, which the class model alone can put first.
        in_class = self.base_rates / (self.base_class_rates[self.class_of] + 1e-30)
        self.class_leaders = np.flatnonzero((in_class > 0.15) & (self.base_rates > 2e-5))
        self.topics = Topics(models.base, self.class_of, self.base_rates, self.class_count)

    def by_class(self, weights: Floats) -> Floats:
        return np.bincount(self.class_of, weights, self.class_count).astype(np.float32)

    def class_probabilities(self, classes: Ints, positions: int) -> tuple[Floats, Floats]:
        """P(class | context) at each of the last positions, and the weight backed off to get it."""
        backed_off = np.ones(positions, np.float32)
        if self._class_table is None:
            return backed_off[:, None].copy(), backed_off
        table = self._class_table
        probabilities = np.tile(table.unigrams, (positions, 1))
        for seen in in_table(table, classes[-positions - table.order :], positions):
            rows, followers, weights = seen.tally.rows(seen.groups)
            probabilities *= seen.novelty[:, None]
            probabilities[rows, followers] = weights
            backed_off *= seen.novelty
        return probabilities, backed_off


def _rates(counts: Floats) -> Floats:
    counts[START_ID] = 0
    counts /= counts.sum() + 1e-30
    return counts
