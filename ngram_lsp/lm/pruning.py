"""Cutting a table down to a number of n-grams, losing as little likelihood as possible."""

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.lm.links import ByOrder, Links, probabilities
from ngram_lsp.lm.table import BackoffTable, Level, spare_bits

_LEAST_MASS = 1e-6  # a remainder below this is rounding error


def prune_to(table: BackoffTable, ngrams: int, context_counts: ByOrder) -> BackoffTable:
    """Keep the unigrams, and the longer n-grams that do most for a text with these contexts.

    This is Stolcke's entropy pruning with real counts for weights: Kneser-Ney's lower orders say
    little about how often a context occurs.
    """
    if sum(table.ngrams) <= ngrams or table.order == 1:
        return table
    orders, links = range(2, table.order + 1), Links.of(table)
    worth = {
        order: context_counts[order - 1][links.context[order]] * _loss(table, links, order)
        for order in orders
    }
    for order in reversed(orders[1:]):
        # An n-gram is found through its context, and weighed against its ending.
        np.maximum.at(worth[order - 1], links.context[order], worth[order])
        np.maximum.at(worth[order - 1], links.ending[order], worth[order])
    every = np.concatenate(list(worth.values()))
    last_dropped = len(every) - max(ngrams - table.size, 0) - 1
    threshold = np.partition(every, last_dropped)[last_dropped]
    kept = {1: np.ones(table.size, bool), **{order: worth[order] > threshold for order in orders}}
    return _keeping(table, links, kept)


def _left_over(context: Ints, taken: Floats, contexts: int) -> Floats:
    return np.maximum(1 - np.bincount(context, taken, contexts), _LEAST_MASS)


def _loss(table: BackoffTable, links: Links, order: int) -> Floats:
    """The log likelihood that each use of its context would lose without each n-gram."""
    context = links.context[order]
    own, lower = probabilities(table, order), probabilities(table, order - 1)[links.ending[order]]
    left = _left_over(context, own, table.ngrams[order - 2])[context]
    left_below = _left_over(context, lower, table.ngrams[order - 2])[context]
    backoff = (left + own) / (left_below + lower)
    loss: Floats = own * np.log(own / (backoff * lower))
    return loss + left * np.log(left / left_below / backoff)


def _keeping(table: BackoffTable, links: Links, kept: dict[int, Bools]) -> BackoffTable:
    """The table of the n-grams kept, with back-off weights that make it sum to one again."""
    keys, levels = table.levels[0].keys, []
    for order in range(2, table.order + 1):
        chosen, parents = np.flatnonzero(kept[order]), int(kept[order - 1].sum())
        context = (np.cumsum(kept[order - 1]) - 1)[links.context[order][chosen]]
        own = probabilities(table, order, chosen)
        lower = probabilities(table, order - 1, links.ending[order][chosen])
        backoff = _left_over(context, own, parents) / _left_over(context, lower, parents)
        log10 = table.levels[order - 2].log10[np.flatnonzero(kept[order - 1])]
        levels.append(Level(keys, log10, np.log10(backoff).astype(np.float32)))
        keys = context * table.size + links.word[order][chosen]
        keys <<= spare_bits(parents, table.size)
    levels.append(Level(keys, table.levels[-1].log10[chosen], np.empty(0, np.float32)))
    return BackoffTable(levels, table.size, table.unseen_backoff)
