"""The words of a model, numbered in sorted order so that a prefix is a slice."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.markers import RESERVED, UNKNOWN_ID

_SEARCH_COST = 15  # of finding one word, against that of hashing one


class Vocabulary:
    def __init__(self, words: list[str]) -> None:
        """`words` are the reserved markers, then the rest in sorted order."""
        self.words = words
        self._looked_up = 0

    @classmethod
    def of(cls, words: Iterable[str]) -> "Vocabulary":
        return cls([*RESERVED, *sorted(set(words).difference(RESERVED))])

    def __len__(self) -> int:
        return len(self.words)

    def id(self, word: str) -> int:
        """A word's number, or `UNKNOWN_ID`."""
        place = bisect_left(self.words, word, len(RESERVED))
        if place < len(self.words) and self.words[place] == word:
            return place
        return RESERVED.index(word) if word in RESERVED else UNKNOWN_ID

    def ids(self, words: Sequence[str]) -> Ints:
        self._looked_up += len(words)
        if self._looked_up * _SEARCH_COST < len(self.words):
            return np.fromiter(map(self.id, words), np.int32, len(words))
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN_ID)), np.int32, len(words))

    def ids_in(self, larger: "Vocabulary") -> Ints:
        """`larger.ids` of all these words, without the memory that hashing its own would keep."""
        if len(self) * _SEARCH_COST < len(larger):
            return np.fromiter(map(larger.id, self.words), np.int32, len(self))
        own = Vocabulary(self.words).ids(larger.words)  # a copy, whose hash is then dropped
        (shared,) = np.nonzero(own != UNKNOWN_ID)
        ids = np.full(len(self), UNKNOWN_ID, np.int32)
        ids[own[shared]] = shared
        return ids

    def repack(self) -> None:
        """Make the strings anew, side by side. Scattered, each pins memory that others left."""
        joined = "\n".join(self.words)
        vars(self).pop("_numbers", None)
        self.words.clear()
        self.words += joined.split("\n")

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))
