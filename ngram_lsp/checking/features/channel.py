"""How readily writers make the mistake that an edit mends."""

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.edits import Edits
from ngram_lsp.checking.features.registry import OF_EDIT
from ngram_lsp.model.spelling import speller

_KINDS = {kind.name: number for number, kind in enumerate(KINDS)}
_TRAITS = {
    "sounds_alike": speller.SOUNDS_ALIKE,
    "homophone": speller.HOMOPHONE,
    "apostrophe": speller.APOSTROPHE,
    "inflection": speller.INFLECTION,
    "well_known": speller.WELL_KNOWN,
    "familiar": speller.FAMILIAR,
}
_FLOOR = -10


@OF_EDIT.add(name=tuple(_KINDS))
def kind(edits: Edits, name: str) -> Array:
    return np.equal(edits.kind, _KINDS[name])


@OF_EDIT.add()
def channel(edits: Edits) -> Array:
    return np.maximum(edits.channel, _FLOOR)


@OF_EDIT.add()
def observed_channel(edits: Edits) -> Array:
    """Allowing for mistakes of the ear, and for how often the corpus shows this one."""
    return np.maximum(speller.channel_log10(edits.channel, edits.traits) + edits.observed, _FLOOR)


@OF_EDIT.add()
def edit_distance(edits: Edits) -> Array:
    return edits.traits & speller.SLIPS


@OF_EDIT.add(name=tuple(_TRAITS))
def trait(edits: Edits, name: str) -> Array:
    return (edits.traits & _TRAITS[name]).astype(bool)
