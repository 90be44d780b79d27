"""Which of two words suits a blank, from vectors of the four tokens on each side of it.

N-grams weigh a repair by the sequences that it makes; this is trained on the choice itself, so it
learns what tells "your" from "you" in sequences that no text has held.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import Network

SECTION = "contrast"
REACH = 4


def surroundings(ids: Ints, positions: Ints) -> Ints:
    """The tokens before each position, nearest first, then those after; none past its sentence."""
    sides = []
    for direction, marker in (-1, START_ID), (1, END_ID):
        side = ids.take(positions[:, None] + direction * np.arange(1, REACH + 1), mode="clip")
        side[np.logical_or.accumulate(side == marker, axis=1)] = marker
        sides.append(side)
    return np.hstack(sides)


class Contrast:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._rows = arrays["rows"]  # of each word's vectors; rarer words share their class's
        self._as_context, self._as_choice = arrays["as_context"], arrays["as_choice"]
        self._network = Network.from_arrays(arrays, SECTION)

    @classmethod
    def of(cls, models: Models) -> "Contrast | None":
        arrays = models.base.section(SECTION)
        return cls(arrays) if arrays else None

    def suitability(self, ids: Ints, positions: Ints, choices: Iterable[Ints]) -> list[Floats]:
        """log10 of how far each position's context raises a word, above an average word."""
        blanks, places = np.unique(positions, return_inverse=True)
        context = self._as_context.take(self._rows[surroundings(ids, blanks)], axis=0)
        context = context.astype(np.float32).reshape(len(blanks), 2 * REACH * context.shape[2])
        wanted = self._network(context)[places]
        vectors = (self._as_choice[self._rows[words]].astype(np.float32) for words in choices)
        return [np.einsum("ij,ij->i", wanted, each) for each in vectors]
