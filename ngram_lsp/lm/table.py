"""The back-off table that every estimator yields, and the queries on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.markers import START_ID

ABSENT = -1
SPARE_BITS = 16  # below each key: room for a quantised probability and back-off weight
_SORT_FROM = 400  # queries; sorting more than this many first saves cache misses


@dataclass(frozen=True)
class Coded:
    """Quantised values: each is an index into a short list of floats."""

    codes: Ints
    values: Floats

    def __getitem__(self, index: "Ints | slice | int") -> Floats:
        return self.values.take(self.codes[index])


@dataclass(frozen=True)
class Level:
    """The n-grams of one order. Unigrams are indexed by word id and have no keys."""

    # Sorted int64: (index of the context one order down * vocabulary size + word) << SPARE_BITS
    keys: Ints
    log10: Floats | Coded  # of P(word | context)
    backoff: Floats | Coded  # log10 weight of each n-gram as a context; empty at the top order


class Scores(NamedTuple):
    log10: Floats
    order: Ints  # of the longest n-gram found


class Followers(NamedTuple):
    """What was seen after one context."""

    length: int  # of the context
    words: Ints  # ascending
    log10: Floats
    backoff: float


@dataclass(frozen=True)
class BackoffTable:
    levels: Sequence[Level]
    size: int  # of the vocabulary

    @property
    def order(self) -> int:
        return len(self.levels)

    @cached_property
    def unigrams(self) -> Floats:
        """The probability of every word after an unseen context."""
        return np.float32(10) ** self.levels[0].log10[:]

    def find(self, order: int, contexts: Ints, words: Ints) -> Ints:
        """The index of each n-gram of this order, or `ABSENT`, which a context may be too."""
        keys = self.levels[order - 1].keys
        found = np.full(contexts.shape, ABSENT, np.int64)
        asked = np.flatnonzero(contexts != ABSENT)
        if not len(keys) or not len(asked):
            return found
        wanted = contexts.take(asked).astype(np.int64) * self.size + words.take(asked)
        if len(wanted) > _SORT_FROM:
            ascending = wanted.argsort()
            asked, wanted = asked[ascending], wanted[ascending]
        places = keys.searchsorted(wanted << SPARE_BITS)
        hit = keys.take(places, mode="clip") >> SPARE_BITS == wanted
        found.put(asked[hit], places[hit])
        return found

    def score(self, ids: Ints) -> Scores:
        """Each token given those before it. `<s>` starts afresh, and itself scores zero."""
        log10 = self.levels[0].log10[ids].astype(np.float32)
        matched = np.ones(len(ids), np.int8)
        is_start = ids == START_ID
        ending_here: Ints = ids
        for order in range(2, self.order + 1):
            contexts = np.roll(ending_here, 1)
            contexts[is_start] = contexts[:1] = ABSENT
            seen = np.flatnonzero(contexts != ABSENT)
            log10[seen] += self.levels[order - 2].backoff[contexts[seen]]
            ending_here = self.find(order, contexts, ids)
            seen = np.flatnonzero(ending_here != ABSENT)
            log10[seen] = self.levels[order - 1].log10[ending_here[seen]]
            matched[seen] = order
        log10[is_start] = 0
        return Scores(log10, matched)

    def followers(self, context: Sequence[int]) -> Iterator[Followers]:
        """For each ending of the context that the table holds, shortest first."""
        for length in range(1, min(len(context), self.order - 1) + 1):
            index = self._index(context[-length:])
            if index != ABSENT:
                level, first = self.levels[length], index * self.size
                limits = [first << SPARE_BITS, (first + self.size) << SPARE_BITS]
                run = slice(*level.keys.searchsorted(limits))
                words = (level.keys[run] >> SPARE_BITS) - first
                backoff = float(self.levels[length - 1].backoff[index])
                yield Followers(length, words, level.log10[run], backoff)

    def distribution(self, context: Sequence[int]) -> Floats:
        """P(word | context) for every word."""
        probabilities = self.unigrams.copy()
        for seen in self.followers(context):
            probabilities *= 10**seen.backoff
            probabilities[seen.words] = np.float32(10) ** seen.log10
        return probabilities

    def _index(self, ngram: Sequence[int]) -> int:
        index = int(ngram[0])
        for level, word in zip(self.levels[1:], ngram[1:], strict=False):
            wanted = index * self.size + int(word)
            index = int(level.keys.searchsorted(wanted << SPARE_BITS))
            if index == len(level.keys) or level.keys[index] >> SPARE_BITS != wanted:
                return ABSENT
        return index

    def to_arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {}
        for order, level in enumerate(self.levels, 1):
            arrays[f"{order}.keys"] = level.keys
            for name, column in (("log10", level.log10), ("backoff", level.backoff)):
                if isinstance(column, Coded):
                    arrays[f"{order}.{name}_values"] = column.values
                else:
                    arrays[f"{order}.{name}"] = column
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "BackoffTable":
        def column(name: str, order: int, byte: int) -> Floats | Coded:
            if f"{order}.{name}" in arrays:
                return arrays[f"{order}.{name}"]
            codes = arrays[f"{order}.keys"].view(np.uint8)[byte::8]
            return Coded(codes, arrays[f"{order}.{name}_values"])

        orders = range(1, sum(name.endswith(".keys") for name in arrays) + 1)
        levels = [
            Level(arrays[f"{order}.keys"], column("log10", order, 0), column("backoff", order, 1))
            for order in orders
        ]
        return cls(levels, len(arrays["1.log10"]))
