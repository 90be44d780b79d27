"""Training the feed-forward LM on short runs of positions, from random places in the text."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of
from ngram_lsp.lm.options import Progress
from ngram_lsp.markers import START_ID
from ngram_lsp.model.adamw import AdamW
from ngram_lsp.model.classes import single_out
from ngram_lsp.model.feedforward import (
    FAR,
    NEAR,
    NEAR_WIDTH,
    SKIP,
    WIDTH,
    FeedForwardLM,
    softmax,
    spreads,
)
from ngram_lsp.model.network import Network
from ngram_lsp.model.topics import SCALE

LONGER_CONTEXTS = "Learning from longer contexts"

_OWN_VECTORS, _OWN_UNITS = 24_000, 300  # of the commonest words
_VECTOR_SIZE, _HIDDEN_SIZES = 80, (384, 128)
_SALIENT_RATE = 1e-4  # commoner words than this count for less in the far views
_RUNS, _POSITIONS = 128, 16  # of a batch, and of each run
_OPENINGS = 16  # runs in a batch that are cut short, as at the start of a document
_NEGATIVES = 15  # rows of its unit, drawn by their rates, that the right one must beat
_RATE, _VECTOR_RATE = 4e-3, 0.008


def learn_feedforward(
    ids: Ints,
    class_of: Ints,
    counts: Ints,
    topics: Mapping[str, Array] | None,
    examples: int,
    progress: Progress,
) -> dict[str, Array]:
    rng = np.random.default_rng(0)
    commonest = np.argsort(counts, kind="stable")[::-1]
    unit_of, _ = single_out(class_of, commonest[:_OWN_UNITS])
    row_of, units = single_out(unit_of, commonest[:_OWN_VECTORS])
    rates = np.bincount(row_of, counts + 0.1) / (counts + 0.1).sum()
    # Words start out near the others of their class, and near those of their topic.
    vectors = rng.normal(0, 0.05, (len(units), _VECTOR_SIZE)).astype(np.float32)
    vectors[row_of] += rng.normal(0, 0.15, (class_of.max() + 1, _VECTOR_SIZE))[class_of]
    if topics:
        size = topics["vectors"].shape[1]
        vectors[row_of[topics["words"]], :size] += topics["vectors"] / SCALE
    squares = np.zeros(len(vectors), np.float32)

    steps, unit_rates = examples // (_RUNS * _POSITIONS), np.bincount(units, rates)
    sizes = [(NEAR + FAR) * _VECTOR_SIZE, *_HIDDEN_SIZES, len(unit_rates) + _VECTOR_SIZE]
    optimiser = AdamW(sizes, steps, _RATE, decay=0.02, rotated=True)
    optimiser.network.biases[-1][: len(unit_rates)] += np.log(unit_rates)
    salience = np.minimum(_SALIENT_RATE / rates, 1).astype(np.float32) ** 0.5
    model = FeedForwardLM(row_of, units, salience, vectors, optimiser.network)
    negatives = _NegativeSampler(units, rates)

    for step in range(steps):
        if step % 100 == 0:
            progress(LONGER_CONTEXTS, step / steps)
        runs = _draw(ids, rng)
        is_asked, runs = runs[:, WIDTH:].ravel() != START_ID, row_of.take(runs)
        layers, of_network, rows, slopes = gradients(
            model, Examples(runs, is_asked, *negatives.draw(runs[:, WIDTH:], rng))
        )
        optimiser.follow(layers, of_network)
        # The vectors follow RMSProp, with one mean square for each.
        squares *= 0.99
        squares[rows] += 0.01 * (np.einsum("rd,rd->r", slopes, slopes) / _VECTOR_SIZE + 1e-8)
        pace = _VECTOR_RATE * optimiser.schedule * (1 - 0.99 ** (step + 1)) ** 0.5
        slopes *= (pace / np.sqrt(squares[rows]))[:, None]
        vectors[rows] -= slopes
    return model.to_arrays()


class Examples(NamedTuple):
    runs: Ints  # of rows; all after the first window are to be predicted
    is_asked: Bools  # of each such position; nobody predicts `<s>`
    places: Ints  # the positions whose unit has several rows
    choices: Ints  # for each of those, the right row and then the negative samples


class Gradients(NamedTuple):
    layers: list[Floats]  # the network's activations
    of_network: Network
    rows: Ints  # whose vectors had a part
    of_vectors: Floats


def gradients(model: FeedForwardLM, examples: Examples) -> Gradients:
    """Of the cross-entropy of the right units, plus that of the right rows among the choices."""
    runs, is_asked, places, choices = examples
    context, size = runs[:, :-1], model.vectors.shape[1]
    views = model.views(context)
    layers = model.network.activations(views.reshape(len(views), -1))
    # Step by step, and in place, the outputs become their own gradient.
    excess, queries = model.expect(views, layers[-1])
    excess[np.arange(len(excess)), model.units[runs[:, WIDTH:].ravel()]] -= 1
    excess[~is_asked] = 0

    asked, vectors = queries[places], model.vectors.take(choices, axis=0)
    of_choices = softmax((vectors @ asked[..., None])[..., 0])
    of_choices[:, 0] -= 1
    queries[:] = 0
    queries[places] = (of_choices[:, None] @ vectors)[:, 0]

    of_network, at_first_sums = model.network.gradients(layers, layers[-1])
    inner = (at_first_sums @ model.network.weights[0].T).reshape(views.shape)
    inner[:, NEAR:] += SKIP * queries[:, None]
    near, far = spreads(runs.shape[1] - WIDTH)
    of_near = near.T @ inner[:, :NEAR].reshape(len(runs), -1, size)
    of_far = far.T @ inner[:, NEAR:].reshape(len(runs), -1, size)
    of_far *= model.salience[context][..., None]
    of_far[:, WIDTH - NEAR_WIDTH :] += of_near

    is_used = np.zeros(len(model.vectors), bool)
    is_used[context] = is_used[choices] = True
    rows, place_of = np.flatnonzero(is_used), np.cumsum(is_used) - 1
    slopes = _summed(place_of[context.reshape(-1, 1)], None, of_far.reshape(-1, size), len(rows))
    slopes += _summed(place_of[choices], of_choices, asked, len(rows))
    return Gradients(layers, of_network, rows, slopes)


def _summed(targets: Ints, weights: Floats | None, vectors: Floats, size: int) -> Floats:
    """Add each vector, weighted, to each of its row of targets."""
    weights = np.ones(targets.shape, np.float32) if weights is None else weights
    entries = weights.ravel(), targets.ravel(), np.arange(0, targets.size + 1, targets.shape[1])
    sums: Floats = sparse.csc_array(entries, shape=(size, len(vectors))) @ vectors
    return sums


class _NegativeSampler:
    def __init__(self, units: Ints, rates: Floats) -> None:
        self._units, self._bounds = units, bounds_of(np.bincount(units))
        self._totals = np.concatenate([[0], np.cumsum(rates)])

    def draw(self, right: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The `places` and `choices` of `Examples`."""
        right = right.ravel()
        first, stop = self._bounds[self._units[right]], self._bounds[self._units[right] + 1]
        places = np.flatnonzero(stop - first > 1)
        low, high = self._totals[first[places], None], self._totals[stop[places], None]
        evenly = (np.arange(_NEGATIVES) + rng.random((len(places), 1))) / _NEGATIVES
        negatives = self._totals[1:-1].searchsorted(low + (high - low) * evenly)
        return places, np.column_stack([right[places], negatives])


def _draw(ids: Ints, rng: np.random.Generator) -> Ints:
    """Runs of tokens, of which all after the first window are to be predicted."""
    length = WIDTH + _POSITIONS
    runs = sliding_window_view(ids, length)[rng.integers(len(ids) - length, size=_RUNS)]
    openings = runs[:_OPENINGS, WIDTH - 1 :: -1]
    sentences = np.cumsum(openings == START_ID, axis=1)
    openings[sentences >= rng.integers(1, 5, (_OPENINGS, 1))] = START_ID
    return runs
