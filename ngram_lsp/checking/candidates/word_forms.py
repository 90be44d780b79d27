"""The wrong form of a word, or the wrong article or preposition."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import after, before
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Confusions, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.markers import NUMBER
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.spelling.candidate_table import CandidateTable


def _substitutes(text: Passages, table: CandidateTable) -> Edits:
    # The n-grams read every number alike, and cannot tell "1 year" from "2 year".
    at = np.flatnonzero(text.is_ordinary & ~before(text.is_token(NUMBER)))
    return Edits.from_table(table, text.ids[at], at)


def _inflections(text: Passages) -> Iterator[Edits]:
    if grammar := text.models.grammar:
        yield _substitutes(text, grammar.inflections)


def _plant_inflections(text: CleanText) -> Iterator[Mistake]:
    if grammar := text.models.grammar:
        yield from text.confused(1.5, Confusions.of(grammar.inflections), text.is_ordinary)


def _function_words(text: Passages) -> Iterator[Edits]:
    if grammar := text.models.grammar:
        yield _substitutes(text, grammar.function_words)


def _plant_function_words(text: CleanText) -> Iterator[Mistake]:
    """Writers err most where the last word dictates the choice, or the next hides its sound."""
    if grammar := text.models.grammar:
        dictated = 10 ** text.models.scorers.words.after(before(text.ids), text.ids)
        hides_sound = after(text.is_token(NUMBER) | (text.shapes == Shape.UPPER))
        weights = (0.2 + 3 * dictated * before(text.is_word) + 1.5 * hides_sound) * text.is_ordinary
        yield from text.confused(0.8, Confusions.of(grammar.function_words), weights)


KINDS = (
    EditKind(
        "inflect",
        "grammar",
        _inflections,
        _plant_inflections,
        'The form that fits here is "{fix}", not {typed}',
        least_odds=-1.9,
        suits_terse_text=False,
    ),
    EditKind(
        "function-word",
        "grammar",
        _function_words,
        _plant_function_words,
        'The word that fits here is "{fix}", not {typed}',
        least_odds=-2.4,
        suits_terse_text=False,
    ),
)
