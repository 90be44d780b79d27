"""A word of the right meaning that its noun does not take, and a set phrase misheard."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Ints, draw
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.model.grammar import REACH, Grammar, around
from ngram_lsp.model.spelling.candidate_table import NO_WORD

_FEWEST_USES, _LEAST_RATIO = 14, 40  # of the usual word with the noun; over the other's


def collocation_counts(text: Passages, grammar: Grammar, edits: Edits) -> tuple[Ints, Ints]:
    """How often the corpus has the typed word with its noun, and the new word."""
    nouns = grammar.nouns_after(text.ids, edits.position)
    typed, meant = (
        grammar.collocation_counts(words, nouns) * (nouns != NO_WORD)
        for words in (text.ids[edits.position], edits.first)
    )
    return typed, meant


def _dominant(text: Passages, grammar: Grammar, edits: Edits, is_edit_usual: bool) -> Edits:
    """Those where the noun nearly always takes one word, and not the other."""
    typed, new = collocation_counts(text, grammar, edits)
    usual, other = (new, typed) if is_edit_usual else (typed, new)
    return edits.select((usual >= _FEWEST_USES) & (usual >= _LEAST_RATIO * other))


def _collocations(text: Passages) -> Iterator[Edits]:
    if grammar := text.models.grammar:
        at = np.flatnonzero(text.is_ordinary)
        edits = Edits.from_table(grammar.near_synonyms, text.ids[at], at)
        yield _dominant(text, grammar, edits, is_edit_usual=True)


def _plant_miscollocations(text: CleanText) -> Iterator[Mistake]:
    if not (grammar := text.models.grammar):
        return
    typed, _ = grammar.near_synonyms.pairs()
    spoilings = Edits.joined(
        Edits.at(text.uses_of(meant), word)
        for word, meant in zip(typed, grammar.near_synonyms.first, strict=True)
    )
    edits = _dominant(text, grammar, spoilings, is_edit_usual=False)
    for token in text.places(0.1, np.bincount(edits.position, minlength=len(text.ids)) > 0):
        words = edits.first[edits.position == token]
        plainness = np.sqrt(text.models.lexicon.counts[words])  # writers reach for the plainer word
        yield text.respelt(token, text.models.word(words[draw(plainness, text.rng)]))


def _set_phrases(text: Passages) -> Iterator[Edits]:
    if grammar := text.models.grammar:
        at = np.flatnonzero(text.is_editable)
        edits = Edits.from_table(grammar.set_phrases, text.ids[at], at)
        contexts = grammar.set_phrase_contexts[grammar.set_phrases.rows(text.ids[at])[1]]
        matches = (contexts == around(text.ids, edits.position)) | (contexts == NO_WORD)
        yield edits.select(matches.all(axis=1))


def _plant_mishearings(text: CleanText) -> Iterator[Mistake]:
    if not (grammar := text.models.grammar):
        return
    table, word = grammar.set_phrases, text.models.word
    for typed, row in zip(*table.pairs(), strict=True):
        context = grammar.set_phrase_contexts[row]
        meant = [each for each in (table.first[row], table.second[row]) if each != NO_WORD]
        phrase = np.concatenate([context[:REACH], meant, context[REACH + 1 :]])
        at = text.uses_of(meant[0])
        for offset in np.flatnonzero(phrase != NO_WORD):
            at = at[text.ids.take(at + offset - REACH, mode="clip") == phrase[offset]]
        # The phrases are few and rare, and each is listed because writers often get it wrong.
        for token in at[text.rng.random(len(at)) < 0.15].tolist():
            yield text.respelt(token, word(typed), len(meant))


COLLOCATION = EditKind(
    "collocation",
    "improbable-phrase",
    _collocations,
    _plant_miscollocations,
    'The usual word here is "{fix}", not {typed}',
    suits_terse_text=False,
)
KINDS = (
    COLLOCATION,
    EditKind(
        "set-phrase",
        "confused-word",
        _set_phrases,
        _plant_mishearings,
        'The set phrase has "{fix}", not {typed}',
        lambda site: site.in_its_capitals([site.draft.word(word) for word in site.words]),
    ),
)
