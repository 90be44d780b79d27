"""Conversion between the protocol's positions and offsets in code points."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from lsprotocol import types

from ngram_lsp.arrays import Ints

# Replies sent on every keystroke are plain JSON, which serialises several times faster.
Json = dict[str, Any]

# A code point takes one unit, and one more for each of these that it reaches.
_WIDER_FROM: dict[str, tuple[int, ...]] = {
    "utf-8": (0x80, 0x800, 0x10000),
    "utf-16": (0x10000,),
    "utf-32": (),
}
_LF, _CR = map(ord, "\n\r")


class LineIndex:
    """Where a text's lines start and its wide characters are, kept up through edits.

    Only LF, CR and CRLF end a line. No conversion reads a line, however long it is.
    """

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._wider_from = _WIDER_FROM[encoding]
        # A character's offset is in `_extra_units` once for each unit after its first.
        self._line_starts, self._extra_units = self._scan(0, len(text))

    def follow(self, text: str, start: int, end: int) -> None:
        """Move on to `text`, which differs from the present text only in `start:end`."""
        growth = len(text) - len(self.text)
        self.text = text
        start = max(start - 1, 0)  # a CR before the edit may have gained or lost its LF
        line_starts, extra_units = self._scan(start, end + growth)
        self._line_starts = _splice(self._line_starts, start + 1, end + 1, line_starts, growth)
        self._extra_units = _splice(self._extra_units, start, end, extra_units, growth)

    def offset(self, position: types.Position) -> int:
        """Past the end of a line or of the text means that end; inside a character, its start."""
        if position.line > len(self._line_starts):
            return len(self.text)
        start = self._line_start(position.line)
        candidates = range(
            start, min(self._line_end(position.line), start + position.character) + 1
        )
        target = self._units(start) + position.character
        return candidates[bisect_right(candidates, target, key=self._units) - 1]

    def span(self, lsp_range: types.Range) -> tuple[int, int]:
        start, end = sorted((self.offset(lsp_range.start), self.offset(lsp_range.end)))
        return start, end

    def range(self, start: int, end: int) -> Json:
        return self.ranges([(start, end)])[0]

    def ranges(self, spans: Sequence[tuple[int, int]]) -> list[Json]:
        offsets = np.array(spans, np.int64).reshape(-1, 2)
        lines = self._line_starts.searchsorted(offsets, "right")
        starts = np.concatenate(([0], self._line_starts))[lines]
        columns = self._units(offsets) - self._units(starts)
        return [
            {"start": {"line": line, "character": column}, "end": {"line": last, "character": end}}
            for (line, last), (column, end) in zip(lines.tolist(), columns.tolist(), strict=True)
        ]

    def start_of_line(self, offset: int) -> int:
        return self._line_start(int(self._line_starts.searchsorted(offset, "right")))

    def _line_start(self, line: int) -> int:
        return int(self._line_starts[line - 1]) if line else 0

    def _line_end(self, line: int) -> int:
        if line == len(self._line_starts):
            return len(self.text)
        following = self._line_start(line + 1)
        return following - (2 if self.text.endswith("\r\n", 0, following) else 1)

    def _units(self, offsets: Any) -> Any:
        return offsets + self._extra_units.searchsorted(offsets)

    def _scan(self, start: int, end: int) -> tuple[Ints, Ints]:
        points = _code_points(self.text[start:end] + (self.text[end : end + 1] or " "))
        points, following = points[:-1], points[1:]
        ends_line = (points == _LF) | ((points == _CR) & (following != _LF))
        wide = [np.flatnonzero(points >= least) for least in self._wider_from]
        extra_units = np.sort(np.concatenate([np.empty(0, np.int64), *wide]))
        return np.flatnonzero(ends_line) + start + 1, extra_units + start


def difference(old: str, new: str) -> tuple[int, int, str]:
    """The smallest single edit that turns `old` into `new`."""
    before, after = _code_points(old), _code_points(new)
    head = _shared_length(before, after)
    tail = _shared_length(before[head:][::-1], after[head:][::-1])
    return head, len(old) - tail, new[head : len(new) - tail]


def _shared_length(first: Ints, second: Ints) -> int:
    length = min(len(first), len(second))
    return int(np.append(first[:length] != second[:length], True).argmax())


def _code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _splice(offsets: Ints, start: int, end: int, new: Ints, growth: int) -> Ints:
    first, last = offsets.searchsorted((start, end))
    return np.concatenate((offsets[:first], new, offsets[last:] + growth))
