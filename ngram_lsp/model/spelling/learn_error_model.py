"""Estimating the error model from pairs of a misspelling and its correction."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.model.spelling.error_model import (
    ADD,
    CHANGE,
    DROP,
    EDGE,
    SWAP,
    ErrorModel,
    edit_operations,
)

_LETTERS = 28
_MOST_SLIPS = 2  # beyond this, the alignment of the two words is guesswork
_PRIOR_SLIPS = 2  # each rate starts as this many slips made at the more general rate


def estimate_errors(typos: Mapping[str, str]) -> ErrorModel:
    """The rate of a slip is how often it was made, over how often it could have been."""
    pairs = [(meant, typed) for typed, meant in typos.items() if " " not in meant]
    if not pairs:
        return ErrorModel()
    letters = Counter("".join(meant for meant, _ in pairs)).most_common(_LETTERS)
    model = ErrorModel(EDGE + "".join(sorted(letter for letter, _ in letters)))
    size = len(model.alphabet) + 1
    made = np.zeros((2, 4, size, size, size))
    for meant, typed in pairs:
        if len(found := list(edit_operations(meant, typed))) <= _MOST_SLIPS:
            for slip in found:
                first, second, before, after = model.indexes(slip.letters)
                made[0, slip.kind, first, second, before] += 1
                made[1, slip.kind, first, second, after] += 1
    chances = _chances(model, EDGE.join(["", *(meant for meant, _ in pairs), ""]))

    def smoothed(axes: tuple[int, ...], general: Floats | float) -> Floats:
        count, out_of = (array.sum(axes, keepdims=True) for array in (made, chances))
        rate: Floats = (count + _PRIOR_SLIPS) / (out_of + _PRIOR_SLIPS / general)
        return rate

    by_letters = smoothed((4,), smoothed((2, 3, 4), 0.01))
    by_neighbour = smoothed((), by_letters)
    return ErrorModel(model.alphabet, np.log10(by_neighbour) - np.log10(by_letters) / 2)


def _chances(model: ErrorModel, text: str) -> Floats:
    size, (edge,) = len(model.alphabet) + 1, model.indexes(EDGE)
    letters = np.array(model.indexes(text))
    pairs, triples = np.zeros((size, size)), np.zeros((size, size, size))
    np.add.at(pairs, (letters[:-1], letters[1:]), 1)
    np.add.at(triples, (letters[:-2], letters[1:-1], letters[2:]), 1)
    chances = np.zeros((2, 4, size, size, size))
    for side, beside in enumerate([pairs.T, pairs]):  # [letter, neighbour]
        chances[side, DROP, :, edge] = beside
        chances[side, CHANGE] = beside[:, None]
        chances[side, ADD, edge] = pairs.sum(axis=0)
    chances[:, SWAP] = triples.transpose(1, 2, 0), triples
    return chances
