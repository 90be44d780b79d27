"""N-grams of letters and messages, which tell greetings and sign-offs by where they stand.

Each sentence starts from a token for its `Place`. These are numbered after the model's words.
"""

from collections.abc import Iterable

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History, Place

SECTION = "correspondence"


def with_places(ids: Ints, places: Ints, size: int) -> Ints:
    """`size` is that of the model's vocabulary."""
    return np.where(ids == START_ID, places.astype(ids.dtype) + size, ids)


def learn_correspondence(model: Model, documents: Iterable[list[str]]) -> dict[str, Array]:
    from ngram_lsp.lm.estimate import estimate  # not needed to complete
    from ngram_lsp.lm.quantising import quantise

    models = Models(model)
    text = History.joined(*(History.of(Draft(models, each)) for each in documents))
    ids = with_places(models.to_base(text.ids), text.places, models.size)
    ids = np.insert(ids, np.flatnonzero(text.ids == START_ID), START_ID)
    # Kneser-Ney would count a place's followers once each, as only `<s>` precedes it.
    options = NgramOptions(smoothing="witten-bell")
    return quantise(estimate(ids, models.size + len(Place), options)).to_arrays()
