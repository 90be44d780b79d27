"""The edits that might apply at each word, less those that bigrams or meaning already rule out."""

from collections.abc import Iterable

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints, before
from ngram_lsp.checking.candidates import (
    capitals,
    misspellings,
    small_words,
    spacing,
    word_choice,
    word_forms,
    word_order,
)
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.passages import Passages
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.ngram_scorers import WordScorer
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.model.spelling.speller import APOSTROPHE, HOMOPHONE, WELL_KNOWN, channel_log10

KINDS: tuple[EditKind, ...] = (
    *misspellings.KINDS,
    *spacing.KINDS,
    *word_forms.KINDS,
    *small_words.KINDS,
    *word_order.KINDS,
    *word_choice.KINDS,
    *capitals.KINDS,
)

_CLASS_SLACK = 1.2  # classes go first, as they are cheaper; word bigrams may add this much
_UNLISTED_SLACK = 6.0  # an unlisted word, or one that breaks a constraint, needs some edit


def propose(text: Passages, kinds: Iterable[EditKind], only: Bools | None = None) -> Edits:
    """In order of position; with `only`, at those tokens alone."""
    edits = Edits.joined(_of_kind(kind, each) for kind in kinds for each in kind.propose(text))
    if only is not None:
        edits = edits.select(np.flatnonzero(only[edits.position]))
    needs_one = edits.replace_any(text.is_unlisted) | mends_constraint(text, edits)
    margin = channel_log10(edits.channel, edits.traits) + edits.observed
    margin += needs_one * _UNLISTED_SLACK - np.array([k.least_odds for k in KINDS])[edits.kind]

    scorers = text.models.scorers
    by_class = bigram_gain(scorers.classes, text.ids, edits)
    kept = np.flatnonzero(margin + by_class > -_CLASS_SLACK)
    edits = edits.select(kept)
    margin = margin[kept] + (by_class[kept] + bigram_gain(scorers.words, text.ids, edits)) / 2
    kept = np.flatnonzero((margin > 0) & _keeps_meaning(text, edits))
    return _each_once(edits.select(kept), margin[kept])


def _of_kind(kind: EditKind, edits: Edits) -> Edits:
    edits.kind[:], edits.removes[:] = KINDS.index(kind), kind.removes
    return edits


def mends_constraint(text: Passages, edits: Edits) -> Bools:
    if not (grammar := text.models.grammar):
        return np.zeros(len(edits.position), bool)
    mends: Bools = grammar.tags_of(edits.first) & text.breaches.mended_by[edits.position] != 0
    return mends


def bigram_gain(scorer: WordScorer, ids: Ints, edits: Edits) -> Floats:
    position, first, second, removes = edits.position, edits.first, edits.second, edits.removes
    typed, right = scorer.after(before(ids), ids), ids[position + removes]
    last = np.where(second == NO_WORD, first, second)
    gain = scorer.after(ids[position - 1], np.where(first == NO_WORD, right, first))
    gain += scorer.after(np.where(first == NO_WORD, right, last), right) * (first != NO_WORD)
    two = np.flatnonzero(second != NO_WORD)
    gain[two] += scorer.after(first[two], second[two])
    gain -= typed[position] + typed[position + 1] * (removes > 0)
    gain -= typed[position + removes] * (removes > 1)
    return gain


def _keeps_meaning(text: Passages, edits: Edits) -> Bools:
    """Frequency alone is no reason to change a person, a title, a number or a negation."""
    if not (grammar := text.models.grammar):
        return np.ones(len(edits.position), bool)
    typed = text.ids[edits.position]
    changes = grammar.changes_member(typed, edits.first) & (edits.removes == 1)
    adds_negation = grammar.is_negation(edits.first) | grammar.is_negation(edits.second)
    changes |= adds_negation != edits.replace_any(grammar.is_negation(text.ids))
    is_doubled = (edits.first == NO_WORD) & (typed == text.ids[edits.position + 1])
    is_same_sound = edits.traits & (APOSTROPHE | HOMOPHONE | WELL_KNOWN) != 0
    is_no_word = edits.replace_any(text.is_unlisted)
    keeps: Bools = ~changes | is_doubled | is_same_sound | is_no_word
    return keeps


def _each_once(edits: Edits, margin: Floats) -> Edits:
    """Where two kinds offer the same words, the one that makes them likelier stands."""
    keys = edits.removes, edits.second, edits.first, edits.position
    order = np.lexsort((-margin, *keys))
    is_new = np.any([np.diff(key[order], prepend=NO_WORD - 1) != 0 for key in keys], axis=0)
    return edits.select(order[is_new | (edits.first[order] == UNKNOWN_ID)])  # that is no one word
