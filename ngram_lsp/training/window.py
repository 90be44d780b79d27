"""Training the window model to predict the next unit, at random places in the text."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ngram_lsp.arrays import Array, Ints, bounds_of
from ngram_lsp.lm.options import Progress
from ngram_lsp.markers import START_ID
from ngram_lsp.training.descent import Descent
from ngram_lsp.writing.mixture.window import VIEWS, WIDTH, WindowModel, softmax

LONGER_CONTEXTS = "Learning from longer contexts"

_OWN_VECTORS, _OWN_UNITS = 6000, 300  # of the commonest words
_VECTOR_SIZE, _HIDDEN_SIZES = 48, (320, 96)
_BATCH = 1024
_VECTOR_RATE = 0.03
_OPENINGS = 100  # examples in a batch that are cut short, as at the start of a document


def learn_window(
    ids: Ints, class_of: Ints, counts: Ints, examples: int, progress: Progress
) -> dict[str, Array]:
    rng = np.random.default_rng(0)
    row_of, unit_of = (_split_off(class_of, counts, own) for own in (_OWN_VECTORS, _OWN_UNITS))
    # Words start out near the others of their class.
    vectors = rng.normal(0, 0.3, (row_of.max() + 1, _VECTOR_SIZE)).astype(np.float32)
    vectors[row_of] = vectors[class_of]
    vectors += rng.normal(0, 0.1, vectors.shape)
    squares = np.zeros(len(vectors), np.float32)

    steps, unit_counts = examples // _BATCH, np.bincount(unit_of, counts) + 1
    sizes = [len(VIEWS) * _VECTOR_SIZE, *_HIDDEN_SIZES, len(unit_counts)]
    descent = Descent(sizes, steps, rate=4e-3, decay=0.02)
    network = descent.network
    network.biases[-1] += np.log(unit_counts / unit_counts.sum())

    for step in range(steps):
        if step % 100 == 0:
            progress(LONGER_CONTEXTS, step / steps)
        windows, targets = _draw(ids, rng)
        views = _views(row_of.take(windows), len(vectors))
        layers = network.activations((views @ vectors).reshape(len(windows), -1))
        excess = softmax(layers[-1])
        excess[np.arange(len(targets)), unit_of[targets]] -= 1
        inner = descent.step(layers, excess) @ network.weights[0].T
        slopes = views.T @ inner.reshape(-1, _VECTOR_SIZE)
        squares += 0.01 * (np.einsum("rd,rd->r", slopes, slopes) / _VECTOR_SIZE + 1e-8 - squares)
        pace = _VECTOR_RATE * descent.schedule * (1 - 0.99 ** (step + 1)) ** 0.5
        slopes *= (pace / np.sqrt(squares))[:, None]
        vectors -= slopes
    return WindowModel(row_of, unit_of, vectors, network).to_arrays()


def _split_off(class_of: Ints, counts: Ints, count: int) -> Ints:
    """Classes renumbered after the commonest words have left them for classes of their own."""
    commonest = np.argsort(counts, kind="stable")[::-1][:count]
    finer = class_of.astype(np.int32)
    finer[commonest] = class_of.max() + 1 + np.arange(len(commonest))
    return np.unique(finer, return_inverse=True)[1].astype(np.int16)


def _draw(ids: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    runs = sliding_window_view(ids, WIDTH + 1)[rng.integers(len(ids) - WIDTH, size=_BATCH), ::-1]
    runs = runs[runs[:, 0] != START_ID]
    windows, openings = runs[:, 1:], runs[:_OPENINGS, 1:]
    sentences = np.cumsum(openings == START_ID, axis=1)
    openings[sentences >= rng.integers(1, 4, (len(openings), 1))] = START_ID
    return windows, runs[:, 0]


def _views(windows: Ints, rows: int) -> Any:
    """The sparse matrix that turns the vectors into every view of every window."""
    views, distances = np.nonzero(VIEWS)
    bounds = bounds_of(np.tile(np.bincount(views), len(windows)))
    entries = np.tile(VIEWS[views, distances], len(windows)), windows[:, distances].ravel(), bounds
    return sparse.csr_array(entries, shape=(len(windows) * len(VIEWS), rows))
