"""Cutting a table down to a number of n-grams, losing as little likelihood as possible."""

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.lm.counting import stretches
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import ABSENT, BackoffTable, Level, spare_bits

_LEAST_MASS = 1e-6  # a remainder below this is rounding error


def prune_to(table: BackoffTable, ngrams: int, ids: Ints) -> BackoffTable:
    """Keep the unigrams, and the longer n-grams that do most for `ids`, the training text.

    This is Stolcke's entropy pruning with real counts for weights: Kneser-Ney's lower orders say
    little about how often a context occurs. The table must come from an estimator, because each
    n-gram's ending has to be in it too.
    """
    if sum(table.ngrams) <= ngrams or table.order == 1:
        return table
    orders = range(2, table.order + 1)
    contexts = {order: table.split(order)[0] for order in orders}
    suffixes = {2: table.split(2)[1]}
    for order in orders[1:]:
        shorter = suffixes[order - 1][contexts[order]]
        suffixes[order] = table.find(order - 1, shorter, table.split(order)[1])
    counts = _counts(table, ids)
    worth = {
        order: _worth(table, order, contexts[order], suffixes[order], counts) for order in orders
    }
    for order in reversed(orders[1:]):
        # An n-gram is found through its context, and weighed against its ending.
        np.maximum.at(worth[order - 1], contexts[order], worth[order])
        np.maximum.at(worth[order - 1], suffixes[order], worth[order])
    every = np.concatenate(list(worth.values()))
    last_dropped = len(every) - max(ngrams - table.size, 0) - 1
    threshold = np.partition(every, last_dropped)[last_dropped]
    kept = {1: np.ones(table.size, bool), **{order: worth[order] > threshold for order in orders}}
    return _keeping(table, kept, contexts, suffixes)


def _counts(table: BackoffTable, ids: Ints) -> dict[int, Ints]:
    def search(part: slice) -> list[Ints]:
        words = ids[part]
        found = [words]
        for order in range(2, table.order + 1):
            found.append(table.find(order, found[-1][:-1], words[order - 1 :]))
        return [indexes[indexes != ABSENT] for indexes in found]

    counts = [np.zeros(length, np.int64) for length in table.ngrams]
    for found in in_parallel(search, stretches(len(ids))):
        for total, indexes in zip(counts, found, strict=True):
            np.add.at(total, indexes, 1)
    return dict(enumerate(counts, 1))


def _probabilities(table: BackoffTable, order: int) -> Floats:
    return 10 ** table.levels[order - 1].log10[:].astype(np.float64)


def _left_over(context: Ints, probabilities: Floats, contexts: int) -> Floats:
    return np.maximum(1 - np.bincount(context, probabilities, contexts), _LEAST_MASS)


def _worth(
    table: BackoffTable, order: int, context: Ints, suffix: Ints, counts: dict[int, Ints]
) -> Floats:
    """The log likelihood that the text would lose without each n-gram."""
    own, lower = _probabilities(table, order), _probabilities(table, order - 1)[suffix]
    left = _left_over(context, own, table.ngrams[order - 2])[context]
    left_below = _left_over(context, lower, table.ngrams[order - 2])[context]
    backoff = (left + own) / (left_below + lower)
    loss = own * np.log(own / (backoff * lower)) + left * np.log(left / left_below / backoff)
    return counts[order - 1][context] * loss


def _keeping(
    table: BackoffTable,
    kept: dict[int, Bools],
    contexts: dict[int, Ints],
    suffixes: dict[int, Ints],
) -> BackoffTable:
    """The table of the n-grams kept, with back-off weights that make it sum to one again."""
    keys, levels = table.levels[0].keys, []
    for order in range(2, table.order + 1):
        chosen, parents = np.flatnonzero(kept[order]), int(kept[order - 1].sum())
        context = (np.cumsum(kept[order - 1]) - 1)[contexts[order][chosen]]
        own = _probabilities(table, order)[chosen]
        lower = _probabilities(table, order - 1)[suffixes[order][chosen]]
        backoff = _left_over(context, own, parents) / _left_over(context, lower, parents)
        log10 = table.levels[order - 2].log10[np.flatnonzero(kept[order - 1])]
        levels.append(Level(keys, log10, np.log10(backoff).astype(np.float32)))
        keys = context * table.size + table.split(order, chosen)[1]
        keys <<= spare_bits(parents, table.size)
    levels.append(Level(keys, table.levels[-1].log10[chosen], np.empty(0, np.float32)))
    return BackoffTable(levels, table.size, table.unseen_backoff)
