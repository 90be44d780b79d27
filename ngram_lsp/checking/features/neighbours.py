"""The neighbours of an edit, and the constraints and collocations that it touches."""

import numpy as np

from ngram_lsp.arrays import Array, among, before
from ngram_lsp.checking.candidates import KINDS, mends_constraint
from ngram_lsp.checking.candidates.word_choice import COLLOCATION, collocation_counts
from ngram_lsp.checking.features.in_passage import InPassage
from ngram_lsp.checking.features.registry import OF_PASSAGE
from ngram_lsp.markers import END_ID, NUMBER, OPAQUE, START_ID, UNKNOWN_ID
from ngram_lsp.text.chunks import CLOSE_QUOTE, HYPHEN, OPEN_QUOTE

_SIDES = "before", "after"
_QUOTES = {"before": OPEN_QUOTE, "after": CLOSE_QUOTE}


@OF_PASSAGE.add(side=_SIDES)
def neighbour_zipf(view: InPassage, side: str) -> Array:
    near = view.text.ids[view.places[side]]
    return np.where(near == UNKNOWN_ID, 0, view.zipf(near))


@OF_PASSAGE.add(side=_SIDES)
def word_or_boundary(view: InPassage, side: str) -> Array:
    """1 for the one, -1 for the other and 0 for neither; likewise the next two."""
    near = view.text.ids[view.places[side]]
    return np.where((near == START_ID) | (near == END_ID), -1, view.text.is_word[view.places[side]])


@OF_PASSAGE.add(side=_SIDES)
def unlisted_or_opaque(view: InPassage, side: str) -> Array:
    text = view.text
    signs: Array = text.is_unlisted * 1 - (text.is_token(OPAQUE) | text.is_token(NUMBER))
    return signs[view.places[side]]


@OF_PASSAGE.add(side=_SIDES)
def hyphen_or_quote(view: InPassage, side: str) -> Array:
    signs: Array = view.text.is_token(HYPHEN) * 1 - view.text.is_token(_QUOTES[side])
    return signs[view.places[side]]


@OF_PASSAGE.add(side=_SIDES)
def neighbour_has_capitals(view: InPassage, side: str) -> Array:
    return view.text.has_capitals[view.places[side]]


@OF_PASSAGE.add()
def repeats_previous(view: InPassage) -> Array:
    return np.equal(view.text.ids[view.at], view.text.ids[view.at - 1])


@OF_PASSAGE.add()
def opens_passage(view: InPassage) -> Array:
    return among(view.at - 1, view.text.bounds)


@OF_PASSAGE.add()
def previous_sentence_ends_short(view: InPassage) -> Array:
    """Its full stop may be an abbreviation's."""
    text = view.text
    last_word = np.maximum(view.at - 4, 0)  # before the stop, `</s>` and `<s>`
    is_short = ~text.is_word[last_word] | (text.spelling.length[last_word] < 5)
    is_odd = is_short | text.is_unlisted[last_word] | ~text.is_token(".")[view.at - 3]
    return is_odd & text.opens_sentence[view.at] & ~opens_passage(view)


@OF_PASSAGE.add()
def is_in_fragment(view: InPassage) -> Array:
    """Headings and list items, which end without a stop, drop small words by custom."""
    text = view.text
    is_open = (text.ids == END_ID) & before(text.is_word | text.is_token(OPAQUE))
    return among(text.sentences[view.at], text.sentences[is_open])


@OF_PASSAGE.add()
def constraint_broken(view: InPassage) -> Array:
    return view.text.breaches.strictness[view.at]


@OF_PASSAGE.add()
def constraint_mended(view: InPassage) -> Array:
    return constraint_broken(view) * mends_constraint(view.text, view.edits)


@OF_PASSAGE.add(word=("typed", "meant"))
def collocation_log_count(view: InPassage, word: str) -> Array:
    counts = np.zeros(len(view.at))
    rows = np.flatnonzero(view.edits.kind == KINDS.index(COLLOCATION))
    if len(rows) and (grammar := view.models.grammar):
        typed, meant = collocation_counts(view.text, grammar, view.edits.select(rows))
        counts[rows] = typed if word == "typed" else meant
    return np.log1p(counts)
