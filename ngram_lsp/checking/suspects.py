"""Repairs with their evidence, as records that can be kept for a passage until it changes."""

import numpy as np

from ngram_lsp.arrays import Array, Bools
from ngram_lsp.checking.evidence import COLUMNS, gather_evidence
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.repairs import REMOVED, Kind, propose

SUSPECT = np.dtype(
    [
        ("position", np.int32),
        ("kind", np.int8),
        ("span_start", np.int8),  # the tokens to underline, from `position`
        ("span_stop", np.int8),
        ("first", np.int32),
        ("second", np.int32),
        ("is_unlisted", bool),  # one of the typed words that it replaces
        ("is_well_known_typo", bool),
        ("is_dormant", bool),  # kept only in case the draft comes to use a word like it
        ("evidence", np.float32, COLUMNS),
    ],
    align=True,
)


def find_suspects(text: Passages, only: Bools | None = None) -> Array:
    """In order of position; with `only`, at those tokens alone."""
    if only is not None:
        text.is_examined &= only | np.roll(only, 1) | np.roll(only, -1)
    repairs = propose(text)
    if only is not None:
        repairs = repairs.select(only[repairs.position])
    suspects = np.zeros(len(repairs.position), SUSPECT)
    for name in "position", "kind", "first", "second":
        suspects[name] = getattr(repairs, name)
    # A word to add or drop is shown with a neighbour.
    at, is_stray = repairs.position, repairs.kind == Kind.DELETE
    with_next = is_stray & text.is_word[at + 1] & (text.ids[at] != text.ids[at - 1])
    suspects["span_start"] = np.where(is_stray & ~with_next | (repairs.kind == Kind.INSERT), -1, 0)
    suspects["span_stop"] = np.maximum(REMOVED[repairs.kind], 1) + with_next
    suspects["is_unlisted"] = repairs.replace_any(text.is_unlisted)
    suspects["is_well_known_typo"] = (text.is_well_known_typo & ~text.has_capitals)[at]
    suspects["evidence"] = gather_evidence(text, repairs)
    return suspects
