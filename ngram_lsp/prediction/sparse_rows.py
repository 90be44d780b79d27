"""Weights of words, in rows that hold few of them."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints, ranges
from ngram_lsp.markers import START_ID

WORD_BITS = 26
WORD_MASK = (1 << WORD_BITS) - 1


class Entries(NamedTuple):
    rows: Ints
    words: Ints
    weights: Floats

    @classmethod
    def joined(cls, parts: "list[Entries]") -> "Entries":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def scaled(self, by_row: Floats) -> "Entries":
        return Entries(self.rows, self.words, self.weights * by_row.take(self.rows))

    def chosen(self, which: Ints) -> "Entries":
        return Entries(self.rows.take(which), self.words.take(which), self.weights.take(which))


class SparseRows:
    def __init__(self, keys: Ints, weights: Floats, height: int) -> None:
        """`keys` ascend, and each is `row << WORD_BITS | word`."""
        self.keys, self.weights, self.height = keys, weights, height
        self.bounds = keys.searchsorted(np.arange(height + 1) << WORD_BITS)
        self.sizes = self.bounds[1:] - self.bounds[:-1]

    @classmethod
    def summing(cls, entries: Entries, height: int) -> "SparseRows":
        """Adds up the weights of a word that comes more than once in a row."""
        keys = entries.rows.astype(np.int64) << WORD_BITS | entries.words
        order = keys.argsort()
        keys = keys[order]
        firsts = np.flatnonzero(keys != np.concatenate([[-1], keys[:-1]]))
        sums = np.add.reduceat(entries.weights[order], firsts, dtype=np.float32)
        return cls(keys[firsts], sums, height)

    def reduced(self, operation: np.ufunc) -> Floats:
        """A value for each row; zero for an empty one."""
        values, filled = np.zeros(self.height, np.float32), self.sizes > 0
        values[filled] = operation.reduceat(self.weights, self.bounds[:-1][filled])
        return values

    def above(self, least: Floats) -> "SparseRows":
        """The entries that outweigh a value for their row."""
        (kept,) = (self.weights > least.repeat(self.sizes)).nonzero()
        return SparseRows(self.keys[kept], self.weights[kept], self.height)

    def at(self, rows: Ints, words: Ints) -> Floats:
        """The weights of several words in each of these rows."""
        if not len(self.keys):
            return np.zeros(words.shape, np.float32)
        wanted = rows[:, None] << WORD_BITS | words
        places = self.keys.searchsorted(wanted)
        found: Floats = self.weights.take(places, mode="clip")
        found *= self.keys.take(places, mode="clip") == wanted
        return found

    def row(self, row: int) -> tuple[Ints, Floats]:
        """Its words and their weights."""
        run = slice(self.bounds[row], self.bounds[row + 1])
        return self.keys[run] & WORD_MASK, self.weights[run]

    def entries(self, rows: Ints) -> Entries:
        """Those of these rows, which are numbered anew in the order given."""
        sizes = self.sizes[rows]
        found = ranges(self.bounds[rows], sizes)
        numbers = np.arange(len(rows)).repeat(sizes)
        return Entries(numbers, self.keys[found] & WORD_MASK, self.weights[found])

    def heaviest(self, count: int) -> Ints:
        """`count` words for each row, filled up with `<s>`."""
        rows = self.keys >> WORD_BITS
        # Positive floats sort as their bits do. Dropping the last bits lets the order of words,
        # not rounding, settle ties.
        bits = self.weights.view(np.int32) + (1 << 9) >> 10
        order = ((rows << 32) - bits).argsort(kind="stable")
        rank = np.arange(len(order)) - self.bounds[rows]
        kept = rank < count
        words = np.full((self.height, count), START_ID)
        words[rows[kept], rank[kept]] = self.keys[order[kept]] & WORD_MASK
        return words
