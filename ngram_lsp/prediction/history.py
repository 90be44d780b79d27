"""The tokens that a prediction starts from."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.model.draft import Draft


class Place(IntEnum):
    """Which paragraph of its document a token opens, if any."""

    INSIDE = 0
    FIRST = 1
    SECOND = 2
    LATER = 3


class History(NamedTuple):
    """Parallel arrays, one entry a token."""

    ids: Ints
    shapes: Ints
    places: Ints

    @classmethod
    def of(cls, draft: Draft) -> "History":
        return cls.of_ids(draft.ids, draft.bounds)._replace(shapes=draft.shapes)

    @classmethod
    def of_ids(cls, ids: Ints | Sequence[int], paragraphs: Ints | Sequence[int] = ()) -> "History":
        """`paragraphs` are where each starts."""
        places = np.zeros(len(ids) + 1, np.uint8)
        places.put(paragraphs, np.arange(1, len(paragraphs) + 1).clip(max=Place.LATER))
        return cls(np.asarray(ids, np.int32), np.zeros(len(ids), np.uint8), places[:-1])

    @classmethod
    def joined(cls, *parts: "History") -> "History":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def between(self, start: int | None, stop: int | None) -> "History":
        return History(*(column[start:stop] for column in self))

    def then(self, words: Sequence[int], shape: int = 0) -> "History":
        longer = History.joined(self, History.of_ids(words))
        longer.shapes[len(self.ids) :] = shape
        return longer
