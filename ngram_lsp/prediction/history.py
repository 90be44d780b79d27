"""The tokens that a prediction starts from."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import shape_of


class History(NamedTuple):
    """Parallel arrays, as a `Draft` has them."""

    ids: Ints
    shapes: Ints

    @classmethod
    def of(cls, draft: Draft) -> "History":
        return cls(draft.ids, draft.shapes)

    @classmethod
    def of_ids(cls, ids: Ints) -> "History":
        return cls(ids, np.zeros(len(ids), np.uint8))

    @classmethod
    def joined(cls, *parts: "History") -> "History":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def between(self, start: int | None, stop: int | None) -> "History":
        return History(*(column[start:stop] for column in self))

    def then(self, word: int, form: str) -> "History":
        last = History(np.array([word], np.int32), np.array([shape_of(form)], np.uint8))
        return History.joined(self, last)
