"""What the mixture makes of text that is already written."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.completion.caret import History
from ngram_lsp.completion.menu import Choices, Suggestion
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.prediction.components import longest_match
from ngram_lsp.prediction.mixture import (
    Prediction,
    Weights,
    blocks,
    evidence_for,
    predict_next,
)
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.tokens import fold, is_word

_ALTERNATIVES = 5
_PARALLEL_FROM = 2000  # tokens


class Insight(NamedTuple):
    start: int
    end: int
    word: str
    probability: float  # for a word that is new, that of any new word
    ngram: str  # the longest run of words ending in this one that a model or the draft has
    alternatives: list[Suggestion]


def score(draft: Draft) -> Scores:
    """Each token of the draft, given the models and the tokens before it. `<s>` scores zero."""
    log10, order = np.zeros(len(draft.ids), np.float32), np.ones(len(draft.ids), np.int8)
    weights = draft.models.part(Weights.of)

    def judge(block: slice) -> tuple[slice, tuple[Floats, Ints]]:
        evidence = evidence_for(draft.models, draft.ids, draft.size, block)
        return block, _judged(Prediction(evidence, weights), draft.ids[block])

    run = in_parallel if len(draft.ids) > _PARALLEL_FROM else map
    for block, (probabilities, orders) in run(judge, blocks(len(draft.ids))):
        order[block] = orders
        log10[block] = np.log10(np.maximum(probabilities, 1e-30))
    log10[draft.ids == START_ID] = 0
    return Scores(log10, order)


def explain(draft: Draft, paragraph: int, offset: int, preferences: Preferences) -> Insight | None:
    """The word at an offset into a paragraph, as `score` sees it."""
    first, stop = draft.bounds[paragraph : paragraph + 2]
    starts, ends = draft.starts[first:stop], draft.ends[first:stop]
    touching = first + np.flatnonzero((starts <= offset) & (offset <= ends))
    tokens = [token for token in touching.tolist() if is_word(draft.word(draft.ids[token]))]
    if not tokens:
        return None
    token = tokens[-1]
    history = History(draft.ids[:token], draft.shapes[:token])
    prediction = predict_next(draft.models, history.ids, draft.size)
    choices = Choices(draft, history, preferences, prediction)
    (probability,), (order,) = _judged(prediction, draft.ids[token : token + 1])
    sentence = first + np.flatnonzero(draft.ids[first:token] == START_ID)[-1]
    start, end = int(draft.starts[token]), int(draft.ends[token])
    text = draft.paragraphs[paragraph]
    others = [
        suggestion
        for suggestion in choices.best("", _ALTERNATIVES + 1)
        if fold(suggestion.word) != fold(text[start:end])
    ]
    ngram = text[draft.starts[max(token + 1 - int(order), sentence)] : end]
    return Insight(start, end, text[start:end], float(probability), ngram, others[:_ALTERNATIVES])


def _judged(prediction: Prediction, words: Ints) -> tuple[Floats, Ints]:
    """The probability of one word at each position, and the order of the n-gram behind it."""
    asked = np.column_stack([words, np.full(len(words), UNKNOWN_ID)])
    components = prediction.evidence.probabilities(asked)
    own, unknown = prediction.probability(asked, components).T
    return np.where(own > 0, own, unknown), longest_match(components[:, 0])
