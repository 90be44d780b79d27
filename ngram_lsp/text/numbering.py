"""Numbering the distinct chunks of a text: the runs with no white space in them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from ngram_lsp.arrays import Array, Ints, bounds_of, ranges

_IN_BULK_FROM = 100_000  # characters
_CACHE_BITS = 20
_CACHED_LENGTH = 15  # bytes; with the length itself they fill two integers
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
# By a chunk's length: which bytes of each of its two integers belong to it.
_FRONT_MASKS = np.array([(1 << 8 * min(length, 8)) - 1 for length in range(17)], np.uint64)
_BACK_MASKS = np.array([(1 << 8 * max(length - 8, 0)) - 1 for length in range(17)], np.uint64)


class Numbering(dict[str, int]):
    """Gives each chunk the next number when it is first looked up."""

    def __init__(self, on_new: Callable[[str], object]) -> None:
        self._on_new = on_new

    def __missing__(self, chunk: str) -> int:
        self._on_new(chunk)
        number = self[chunk] = len(self)
        return number

    def of_paragraphs(self, paragraphs: Sequence[str]) -> tuple[Ints, Ints]:
        """The number of every chunk, and the bounds of each paragraph's chunks."""
        if sum(map(len, paragraphs)) >= _IN_BULK_FROM:
            # The space is the only printable white space.
            lines = (text if text.isprintable() else " ".join(text.split()) for text in paragraphs)
            return self.of_lines("\n".join([*lines, ""]))
        split = [paragraph.split() for paragraph in paragraphs]
        bounds = bounds_of(np.fromiter(map(len, split), np.int64, len(split)))
        numbered = map(self.__getitem__, chain.from_iterable(split))
        return np.fromiter(numbered, np.intp, bounds[-1]), bounds

    def of_lines(self, text: str) -> tuple[Ints, Ints]:
        """The same for lines that each end in a line feed, split on ASCII white space only.

        A hash table in arrays answers for most chunks, so that no string is made for them.
        """
        data = b"\n%b%b" % (text.encode(errors="surrogatepass"), b" " * 16)
        codes = np.frombuffer(data, np.uint8)
        is_space = (codes == ord(" ")) | (codes - ord("\t") <= ord("\r") - ord("\t"))
        edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
        starts, ends = edges[::2].copy(), edges[1::2]
        lengths = np.minimum(ends - starts, _CACHED_LENGTH + 1)

        windows: Array = np.ndarray(len(data) - 15, "V16", data, strides=(1,))
        front, back = windows[starts].view("<u8").reshape(-1, 2).T
        front = front & _FRONT_MASKS.take(lengths)
        back = back & _BACK_MASKS.take(lengths) | lengths.view(np.uint64) << 56
        hashes = front * _MULTIPLIERS[0] + back * _MULTIPLIERS[1]
        slots = (hashes >> 64 - _CACHE_BITS).view(np.int64)
        numbers, missed = self._recall(slots, front, back)

        # One chunk for each slot goes in, and then answers for its repeats.
        new = missed[lengths[missed] <= _CACHED_LENGTH]
        claims = np.sort(slots[new] << 32 | new)
        new = np.sort(claims[np.diff(claims >> 32, prepend=-1) > 0] & 0xFFFFFFFF)
        found = self._look_up(codes, starts[new], ends[new])
        self._cache[slots[new]] = np.column_stack([front[new], back[new], found.view("u8")])
        numbers[missed], left = self._recall(slots[missed], front[missed], back[missed])
        missed = missed[left]
        numbers[missed] = self._look_up(codes, starts[missed], ends[missed])
        return numbers, starts.searchsorted(np.flatnonzero(codes == ord("\n")))

    def _recall(self, slots: Ints, front: Array, back: Array) -> tuple[Ints, Ints]:
        """The numbers in these slots, and the places where they are some other chunk's."""
        cached = self._cache.take(slots, axis=0)
        is_other = (cached[:, 0] != front) | (cached[:, 1] != back)
        return cached[:, 2].astype(np.intp), np.flatnonzero(is_other)

    def _look_up(self, codes: Array, starts: Ints, ends: Ints) -> Ints:
        sizes = ends - starts + 1
        spaced = codes.take(ranges(starts, sizes))
        spaced[sizes.cumsum() - 1] = ord(" ")
        chunks = spaced.tobytes().decode(errors="surrogatepass").split(" ")[:-1]
        return np.fromiter(map(self.__getitem__, chunks), np.intp, len(chunks))

    @cached_property
    def _cache(self) -> Array:
        return np.zeros((1 << _CACHE_BITS, 3), np.uint64)  # a chunk's two integers, and its number
