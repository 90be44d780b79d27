"""The wrong form of a word, or the wrong article or preposition."""

from collections.abc import Callable, Iterator

import numpy as np

from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Confusions, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.model.grammar import Grammar
from ngram_lsp.model.spelling.candidate_table import CandidateTable


def _substitution(
    name: str, table_of: Callable[[Grammar], CandidateTable], per_1000_words: float, reason: str
) -> EditKind:
    def propose(text: Passages) -> Iterator[Edits]:
        if grammar := text.models.grammar:
            at = np.flatnonzero(text.is_ordinary)
            yield Edits.from_table(table_of(grammar), text.ids[at], at)

    def plant(text: CleanText) -> Iterator[Mistake]:
        if grammar := text.models.grammar:
            confusions = Confusions.of(table_of(grammar))
            yield from text.confused(per_1000_words, confusions, text.is_ordinary)

    return EditKind(name, "grammar", propose, plant, reason, least_odds=-2.0)


KINDS = (
    _substitution(
        "inflect",
        lambda grammar: grammar.inflections,
        per_1000_words=1.5,
        reason='The form that fits here is "{fix}", not "{typed}"',
    ),
    _substitution(
        "function-word",
        lambda grammar: grammar.function_words,
        per_1000_words=0.7,
        reason='The word that fits here is "{fix}", not "{typed}"',
    ),
)
