"""Repairs with their evidence, as records that can be kept for a passage until it changes."""

import numpy as np

from ngram_lsp.arrays import Array, Bools
from ngram_lsp.writing.checking.evidence import COLUMNS, gather_evidence
from ngram_lsp.writing.checking.passages import Passages
from ngram_lsp.writing.checking.repairs import propose

SUSPECT = np.dtype(
    [
        ("position", np.int32),
        ("kind", np.int8),
        ("first", np.int32),
        ("second", np.int32),
        ("is_unlisted", bool),  # one of the typed words that it replaces
        ("is_well_known_typo", bool),
        ("evidence", np.float32, COLUMNS),
    ],
    align=True,
)


def find_suspects(text: Passages, only: Bools | None = None) -> Array:
    """In order of position; with `only`, at those tokens alone."""
    repairs = propose(text)
    if only is not None:
        repairs = repairs.select(only[repairs.position])
    suspects = np.zeros(len(repairs.position), SUSPECT)
    for name in "position", "kind", "first", "second":
        suspects[name] = getattr(repairs, name)
    suspects["is_unlisted"] = repairs.replace_any(text.is_unlisted)
    suspects["is_well_known_typo"] = (text.is_well_known_typo & ~text.has_capitals)[
        repairs.position
    ]
    suspects["evidence"] = gather_evidence(text, repairs)
    return suspects
