"""How the n-grams of a table are built on shorter ones, for work on all of them at once."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.counting import stretches
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import ABSENT, BackoffTable

ByOrder = Mapping[int, Floats]  # a value for each n-gram of each order


@dataclass(frozen=True)
class Links:
    """For each n-gram of each order from 2. The table must hold every n-gram's ending."""

    context: Mapping[int, Ints]  # the index of all its words but the last
    ending: Mapping[int, Ints]  # the index of all its words but the first
    word: Mapping[int, Ints]  # its last

    @classmethod
    def of(cls, table: BackoffTable) -> "Links":
        context, ending, word = {}, {}, {}
        for order in range(2, table.order + 1):
            context[order], word[order] = table.split(order)
            ending[order] = word[order]
            if order > 2:
                shorter = ending[order - 1][context[order]]
                ending[order] = table.find(order - 1, shorter, word[order])
        return cls(context, ending, word)


def probabilities(table: BackoffTable, order: int, which: Ints | slice = slice(None)) -> Floats:
    return np.float32(10) ** table.levels[order - 1].log10[which]


def locate(table: BackoffTable, ids: Ints, top: int) -> dict[int, Ints]:
    """For each order to `top`, the index of the n-gram that ends at each token, or `ABSENT`."""
    found = {1: ids}
    for order in range(2, top + 1):
        found[order] = np.append(ABSENT, table.find(order, found[order - 1][:-1], ids[1:]))
    return found


def count_contexts(table: BackoffTable, ids: Ints) -> ByOrder:
    """How often a text has each of the table's n-grams, below the top order."""
    counts = {order: np.zeros(table.ngrams[order - 1], np.int32) for order in range(1, table.order)}
    parts = stretches(len(ids))
    for found in in_parallel(lambda part: locate(table, ids[part], table.order - 1), parts):
        for order, total in counts.items():
            np.add.at(total, found[order][found[order] != ABSENT], np.int32(1))
    return {order: total.astype(np.float32) for order, total in counts.items()}
