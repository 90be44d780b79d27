"""Candidates: edits with their features, as records that are kept until their passage changes."""

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.checking.edits import Edits
from ngram_lsp.checking.features import OF_DOCUMENT, OF_EDIT, OF_PASSAGE
from ngram_lsp.checking.features.in_passage import InPassage
from ngram_lsp.checking.features.own_text import InDocument
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.usage import Usage
from ngram_lsp.model.spelling.candidate_table import NO_WORD

FEATURE_NAMES = [*OF_PASSAGE.by_name, *OF_EDIT.by_name, *OF_DOCUMENT.by_name]

CANDIDATE = np.dtype(
    [
        *(
            (name, column.dtype)
            for name, column in Edits.at(np.zeros(0, np.int32))._asdict().items()
        ),
        ("span_start", np.int8),  # the tokens to underline, from `position`
        ("span_stop", np.int8),
        ("is_unlisted", bool),  # one of the typed words that it replaces
        ("is_well_known_typo", bool),
        ("features", np.float32, len(OF_PASSAGE.by_name)),
    ],
    align=True,
)


WEIGHED = np.dtype(
    [(name, CANDIDATE[name]) for name in CANDIDATE.names or () if name != "features"]
)


def without_features(candidates: Array) -> Array:
    return candidates[list(WEIGHED.names or ())].astype(WEIGHED)


def candidates_of(text: Passages, edits: Edits) -> Array:
    candidates = np.zeros(len(edits.position), CANDIDATE)
    for name, column in edits._asdict().items():
        candidates[name] = column
    # A word to add or drop is shown with a neighbour.
    at, drops = edits.position, edits.first == NO_WORD
    with_next = drops & text.is_word[at + 1] & (text.ids[at] != text.ids[at - 1])
    candidates["span_start"] = np.where(drops & ~with_next | (edits.removes == 0), -1, 0)
    candidates["span_stop"] = np.maximum(edits.removes, 1) + with_next
    candidates["is_unlisted"] = edits.replace_any(text.is_unlisted)
    candidates["is_well_known_typo"] = (text.is_well_known_typo & ~text.has_capitals)[at]
    candidates["features"] = OF_PASSAGE.matrix(InPassage(text, edits))
    return candidates


def feature_rows(candidates: Array, usage: Usage | None) -> Array:
    """A column for each of `FEATURE_NAMES`. Without `usage`, those of the document are zero."""
    edits = Edits._make(np.ascontiguousarray(candidates[name]) for name in Edits._fields)
    of_document = np.zeros((len(candidates), len(OF_DOCUMENT.by_name)), np.float32)
    if usage:
        view = InDocument(usage, edits, candidates["is_unlisted"], candidates["is_well_known_typo"])
        of_document = OF_DOCUMENT.matrix(view)
    return np.hstack([candidates["features"], OF_EDIT.matrix(edits), of_document])
