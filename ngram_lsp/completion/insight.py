"""What the mixture makes of a word that is already written."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.completion.menu import Choices, Suggestion
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import TYPO
from ngram_lsp.text.tokens import fold, is_word

_ALTERNATIVES = 5


class Insight(NamedTuple):
    start: int
    end: int
    word: str
    probability: float  # for a word that is new, that of any new word
    ngram: str  # the longest run of words ending in this one that a model or the draft has, if any
    alternatives: list[Suggestion]
    is_known: bool  # to a model, and not as a misspelling


def word_at(draft: Draft, paragraph: int, offset: int) -> int | None:
    """The token of the word at an offset into a paragraph."""
    first, stop = draft.bounds[paragraph : paragraph + 2]
    starts, ends = draft.starts[first:stop], draft.ends[first:stop]
    touching = first + np.flatnonzero((starts <= offset) & (offset <= ends))
    words = (token for token in touching[::-1].tolist() if is_word(draft.word(draft.ids[token])))
    return next(words, None)


def explain(draft: Draft, token: int, choices: Choices) -> Insight:
    """`choices` are those after the tokens before this one."""
    models, word, written = draft.models, int(draft.ids[token]), draft.written(token)
    (log10,), (order,) = choices.prediction.scores(draft.ids[token : token + 1])
    is_typo = word < models.base_size and models.lexicon.flags[word] & TYPO
    is_known = word < models.size and not is_typo
    sentence = np.flatnonzero(draft.ids[:token] == START_ID)[-1]
    first = max(token + 1 - int(order), sentence + 1)
    start, end = int(draft.starts[token]), int(draft.ends[token])
    text = draft.paragraphs[draft.paragraph_of(token)]
    ngram = text[draft.starts[first] : end] if is_known and first < token else ""
    best = choices.best("", _ALTERNATIVES + 1)
    others = [other for other in best if fold(other.word) != fold(written)][:_ALTERNATIVES]
    return Insight(start, end, written, 10 ** float(log10), ngram, others, is_known)
