"""The fitted network that turns a repair's evidence into its odds against the text as typed."""

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.checking import habits
from ngram_lsp.lm.file import read_sections
from ngram_lsp.lm.model import BUNDLED
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import Network

SECTION = "checker.2"  # renumber it when the evidence changes; older weights are then left unused
NAME = "judge"


class Judge:
    def __init__(self, models: Models) -> None:
        # The weights hold no words, so a model too small to fit its own can borrow them.
        arrays = models.base.section(SECTION) or read_sections(BUNDLED)[1][SECTION]
        self._network = Network.from_arrays(arrays, NAME)

    def odds(self, suspects: Array, of_habits: Floats | None = None) -> Floats:
        if of_habits is None:
            of_habits = np.zeros((len(suspects), habits.COLUMNS), np.float32)
        log_odds = self._network(np.hstack([suspects["evidence"], of_habits]))[:, 0]
        return np.exp(log_odds.clip(-30, 30).astype(np.float64))


def group_starts(positions: Ints) -> Ints:
    """Where each run of equal positions starts."""
    return np.flatnonzero(np.diff(positions, prepend=-1))
