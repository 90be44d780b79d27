"""The personal and shared models, as if they were one."""

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.followers import Followers, in_table, merged
from ngram_lsp.prediction.word_rates import WordRates, rates_of, sums

_ADAPTATION_POWER = 0.4  # of how much more than the base text this one uses a word


class UserText:
    def __init__(self, models: Models, base: WordRates) -> None:
        self._extras = models.extras
        self.tokens = int(models.extra_counts.sum())
        self.of_word = rates_of(np.pad(models.extra_counts, (0, 1)).astype(np.float32))
        self.words = np.flatnonzero(self.of_word > 0)
        self.of_row = sums(base.row_of, self.of_word)

    def followers(self, ids: Ints, positions: int, top: int) -> dict[int, Followers]:
        """As `in_table`."""
        ids = ids[-positions - top :]
        tables = [
            (in_table(extra.model.table, extra.to_own(ids), positions, top), extra.shared_ids)
            for extra in self._extras
        ]
        return {
            order: merged([(found[order], words) for found, words in tables], positions)
            for order in range(2, top + 1)
        }
