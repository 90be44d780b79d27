"""The wrong form of a word, or the wrong article or preposition."""

from collections.abc import Callable, Iterator

import numpy as np

from ngram_lsp.arrays import before
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Confusions, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.markers import NUMBER
from ngram_lsp.model.grammar import Grammar
from ngram_lsp.model.spelling.candidate_table import CandidateTable


def _substitution(
    name: str,
    table_of: Callable[[Grammar], CandidateTable],
    per_1000_words: float,
    least_odds: float,
    reason: str,
) -> EditKind:
    def propose(text: Passages) -> Iterator[Edits]:
        if grammar := text.models.grammar:
            # The n-grams read every number alike, and cannot tell "1 year" from "2 year".
            at = np.flatnonzero(text.is_ordinary & ~(before(text.is_token(NUMBER))))
            yield Edits.from_table(table_of(grammar), text.ids[at], at)

    def plant(text: CleanText) -> Iterator[Mistake]:
        if grammar := text.models.grammar:
            confusions = Confusions.of(table_of(grammar))
            yield from text.confused(per_1000_words, confusions, text.is_ordinary)

    return EditKind(
        name, "grammar", propose, plant, reason, least_odds=least_odds, suits_terse_text=False
    )


KINDS = (
    _substitution(
        "inflect",
        lambda grammar: grammar.inflections,
        per_1000_words=1.5,
        least_odds=-1.9,
        reason='The form that fits here is "{fix}", not "{typed}"',
    ),
    _substitution(
        "function-word",
        lambda grammar: grammar.function_words,
        per_1000_words=0.7,
        least_odds=-2.8,
        reason='The word that fits here is "{fix}", not "{typed}"',
    ),
)
