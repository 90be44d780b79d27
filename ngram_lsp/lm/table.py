"""The back-off table that every estimator yields, and the queries on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.search import SortedKeys, roughly_ascending
from ngram_lsp.markers import START_ID

ABSENT = -1
SPARE_BITS = 16  # below each key: room for a quantised probability and back-off weight
NEVER = -99.0  # the log10 probability of `<s>`, as ARPA files write it
_FINE_STEPS = 4096  # to a power of ten
_FINE_VALUES = np.arange(0, -(1 << SPARE_BITS), -1, dtype=np.float32) / _FINE_STEPS


def spare_bits(contexts: int, size: int) -> int:
    """How far an order's keys are shifted: not at all in a model so vast as to need the bits."""
    return SPARE_BITS if (contexts + 1) * size < 1 << 63 - SPARE_BITS else 0


def fine_codes(log10: Floats) -> Ints:
    """Probabilities rounded to fill the spare bits."""
    steps: Floats = np.minimum(0.5 - log10 * _FINE_STEPS, len(_FINE_VALUES) - 1)
    return steps.astype(np.uint16)


@dataclass(frozen=True)
class Coded:
    """Quantised values: each is an index into a short list of floats."""

    codes: Ints
    values: Floats

    def __getitem__(self, index: "Ints | slice | int") -> Floats:
        return self.values.take(self.codes[index])

    def __len__(self) -> int:
        return len(self.codes)


@dataclass(frozen=True)
class Level:
    """The n-grams of one order. Unigrams are indexed by word id and have no keys."""

    # Sorted int64: (index of the context one order down * vocabulary size + word) << spare bits
    keys: Ints
    log10: Floats | Coded  # of P(word | context)
    backoff: Floats | Coded  # log10 weight of each n-gram as a context; empty at the top order


class Scores(NamedTuple):
    log10: Floats
    order: Ints  # of the longest n-gram found


class SeenAfter(NamedTuple):
    """What was seen after one context."""

    length: int  # of the context
    words: Ints  # ascending
    log10: Floats
    backoff: float


@dataclass(frozen=True)
class BackoffTable:
    levels: Sequence[Level]
    size: int  # of the vocabulary
    unseen_backoff: float = 0.0  # log10 weight of a context that the table does not hold

    @property
    def order(self) -> int:
        return len(self.levels)

    @cached_property
    def ngrams(self) -> list[int]:
        """How many there are of each order."""
        return [len(level.log10) for level in self.levels]

    @cached_property
    def _shifts(self) -> list[int]:
        return [0, *(spare_bits(contexts, self.size) for contexts in self.ngrams[:-1])]

    def split(self, order: int, which: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        """The context's index and the last word, for n-grams of an order above 1."""
        return np.divmod(self.levels[order - 1].keys[which] >> self._shifts[order - 1], self.size)

    def words_of(self, order: int, which: Ints) -> list[Ints]:
        """The first words of some n-grams, then their second words, and so on."""
        if order == 1:
            return [which]
        contexts, last = self.split(order, which)
        return [*self.words_of(order - 1, contexts.clip(0, self.ngrams[order - 2] - 1)), last]

    @cached_property
    def unigrams(self) -> Floats:
        """The probability of every word after an unseen context."""
        return np.float32(10) ** self.levels[0].log10[:]

    def find(self, order: int, contexts: Ints, words: Ints) -> Ints:
        """The index of each n-gram of this order, or `ABSENT`, which a context may be too."""
        found = np.full(contexts.shape, ABSENT, np.int64)
        asked = np.flatnonzero(contexts != ABSENT)
        wanted = self._keys(order, contexts.take(asked), words.take(asked))
        ascending = roughly_ascending(wanted)
        hits, indexes = self._search(order, wanted[ascending])
        found.put(asked[ascending].take(hits), indexes)
        return found

    def _keys(self, order: int, contexts: Ints, words: Ints) -> Ints:
        return contexts.astype(np.int64, copy=False) * self.size + words << self._shifts[order - 1]

    def _search(self, order: int, wanted: Ints) -> tuple[Ints, Ints]:
        """Which of the keys the table holds, and their indexes."""
        keys = self.levels[order - 1].keys
        if not len(keys):
            return wanted[:0], wanted[:0]
        places = self._searches[order - 1].search(wanted)
        differences = keys.take(places, mode="clip") ^ wanted
        hits = np.flatnonzero(differences >> self._shifts[order - 1] == 0)
        return hits, np.minimum(places.take(hits), len(keys) - 1)

    @cached_property
    def _searches(self) -> list[SortedKeys]:
        return [SortedKeys(level.keys) for level in self.levels]

    def score(self, ids: Ints, instead: Ints | None = None) -> Scores:
        """Each token given those before it. `<s>` starts afresh, and itself scores zero.

        With `instead`, each of those words is scored in the place of the token.
        """
        log10 = self.levels[0].log10[ids if instead is None else instead].astype(np.float32)
        matched = np.ones(len(ids), np.int8)
        goes_on = np.append(ids[1:] != START_ID, False)
        # Where each n-gram found ends, and its index. Sorted once, they stay sorted.
        places = np.arange(len(ids))
        if self.order > 1:
            places = places[roughly_ascending(self._keys(2, ids, np.roll(ids, -1)))]
        indexes = ids.take(places)
        for order in range(2, self.order + 1):
            followed = np.flatnonzero(goes_on.take(places))
            places, contexts = places.take(followed) + 1, indexes.take(followed)
            log10[places] += self.levels[order - 2].backoff[contexts]
            if self.unseen_backoff:
                is_unseen = history_lengths(ids) >= order - 1
                is_unseen[places] = False
                log10[is_unseen] += self.unseen_backoff
            hits, indexes = self._search(order, self._keys(order, contexts, ids.take(places)))
            scored, found = hits, indexes
            if instead is not None:
                scored, found = self._search(order, self._keys(order, contexts, instead[places]))
            scored = places.take(scored)
            log10[scored], matched[scored] = self.levels[order - 1].log10[found], order
            places = places.take(hits)
        log10[ids == START_ID] = 0
        return Scores(log10, matched)

    def followers(self, context: Sequence[int]) -> Iterator[SeenAfter]:
        """For each ending of the context that the table holds, shortest first."""
        for length in range(1, min(len(context), self.order - 1) + 1):
            index = self._index(context[-length:])
            if index != ABSENT:
                level, first = self.levels[length], index * self.size
                shift = self._shifts[length]
                run = slice(*level.keys.searchsorted([first << shift, first + self.size << shift]))
                # Only a damaged file has keys out of order, but they must not become bad indexes.
                words = np.minimum(abs((level.keys[run] >> shift) - first), self.size - 1)
                backoff = float(self.levels[length - 1].backoff[index])
                yield SeenAfter(length, words, level.log10[run], backoff)
            elif self.unseen_backoff:
                yield SeenAfter(length, np.empty(0, int), np.empty(0), self.unseen_backoff)
            if context[-length] == START_ID:
                return

    def distribution(self, context: Sequence[int]) -> Floats:
        """P(word | context) for every word."""
        probabilities = self.unigrams.copy()
        for seen in self.followers(context):
            probabilities *= 10**seen.backoff
            probabilities[seen.words] = np.float32(10) ** seen.log10
        return probabilities

    def _index(self, ngram: Sequence[int]) -> int:
        index = int(ngram[0])
        for level, shift, word in zip(self.levels[1:], self._shifts[1:], ngram[1:], strict=False):
            wanted = index * self.size + int(word)
            index = int(level.keys.searchsorted(wanted << shift))
            if index == len(level.keys) or level.keys[index] >> shift != wanted:
                return ABSENT
        return index

    def to_arrays(self) -> dict[str, Array]:
        arrays: dict[str, Array] = {"unseen_backoff": np.array([self.unseen_backoff], np.float32)}
        for order, level in enumerate(self.levels, 1):
            arrays[f"{order}.keys"] = level.keys
            for name, column in (("log10", level.log10), ("backoff", level.backoff)):
                if not isinstance(column, Coded):
                    arrays[f"{order}.{name}"] = column
                elif column.values is not _FINE_VALUES:
                    arrays[f"{order}.{name}_values"] = column.values
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "BackoffTable":
        """Raises `ValueError` or `KeyError` unless the arrays fit together."""
        top = sum(name.endswith(".keys") for name in arrays)
        size = len(_floats(arrays["1.log10"], None))
        if not top:
            raise ValueError

        def column(name: str, order: int, length: int) -> Floats | Coded:
            keys = arrays[f"{order}.keys"]
            if f"{order}.{name}" in arrays or order == 1:
                return _floats(arrays[f"{order}.{name}"], length)
            if name == "log10" and f"{order}.log10_values" not in arrays:
                return Coded(keys.view("<u2")[::4], _FINE_VALUES)
            codes = keys.view(np.uint8)[name == "backoff" :: 8]
            return Coded(codes, _floats(arrays[f"{order}.{name}_values"], 256))

        levels = []
        for order in range(1, top + 1):
            keys = arrays[f"{order}.keys"]
            if keys.dtype != "<i8" or keys.ndim != 1:
                raise ValueError
            length = len(keys) if order > 1 else size
            backoff = column("backoff", order, length if order < top else 0)
            levels.append(Level(keys, column("log10", order, length), backoff))
        return cls(levels, size, float(_floats(arrays["unseen_backoff"], 1)[0]))


def history_lengths(ids: Ints) -> Ints:
    """How many tokens of its sentence precede each token, `<s>` among them."""
    places = np.arange(len(ids))
    return places - np.maximum.accumulate(places * (ids == START_ID))


def _floats(array: Array, length: int | None) -> Floats:
    if array.dtype != "<f4" or array.ndim != 1 or length not in (None, len(array)):
        raise ValueError
    return array
