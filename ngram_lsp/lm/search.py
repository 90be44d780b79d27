"""Searching a long sorted array for many values, with few cache misses."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Ints

_SORT_FROM = 400  # values; with fewer, sorting costs more than it saves
_BULK_FROM = 10_000
_STRIDE, _SAMPLE_STRIDE = 16, 256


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
        """As `searchsorted`."""
        if min(len(wanted), len(self._keys)) < _BULK_FROM:
            return self._keys.searchsorted(wanted)
        runs: Ints = self._sample[_SAMPLE_STRIDE - 1 :: _SAMPLE_STRIDE].searchsorted(wanted)
        runs = _narrow(self._sample, _SAMPLE_STRIDE, runs, wanted)
        return _narrow(self._keys, _STRIDE, runs, wanted)


def _narrow(keys: Ints, stride: int, runs: Ints, wanted: Ints) -> Ints:
    """Bisect a run of keys for each value. Taken for all together, the cache misses overlap."""
    places, step = runs * stride, stride
    while step := step // 2:
        places += step * (keys[step - 1 :].take(places, mode="clip") < wanted)
    return np.minimum(places, len(keys), out=places)
