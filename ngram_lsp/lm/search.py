"""Searching a long sorted array for many values, with few cache misses."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Ints

_SORT_FROM = 400  # values; with fewer, sorting costs more than it saves
_BULK_FROM = 10_000
_STRIDE = 16


def roughly_ascending(values: Ints) -> Ints | slice:
    """An order in which to search, from a plain sort, which is much faster than `argsort`."""
    if len(values) < _SORT_FROM:
        return slice(None)
    mask = (1 << len(values).bit_length()) - 1
    packed = values & ~mask | np.arange(len(values))
    packed.sort()
    return packed & mask


class SortedKeys:
    def __init__(self, keys: Ints) -> None:
        self._keys = keys

    @cached_property
    def _sample(self) -> Ints:
        return self._keys[_STRIDE - 1 :: _STRIDE].copy()

    def search(self, wanted: Ints) -> Ints:
        """As `searchsorted`, but any place past the end stands for the end."""
        if len(wanted) < _BULK_FROM:
            return self._keys.searchsorted(wanted)
        # The last steps miss the cache. Taken for all the values together, their waits overlap.
        places = self._sample.searchsorted(wanted) * _STRIDE
        step = _STRIDE
        while step := step // 2:
            places += step * (self._keys.take(places + (step - 1), mode="clip") < wanted)
        return places
