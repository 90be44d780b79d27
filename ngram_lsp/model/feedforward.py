"""A feed-forward language model over the last 256 tokens, where n-grams read three or four.

Its softmax is factored by class. It first predicts a *unit*: one of the commonest words, or else a
word's class. Then it chooses among the unit's *rows* of the embedding table: one each for the
commoner words, and one for all the others.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import START_ID
from ngram_lsp.model.network import Network

SECTION = "window"  # as released models name it
WIDTH, NEAR_WIDTH = 256, 16

# Each view is a weighted sum of the vectors of the tokens before a position, nearest first.
_NEAR_VIEWS = np.eye(6, NEAR_WIDTH, dtype=np.float32)  # five tokens one by one, then the clause
_NEAR_VIEWS[5, 3:] = 0.6 * 0.88 ** np.arange(NEAR_WIDTH - 3)
# The sentence and the passage, in which common words count for little.
_FAR_VIEWS = np.array(
    [0.5 * np.maximum(0.93 ** np.arange(WIDTH), 1e-6), 0.25 * (1 + np.arange(WIDTH) / 30) ** -0.6],
    np.float32,
)
NEAR, FAR = len(_NEAR_VIEWS), len(_FAR_VIEWS)
SKIP = 0.2  # how much of the far views joins the query directly, to favour words like those used


@lru_cache(maxsize=4)
def spreads(positions: int) -> tuple[Floats, Floats]:
    """The matrices that turn a run of vectors into the near and far views of its last positions."""

    def spread(views: Floats) -> Floats:
        padded = np.pad(views[:, ::-1], [(0, 0), (positions - 1, positions - 1)])
        shifted = sliding_window_view(padded, views.shape[1] + positions - 1, axis=1)[:, ::-1]
        return np.concatenate(shifted.swapaxes(0, 1))

    return spread(_NEAR_VIEWS), spread(_FAR_VIEWS)


@dataclass(frozen=True, eq=False)
class FeedForwardLM:
    row_of: Ints  # of each word
    units: Ints  # of each row, ascending
    salience: Floats  # each row's weight in the far views
    vectors: Floats
    network: Network  # from the views to a logit for each unit, then a query for the vectors

    def views(self, runs: Ints) -> Floats:
        """By position, view and dimension, for each full window of each run of rows."""
        near, far = spreads(runs.shape[-1] - WIDTH + 1)
        vectors = self.vectors.take(runs, axis=0)
        of_near = near @ vectors[..., WIDTH - NEAR_WIDTH :, :]
        vectors *= self.salience[runs][..., None]
        size = vectors.shape[-1]
        return np.hstack([of_near.reshape(-1, NEAR, size), (far @ vectors).reshape(-1, FAR, size)])

    def expect(self, views: Floats, outputs: Floats) -> tuple[Floats, Floats]:
        """Turn the network's outputs, in place, into each unit's probability and the query."""
        logits, queries = outputs[:, : -views.shape[2]], outputs[:, -views.shape[2] :]
        queries += SKIP * views[:, NEAR:].sum(axis=1)
        return softmax(logits), queries

    def predict(self, ids: Ints, positions: int) -> tuple[Floats, Floats]:
        """At the last positions: each unit's probability, and each row's log odds within it."""
        run = np.concatenate([np.full(WIDTH, START_ID), ids])[1 - positions - WIDTH :]
        views = self.views(self.row_of.take(run))
        of_units, queries = self.expect(views, self.network(views.reshape(positions, -1)))
        return of_units, queries @ self.vectors.T

    def to_arrays(self) -> dict[str, Array]:
        scales = np.abs(self.vectors).max(axis=1, keepdims=True) / 127
        halved = {"salience": self.salience} | self.network.to_arrays(SECTION)
        return {name: array.astype(np.float16) for name, array in halved.items()} | {
            "row_of": self.row_of.astype(np.uint16),
            "units": self.units.astype(np.uint16),
            "vectors": np.rint(self.vectors / scales).astype(np.int8),
            "scales": scales,
        }

    @classmethod
    def of(cls, model: Model) -> "FeedForwardLM | None":
        arrays = model.section(SECTION)
        if arrays is None:
            return None
        return cls(
            arrays["row_of"],
            arrays["units"],
            arrays["salience"].astype(np.float32),
            arrays["vectors"] * arrays["scales"],
            Network.from_arrays(arrays, SECTION),
        )


def softmax(logits: Floats) -> Floats:
    """Of each row, in place."""
    logits -= logits.max(axis=1, keepdims=True)
    # Below this lie subnormal floats, which are slow.
    np.exp(np.maximum(logits, -40, out=logits), out=logits)
    logits *= 1 / logits.sum(axis=1, keepdims=True)
    return logits
