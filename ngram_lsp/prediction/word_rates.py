"""What is known of each word whatever its context, worked out once for a set of models.

Words fall into rows, rows into units and units into classes, as the feed-forward LM has them.
Arrays by word have an entry past the models' words: clipped indexes give it to a draft's own.
"""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model import topics, triggers
from ngram_lsp.model.feedforward import FeedForwardLM
from ngram_lsp.model.lexicon import WORD
from ngram_lsp.model.models import Models
from ngram_lsp.model.topics import TopicModel
from ngram_lsp.prediction import correspondence

_UNSEEN_COUNT = 0.1


class WordRates:
    def __init__(self, models: Models) -> None:
        lexicon, padding = models.lexicon, (0, models.size + 1 - models.base_size)
        self.words = np.arange(models.size)
        self.is_word = np.pad(lexicon.has(WORD), padding, constant_values=True)
        self.capital_share = np.pad(lexicon.capital_share, padding, constant_values=128)
        topical = models.base.section(topics.SECTION)
        self.burstiness: Ints = topical["burstiness"] if topical else np.zeros(1, np.uint8)
        pairs = models.base.section(triggers.SECTION)
        self.triggers = triggers.Triggers(pairs) if pairs else None
        mail = models.base.section(correspondence.SECTION)
        self.mail = BackoffTable.from_arrays(mail) if mail else None
        self.in_mail: Floats | None = None
        if self.mail:  # past the base's words, its table has the tokens for places
            self.in_mail = np.pad(self.mail.unigrams[: models.base_size], padding)

        self.classes = classes = models.classes
        self.neural = models.base.derived(FeedForwardLM.of) or models.base.derived(TopicModel)
        row_of, units = self.neural.row_of.astype(np.intp), self.neural.units.astype(np.intp)
        self.row_of = np.pad(row_of, padding, constant_values=row_of[UNKNOWN_ID])
        self.unit_of = units.take(self.row_of)
        self.unit_sizes = np.bincount(units)
        self.unit_starts = bounds_of(self.unit_sizes)[:-1]
        self.class_of_unit = np.zeros(len(self.unit_sizes), np.intp)
        self.class_of_unit[self.unit_of[: models.base_size]] = classes.of_word if classes else 0

        self.of_word = rates_of(np.pad(lexicon.counts.astype(np.float32) + _UNSEEN_COUNT, padding))
        self.of_row = sums(self.row_of, self.of_word)
        self.of_unit = sums(units, self.of_row)
        self.of_class = sums(self.class_of_unit, self.of_unit)
        # The word that makes up most of each row, if one does.
        leaders = np.flatnonzero(self.of_word > 0.5 * self.of_row.take(self.row_of))
        self.row_leaders = np.full(len(units), START_ID)
        self.row_leaders[self.row_of[leaders]] = leaders


def sums(groups: Ints, rates: Floats, size: int = 0) -> Floats:
    return np.bincount(groups, rates, size).astype(np.float32)


def rates_of(counts: Floats) -> Floats:
    """In place."""
    counts[START_ID] = 0
    counts /= counts.sum() + 1e-30
    return counts
