"""What the n-grams and the cloze model make of the text with and without an edit."""

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.checking.features.in_passage import SLOTS, Cloze, InPassage
from ngram_lsp.checking.features.registry import OF_PASSAGE
from ngram_lsp.markers import START_ID
from ngram_lsp.model.ngram_scorers import Scorers

_SIDES = "typed", "edited"


@OF_PASSAGE.add()
def gain(view: InPassage) -> Array:
    """log10 of how much likelier the edited text is, by the mean of the two models."""
    return view.mean_gain


@OF_PASSAGE.add()
def class_gain(view: InPassage) -> Array:
    return view.gain("classes")


@OF_PASSAGE.add(scorer=Scorers._fields, side=_SIDES, slot=SLOTS)
def lift(view: InPassage, scorer: str, side: str, slot: str) -> Array:
    return view.readings[scorer][side].lift[:, SLOTS.index(slot)]


@OF_PASSAGE.add(scorer=Scorers._fields, side=_SIDES, slot=("last", "next", "second_next"))
def longest_match(view: InPassage, scorer: str, side: str, slot: str) -> Array:
    return view.readings[scorer][side].order[:, SLOTS.index(slot)]


@OF_PASSAGE.add(scorer=Scorers._fields)
def lift_before(view: InPassage, scorer: str) -> Array:
    previous = view.text.ids[view.at - 1]
    usual = getattr(view.models.scorers, scorer).alone(previous)
    lift: Array = view.text.scores[scorer].log10[view.at - 1] - usual
    return np.where(previous == START_ID, 0, lift)


@OF_PASSAGE.add(part=Cloze._fields)
def cloze_of_word(view: InPassage, part: str) -> Array:
    return np.asarray(getattr(view.cloze_of_word, part))


@OF_PASSAGE.add(part=Cloze._fields)
def cloze_of_gap(view: InPassage, part: str) -> Array:
    return np.asarray(getattr(view.cloze_of_gap, part))
