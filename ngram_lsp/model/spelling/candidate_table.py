"""What each of many words may have been typed for, as columns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints, bounds_of, ranges

NO_WORD = -1
_LOG10_STEP = -0.05


class Candidate(NamedTuple):
    first: int
    second: int  # `NO_WORD` unless two words were meant
    log10: float  # P(what was typed | these words), by the error model
    traits: int


class CandidateTable(NamedTuple):
    """The fields of `Candidate` as columns. Entry i's are rows bounds[i] to bounds[i + 1]."""

    bounds: Ints
    first: Ints
    second: Ints
    steps: Ints  # `log10`, quantised
    traits: Ints

    @classmethod
    def of(cls, entries: Sequence[Sequence[Candidate]]) -> "CandidateTable":
        bounds = bounds_of(np.array([len(entry) for entry in entries], np.int64))
        rows = [candidate for entry in entries for candidate in entry]
        first, second, log10, traits = np.array(rows, np.float64).reshape(-1, 4).T
        return cls(
            bounds.astype(np.int32),
            first.astype(np.int32),
            second.astype(np.int32),
            np.rint(log10 / _LOG10_STEP).clip(0, 255).astype(np.uint8),
            traits.astype(np.uint8),
        )

    def rows(self, entries: Ints) -> tuple[Ints, Ints]:
        """Every row of the given entries, after the place in `entries` that it belongs to."""
        starts = self.bounds[entries]
        sizes = self.bounds[entries + 1] - starts
        return np.repeat(np.arange(len(entries)), sizes), ranges(starts, sizes)

    def pairs(self) -> tuple[Ints, Ints]:
        """The same for all the entries."""
        return self.rows(np.arange(len(self.bounds) - 1))

    def log10(self, rows: Ints) -> Floats:
        return self.steps[rows] * np.float32(_LOG10_STEP)

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{field}": column for field, column in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "CandidateTable":
        return cls(*(arrays[f"{name}.{field}"] for field in cls._fields))
