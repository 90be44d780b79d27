"""Weights of words in many groups at once, as sorted arrays."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints, ranges
from ngram_lsp.markers import START_ID

WORD_BITS = 26
WORD_MASK = (1 << WORD_BITS) - 1


class Tally(NamedTuple):
    keys: Ints  # ascending: group << WORD_BITS | word
    weights: Floats

    @classmethod
    def of(cls, groups: Ints, words: Ints, weights: Floats) -> "Tally":
        """Adds up the weights of a word that comes more than once in a group."""
        keys = groups.astype(np.int64) << WORD_BITS | words
        order = keys.argsort()
        keys = keys[order]
        firsts = np.flatnonzero(keys != np.concatenate([[-1], keys[:-1]]))
        return cls(keys[firsts], np.add.reduceat(weights[order], firsts, dtype=np.float32))

    def bounds(self, groups: int) -> Ints:
        """Where each group starts, then where the last one ends."""
        return self.keys.searchsorted(np.arange(groups + 1) << WORD_BITS)

    def at(self, groups: Ints, words: Ints) -> Floats:
        wanted = groups << WORD_BITS | words
        if not len(self.keys):
            return np.zeros(wanted.shape, np.float32)
        places = self.keys.searchsorted(wanted)
        found: Floats = self.weights.take(places, mode="clip")
        found *= self.keys.take(places, mode="clip") == wanted
        return found

    def row(self, group: int) -> tuple[Ints, Floats]:
        """The words of one group, and their weights."""
        run = slice(*self.keys.searchsorted([group << WORD_BITS, group + 1 << WORD_BITS]))
        return self.keys[run] & WORD_MASK, self.weights[run]

    def rows(self, groups: Ints) -> tuple[Ints, Ints, Floats]:
        """Every entry of each of these groups: its place in `groups`, its word and its weight."""
        first = self.keys.searchsorted(groups << WORD_BITS)
        lengths = self.keys.searchsorted(groups + 1 << WORD_BITS) - first
        entries = ranges(first, lengths)
        places = np.repeat(np.arange(len(groups)), lengths)
        return places, self.keys[entries] & WORD_MASK, self.weights[entries]

    def heaviest(self, groups: int, count: int) -> Ints:
        """A row of `count` words for each group, filled up with `<s>`."""
        group = self.keys >> WORD_BITS
        # Positive floats sort as their bits do. Dropping the last bits lets the order of words,
        # not rounding, settle ties.
        bits = self.weights.view(np.int32) + (1 << 9) >> 10
        order = ((group << 32) - bits).argsort(kind="stable")
        rank = np.arange(len(order)) - self.bounds(groups)[group]
        kept = rank < count
        words = np.full((groups, count), START_ID)
        words[group[kept], rank[kept]] = self.keys[order[kept]] & WORD_MASK
        return words
