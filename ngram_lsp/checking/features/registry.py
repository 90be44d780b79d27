"""The lists of features."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.checking.edits import Edits

if TYPE_CHECKING:
    from ngram_lsp.checking.features.in_passage import InPassage
    from ngram_lsp.checking.features.own_text import InDocument

View = TypeVar("View")
Feature = Callable[..., Array]


class Features(Generic[View]):
    def __init__(self) -> None:
        self.by_name: dict[str, Callable[[View], Array]] = {}

    def add(self, **choices: Sequence[str]) -> Callable[[Feature], Feature]:
        """A decorator. Each combination of keyword arguments is a feature, as in `rate.typed`."""

        def register(function: Feature) -> Feature:
            for values in product(*choices.values()):
                arguments = dict(zip(choices, values, strict=True))
                name = ".".join([function.__name__, *values])
                self.by_name[name] = partial(function, **arguments)
            return function

        return register

    def matrix(self, view: View) -> Floats:
        """A row for each edit, and a column for each name."""
        return np.array([feature(view) for feature in self.by_name.values()], np.float32).T


OF_EDIT: Features[Edits] = Features()
# Computed once for a passage, and kept until it changes.
OF_PASSAGE: "Features[InPassage]" = Features()
# Computed after every change to the document, so they must be cheap.
OF_DOCUMENT: "Features[InDocument]" = Features()
