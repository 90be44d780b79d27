"""Parts of a text, to be asked whether they touch another."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate


class Spans:
    """Half-open ranges of offsets, which may overlap and come in any order."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        ordered = sorted((start, end) for start, end in spans if start < end)
        self._starts = [start for start, _ in ordered]
        self._furthest_ends = list(accumulate((end for _, end in ordered), max))

    def __bool__(self) -> bool:
        return bool(self._starts)

    def overlap(self, start: int, end: int) -> bool:
        """An empty range counts as the character after it."""
        return self._reach(max(end, start + 1)) > start

    def contain(self, start: int, end: int) -> bool:
        """Whether any one of them holds the whole range."""
        return self._reach(start + 1) >= end

    def _reach(self, offset: int) -> int:
        """The furthest end of those that start before an offset."""
        begun = bisect_left(self._starts, offset)
        return self._furthest_ends[begun - 1] if begun else -1
