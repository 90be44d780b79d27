"""Fitting k, m and the λs to held-out text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ngram_lsp.arrays import Floats, Ints, ranges
from ngram_lsp.lm.counting import Counts, stretches
from ngram_lsp.lm.estimators import BUCKETS, TALLIED, Parameters, bucket_of
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import history_lengths
from ngram_lsp.markers import START_ID

_MOST_TOKENS = 100_000  # a few parameters need no more
_SPLIT_SHARE = 0.1
_SPLIT_RUNS = 10
_EM_ROUNDS = 40


@dataclass(frozen=True)
class HeldOut:
    """The training counts that bear on each held-out token. Rows are orders, from 1."""

    count: Ints  # c(h w)
    total: Ints  # c(h)
    history: Ints  # how many tokens of its sentence precede each, with `<s>`
    vocabulary: int

    @classmethod
    def of(cls, counts: Counts, ids: Ints | None) -> "HeldOut":
        """Without `ids`, some sentences of the training text are held out of its counts."""
        if ids is None:
            held = counts.ids[split_off(counts.ids, _MOST_TOKENS)]
        else:
            held = ids[:_MOST_TOKENS]
        ending = occurrences(held, counts.ids, counts.size, counts.order)
        predicted_in_training = len(counts.ids) - counts.words[START_ID]
        predicted = np.flatnonzero(held != START_ID)
        if ids is None:
            ending -= occurrences(held, held, counts.size, counts.order)
            predicted_in_training -= len(predicted)
        unigram_total = np.full(len(predicted), predicted_in_training)
        total = np.vstack([unigram_total, ending[:-1, predicted - 1]])
        history = history_lengths(held)[predicted]
        return cls(ending[:, predicted], total, history, counts.size - 1)

    def longest(self, order: int) -> tuple[Ints, Ints]:
        """c(h w) and c(h) for the longest history that a model of this order sees."""
        where = np.minimum(self.history, order - 1), np.arange(len(self.history))
        return self.count[where], self.total[where]


def split_off(ids: Ints, most: int) -> Ints:
    """The positions of a tenth of the sentences, up to about `most` tokens, in a few runs.

    Runs, because a sentence's neighbours resemble it more than new text would.
    """
    starts = [np.flatnonzero(ids[part] == START_ID) + part.start for part in stretches(len(ids))]
    bounds = np.concatenate([*starts, [len(ids)]])
    sentences = len(bounds) - 1
    wanted = min(max(int(sentences * min(_SPLIT_SHARE, most / len(ids))), 1), sentences - 1)
    runs = min(_SPLIT_RUNS, wanted)
    stops = np.linspace(0, sentences, runs + 1).astype(int)[1:]
    first = bounds[stops - wanted // max(runs, 1)]
    return ranges(first, bounds[stops] - first)


def occurrences(sample: Ints, text: Ints, size: int, order: int) -> Ints:
    """For each order, how often `text` holds the n-gram that ends at each token of `sample`."""
    wanted, numbers = [], [sample.astype(np.int64)]
    for _ in range(1, order):
        keys = np.roll(numbers[-1], 1) * size + sample
        keys[(sample == START_ID) | (keys < 0)] = -1
        distinct, number = np.unique(keys, return_inverse=True)
        wanted.append(distinct)
        numbers.append(np.where(keys < 0, -1, number))

    def search(part: slice) -> Ints:
        found = np.zeros((order, len(sample)), np.int64)
        contexts = text[part].astype(np.int64)
        found[0] = np.bincount(contexts, minlength=size)[sample]
        places = np.arange(len(contexts)) + part.start
        for row, distinct in enumerate(wanted, 1):
            places += 1
            keys = contexts * size + text.take(places, mode="clip")
            contexts = distinct.searchsorted(keys)
            hit = distinct.take(contexts, mode="clip") == keys
            places, contexts = places[hit], contexts[hit]
            times = np.bincount(contexts, minlength=len(distinct) + 1)
            found[row] = times[numbers[row]]
        return found

    nothing = np.zeros((order, len(sample)), np.int64)
    return sum(in_parallel(search, stretches(len(text)) if len(sample) else []), nothing)


def fit(options: NgramOptions, held_out: Callable[[], HeldOut]) -> Parameters:
    """The parameters given, and those that the estimator needs fitted."""
    order = options.order
    lambdas = np.repeat(options.lambdas or [0.5] * order, BUCKETS).reshape(order, BUCKETS)
    given = Parameters(options.k or 1, options.m or 1, lambdas, np.zeros((order, TALLIED), int))
    match options.smoothing:
        case "add-k" if options.k is None:
            return replace(given, k=_fit_k(held_out(), order))
        case "unigram-prior" if options.m is None:
            return replace(given, m=_fit_m(held_out(), order))
        case "interpolation" if options.lambdas is None:
            return replace(given, lambdas=_fit_lambdas(held_out(), lambdas, by_context=False))
        case "context-interpolation":
            return replace(given, lambdas=_fit_lambdas(held_out(), lambdas, by_context=True))
    return given


def _fit_k(held: HeldOut, order: int) -> float:
    count, total = held.longest(order)
    return _most_likely(lambda k: (count + k) / (total + k * held.vocabulary))


def _fit_m(held: HeldOut, order: int) -> float:
    count, total = held.longest(order)

    def probabilities(m: float) -> Floats:
        unigram = (held.count[0] + m / held.vocabulary) / (held.total[0] + m)
        return unigram if order == 1 else (count + m * unigram) / (total + m)  # type: ignore[no-any-return]

    return _most_likely(probabilities)


def _most_likely(probabilities: Callable[[float], Floats]) -> float:
    """The value from 1e-6 to 1e6 that gives the held-out text most probability; 1 if all tie."""
    best = 1.0
    steps = np.array(sorted(range(-6, 7), key=abs))
    for decades in (1, 1 / 6, 1 / 36, 1 / 216):
        tried = np.clip(best * 10.0 ** (steps * decades), 1e-6, 1e6).tolist()
        best = max(tried, key=lambda value: round(np.log(probabilities(value)).sum(), 9))
    return best


def _fit_lambdas(held: HeldOut, lambdas: Floats, by_context: bool) -> Floats:
    """Expectation maximisation: λ = how often an order explains a token that came down to it."""
    order = len(lambdas)
    total = held.total[:order]
    is_seen = total > 0
    own = held.count[:order] / np.maximum(total, 1)
    bucket = bucket_of(np.maximum(total, 1)) * by_context
    cell = (bucket + np.arange(order)[:, None] * BUCKETS).ravel()
    for _ in range(_EM_ROUNDS):
        weight = lambdas.take(cell).reshape(total.shape) * is_seen
        explained, passed = np.empty((2, *total.shape))
        share_left = np.ones(total.shape[1])
        for row in reversed(range(order)):
            explained[row] = share_left * weight[row] * own[row]
            share_left *= 1 - weight[row]
        probability = share_left / held.vocabulary
        for row in range(order):
            probability = passed[row] = probability + explained[row]
        won = np.bincount(cell, (explained / probability).ravel(), lambdas.size)
        reached = np.bincount(cell, (passed * is_seen / probability).ravel(), lambdas.size)
        # One imagined token, split evenly, keeps every weight off 0 and 1.
        lambdas = ((won + 0.5) / (reached + 1)).reshape(lambdas.shape)
    return lambdas if by_context else np.repeat(lambdas[:, :1], BUCKETS, axis=1)
