"""A small network that reads the last 80 tokens, where the n-gram tables read three or four.

It predicts a *unit*: one of the commonest words, or else a word's class.
"""

from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.writing.network import Network

SECTION = "window"
WIDTH = 80

# Each row sums the vectors of the tokens before a position, nearest first, into one input: the
# last five one by one, then the clause, then the passage.
VIEWS = np.zeros((7, WIDTH), np.float32)
VIEWS[range(5), range(5)] = 1
VIEWS[5, 3:16] = 0.6 * 0.88 ** np.arange(13)
VIEWS[6, 8:] = 0.12


@dataclass(frozen=True, eq=False)
class WindowModel:
    row_of: Ints  # each word's row of `vectors`; rarer words share their class's
    unit_of: Ints
    vectors: Floats
    network: Network

    def probabilities(self, windows: Ints) -> Floats:
        """Of each unit, after each row of word ids."""
        inputs = VIEWS @ self.vectors.take(self.row_of[windows], axis=0)
        return softmax(self.network(inputs.reshape(len(windows), -1)))

    def to_arrays(self) -> dict[str, Array]:
        own = {"row_of": self.row_of, "unit_of": self.unit_of, "vectors": self.vectors}
        return own | self.network.to_arrays(SECTION)

    @classmethod
    def of(cls, model: Model) -> "WindowModel | None":
        arrays = model.section(SECTION)
        if arrays is None:
            return None
        network = Network.from_arrays(arrays, SECTION)
        return cls(arrays["row_of"], arrays["unit_of"], arrays["vectors"], network)


def softmax(logits: Floats) -> Floats:
    """Of each row, in place."""
    logits -= logits.max(axis=1, keepdims=True)
    # Below this lie subnormal floats, which are slow.
    np.exp(np.maximum(logits, -40, out=logits), out=logits)
    logits *= 1 / logits.sum(axis=1, keepdims=True)
    return logits
