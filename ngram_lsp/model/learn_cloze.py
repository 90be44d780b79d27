"""Training the cloze model: at each word of the text, to prefer it to those mistaken for it."""

import math
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import expit

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.options import Progress
from ngram_lsp.markers import START_ID
from ngram_lsp.model.adamw import AdamW
from ngram_lsp.model.cloze import BLANK, REACH, SECTION, surroundings
from ngram_lsp.model.lexicon import LISTED, WORD
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.model.spelling.speller import channel_log10

TELLING_APART = "Learning to tell near words apart"
_OWN_VECTORS = 16_000  # the commonest words; a vector is the sum of a word's own and its class's
_CONTEXT_SIZE, _HIDDEN_SIZE, _CHOICE_SIZE = 40, 256, 48
_BATCH = 1024
_RIVALS, _STRANGERS = 3, 1  # drawn for each example: near words, and words from elsewhere
_BATCHES_AT_ONCE = 200
_VECTOR_RATE = 0.25
_GAP_SHARE, _GAP_LOG10 = 0.15, -0.7  # of the examples; and as a mistake's rate


def learn_cloze(models: Models, ids: Ints, examples: int, progress: Progress) -> dict[str, Array]:
    assert models.classes
    rng, class_of = np.random.default_rng(0), models.classes.of_word
    counts = np.bincount(ids, minlength=models.base_size)
    commonest = np.argsort(counts, kind="stable")[::-1][:_OWN_VECTORS]
    classes = int(class_of.max()) + 1
    rows = class_of.astype(np.int32)
    rows[commonest] = classes + np.arange(len(commonest))
    class_of_row = np.concatenate([np.arange(classes), class_of[commonest]])
    as_context = _Vectors(class_of_row, _CONTEXT_SIZE, rng)
    as_choice = _Vectors(class_of_row, _CHOICE_SIZE, rng)
    rivals, steps = _Rivals(models, counts), examples // _BATCH
    descent = AdamW([2 * REACH * _CONTEXT_SIZE, _HIDDEN_SIZE, _CHOICE_SIZE], steps, 2e-3, 0.01)

    for step in range(steps):
        if step % _BATCHES_AT_ONCE == 0:
            progress(TELLING_APART, step / steps)
            blanks = rivals.draw_blanks(ids, _BATCHES_AT_ONCE * _BATCH, rng)
        (positions, right), blanks = blanks[:, :_BATCH], blanks[:, _BATCH:]
        words, head_start = rivals.draw(right, rng)
        context, choices = rows[surroundings(ids, positions, right != BLANK)], rows[words]
        layers = descent.network.activations(as_context[context].reshape(_BATCH, -1))
        of_wanted, of_vectors = contest_gradients(layers[-1], as_choice[choices], head_start)
        inner = descent.step(layers, of_wanted)
        as_context.step(context, inner @ descent.network.weights[0].T, descent.schedule)
        as_choice.step(choices, of_vectors, descent.schedule)

    _, typical = rivals.draw_blanks(ids, 100 * _BATCH, rng)
    as_choice.centre(rows[typical])
    network = descent.network
    (context_codes, context_step), (choice_codes, choice_step) = (
        as_context.coded(),
        as_choice.coded(),
    )
    network.weights[0] *= context_step
    for last in network.weights[-1], network.biases[-1]:
        last *= choice_step / math.log(10)
    stored = {
        "rows": rows.astype(np.uint16),
        "as_context": context_codes,
        "as_choice": choice_codes,
    }
    return stored | network.to_arrays(SECTION)


def contest_gradients(wanted: Floats, vectors: Floats, head_start: Floats) -> tuple[Floats, Floats]:
    """Of the mean logistic loss, when the first of each row's vectors meets each of the others."""
    scores = (vectors @ wanted[..., None])[..., 0]
    slopes = np.empty_like(scores)
    slopes[:, 1:] = expit(scores[:, 1:] - scores[:, :1] + head_start) / len(scores)
    slopes[:, 0] = -slopes[:, 1:].sum(axis=1)
    return (slopes[:, None] @ vectors)[:, 0], slopes[:, :, None] * wanted[:, None]


class _Vectors:
    """Updated by AdaGrad, and only where a batch touches them."""

    def __init__(self, class_of_row: Ints, size: int, rng: np.random.Generator) -> None:
        self._class_of_row = class_of_row
        self._own = rng.normal(0, 0.15, (len(class_of_row), size)).astype(np.float32)
        self._own[class_of_row != np.arange(len(class_of_row))] = 0
        self._squares = np.full(len(class_of_row), 1e-7, np.float32)

    def __getitem__(self, rows: Ints) -> Floats:
        vectors = self._own.take(rows, axis=0)
        vectors += self._own.take(self._class_of_row[rows], axis=0)
        return vectors

    def step(self, rows: Ints, slopes: Floats, schedule: float) -> None:
        both = np.column_stack([rows.ravel(), self._class_of_row[rows.ravel()]]).ravel()
        touched, places = np.unique(both, return_inverse=True)
        owners = np.ones(len(both), np.float32), places, np.arange(0, len(both) + 1, 2)
        totals = sparse.csc_array(owners) @ slopes.reshape(rows.size, -1)
        self._squares[touched] += (totals**2).mean(axis=1)
        pace = _VECTOR_RATE * schedule / np.sqrt(self._squares[touched])
        self._own[touched] -= totals * pace[:, None]

    def centre(self, sample: Ints) -> None:
        classes = np.unique(self._class_of_row)
        self._own[classes] -= self[sample].mean(axis=0)

    def coded(self) -> tuple[Ints, float]:
        """As bytes, with the size of one step."""
        vectors = self[np.arange(len(self._own))]
        step = float(np.abs(vectors).max()) / 127
        return np.rint(vectors / step).astype(np.int8), step


def _confused_pairs(models: Models) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Words typed, words meant, and log10 of how readily."""
    table = models.speller.table
    typed, rows = table.pairs()
    usable = (table.second == NO_WORD) & models.lexicon.has(LISTED)[typed]
    yield typed[usable], table.first[usable], channel_log10(table.log10(rows), table.traits)[usable]
    if grammar := models.grammar:
        for table in grammar.inflections, grammar.function_words, grammar.near_synonyms:
            typed, rows = table.pairs()
            yield typed, table.first, table.log10(rows)
        omissible = np.union1d(grammar.missing_words, grammar.extra_words)
        yield np.full(len(omissible), BLANK), omissible, np.full(len(omissible), _GAP_LOG10)


class _Rivals:
    """Pairs of near words, each drawn equally often from either side."""

    def __init__(self, models: Models, counts: Ints) -> None:
        lexicon, size = models.lexicon, models.base_size
        self._counts = counts + 0.5
        self._counts[BLANK] = counts.sum()  # there is a gap before every token
        typed, meant, log10 = map(np.concatenate, zip(*_confused_pairs(models), strict=True))
        # A pair gets examples as far as it is confused, and as far as its rarer word supplies them.
        weights = (
            10 ** (0.35 * log10) * np.minimum(self._counts[typed], self._counts[meant]) ** 0.85
        )
        pairs = sparse.csr_array((weights, (typed, meant)), (size, size))
        self._pairs = pairs.maximum(pairs.T) + sparse.eye_array(size, format="csr") * 1e-3
        self._running = np.append([0], self._pairs.data.cumsum())
        shares = (self._pairs.sum(axis=1) + 0.05 * self._counts**0.85) / self._counts
        self._keep = np.minimum(shares / np.quantile(shares[counts > 0], 0.9), 1) * lexicon.has(
            WORD
        )
        self._keep[BLANK] = _GAP_SHARE * (self._keep @ counts) / counts.sum()
        self._log_drawn = np.log(self._keep * self._counts + 1e-9)
        self._log_per_pair = self._log_drawn - np.log(self._pairs.sum(axis=1))

    def draw_blanks(self, ids: Ints, count: int, rng: np.random.Generator) -> Ints:
        """A row of positions, and one of the right words: `BLANK` for the gap before a token."""
        kept: Ints = np.zeros((2, 0), np.int64)
        while kept.shape[1] < count:
            tried = rng.integers(len(ids), size=count)
            words = np.where(rng.random(count) < 0.5, ids[tried], BLANK)
            is_kept = (rng.random(count) < self._keep[words]) & (ids[tried] != START_ID)
            kept = np.hstack([kept, np.array([tried, words])[:, is_kept]])
        return kept[:, :count]

    def draw(self, words: Ints, rng: np.random.Generator) -> tuple[Ints, Floats]:
        """Rows of the right word and its rivals; and each rival's log odds before any context."""
        low, high = (self._running[self._pairs.indptr[words + end], None] for end in (0, 1))
        points = low + (high - low) * rng.random((len(words), _RIVALS))
        near = self._pairs.indices[self._running.searchsorted(points, "right") - 1]
        far = rng.choice(words, (len(words), _STRANGERS))
        head_start = np.zeros((len(words), _RIVALS + _STRANGERS), np.float32)
        head_start[:, :_RIVALS] = self._log_per_pair[near] - self._log_per_pair[words, None]
        return np.column_stack([words, near, far]), head_start
