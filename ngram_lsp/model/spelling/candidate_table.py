"""Candidates for many words at once, from a table made at training time where it has them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of, ranges
from ngram_lsp.lm.model import Model
from ngram_lsp.model.lexicon import LISTED, WORD, Lexicon
from ngram_lsp.model.spelling.speller import Candidate

CONFUSIONS = "confusions"  # a section with a correction for each row, from real writers' slips
OBSERVED_STEP = 0.05
_LOG10_STEP = -0.05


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

    def log10(self, rows: Ints) -> Floats:
        return self.steps[rows] * np.float32(_LOG10_STEP)

    def to_arrays(self) -> dict[str, Array]:
        return {f"table.{name}": column for name, column in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "CandidateTable":
        return cls(*(arrays[f"table.{name}"] for name in cls._fields))


def is_tabled(lexicon: Lexicon) -> Bools:
    return lexicon.has(LISTED) | (lexicon.has(WORD) & (lexicon.counts > 1))


def observed_log10(model: Model, rows: Ints) -> Floats:
    """How much more often than the error model says writers make these rows' slips."""
    section = model.section(CONFUSIONS)
    steps = section["observed"][rows] if section else np.zeros(len(rows), np.int8)
    return steps * np.float32(OBSERVED_STEP)
