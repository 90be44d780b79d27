"""The cloze model: which word suits a blank, from vectors of the four tokens on each side of it.

N-grams weigh an edit by the sequences that it makes; this is trained on the choice itself, so it
learns what tells "your" from "you" in sequences that no text has held.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.network import Network

SECTION = "contrast"
REACH = 4
BLANK = START_ID  # the choice of no word; `<s>` itself never fills a blank


def surroundings(ids: Ints, positions: Ints, is_filled: Bools) -> Ints:
    """The tokens before each blank, nearest first, then those after; none past its sentence.

    A blank is the token at a position if it `is_filled`, and otherwise the gap before that.
    """
    steps, sides = np.arange(REACH), []
    for places, marker in (
        ((positions - 1)[:, None] - steps, START_ID),
        ((positions + is_filled)[:, None] + steps, END_ID),
    ):
        side = ids.take(places, mode="clip")
        side[np.logical_or.accumulate(side == marker, axis=1)] = marker
        sides.append(side)
    return np.hstack(sides)


class ClozeModel:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._rows = arrays["rows"]  # of each word's vectors; rarer words share their class's
        self._as_context, self._as_choice = arrays["as_context"], arrays["as_choice"]
        self._network = Network.from_arrays(arrays, SECTION)

    @classmethod
    def of(cls, model: Model) -> "ClozeModel | None":
        arrays = model.section(SECTION)
        return cls(arrays) if arrays else None

    def suitability(
        self, ids: Ints, positions: Ints, is_filled: Bools, choices: Iterable[Ints]
    ) -> list[Floats]:
        """log10 of how far each blank's context raises a word, above an average word."""
        _, firsts, places = np.unique(2 * positions + is_filled, True, True)
        tokens = surroundings(ids, positions[firsts], is_filled[firsts])
        context = self._as_context.take(self._rows[tokens], axis=0).astype(np.float32)
        wanted = self._network(context.reshape(len(firsts), 2 * REACH * context.shape[2]))[places]
        vectors = (self._as_choice[self._rows[words]].astype(np.float32) for words in choices)
        return [np.einsum("ij,ij->i", wanted, each) for each in vectors]
