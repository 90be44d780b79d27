"""How much typing a set of models saves on a text."""

from functools import cache

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.completion.prefixes import Prefixes
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.predictor import Predictor

_MENU = 5
_RUNS, _RUN = 10, 120  # the sample: runs of tokens, spread over the text
_RIVALS = (16, 10, 8, 6)  # for a prefix of one letter, of two...
_OWN_SHARE = 0.3  # the text's weight in how common a rival is


def keys_saved(models: Models, paragraphs: list[str]) -> float:
    """An estimate of the percentage of keystrokes that a menu of five saves.

    Accepting a word costs one key, and the space after it is typed. To be quick, a word is ranked
    only against the likeliest next words and the commonest ones that begin as it does.
    """
    draft, predictor = Draft(models, paragraphs), Predictor(models)
    prefixes, everything = Prefixes(draft), np.arange(draft.size)
    user = predictor.user_texts.suiting(draft.ids)
    rates = (predictor.rates.of_word + user.of_word).take(everything, mode="clip")
    rates += _OWN_SHARE * np.bincount(draft.ids, minlength=draft.size) / max(len(draft.ids), 1)
    is_word = predictor.rates.is_word.take(everything, mode="clip")

    @cache
    def commonest(prefix: str, count: int) -> Ints:
        words = prefixes.starting_with(prefix)
        if len(words) > count:
            return words[rates[words].argpartition(-count)[-count:]]
        return np.resize(words, count)

    def rivals_of(word: str) -> Ints:
        return np.concatenate([commonest(word[:n], count) for n, count in enumerate(_RIVALS, 1)])

    saved = unaided = 0
    for first in range(1, len(draft.ids), max(len(draft.ids) // _RUNS, _RUN)):
        tokens = draft.ids[first : first + _RUN]
        block = slice(first, first + len(tokens))
        prediction = predictor.predict(History.of(draft), draft.size, block)
        rivals = [rivals_of(draft.word(token) if is_word[token] else "") for token in tokens]
        asked = np.column_stack([tokens, prediction.shortlist, rivals])
        chances = prediction.probabilities(asked) * is_word[asked]
        for words, of_words in zip(asked[is_word[tokens]], chances[is_word[tokens]], strict=True):
            saved += _keys_saved_on(draft, words, of_words)
            unaided += len(draft.word(words[0])) + 1
    return 100 * saved / unaided if unaided else 0.0


def _keys_saved_on(draft: Draft, words: Ints, probabilities: Floats) -> int:
    """On the first of some words."""
    word = draft.word(words[0])
    ahead = [draft.word(rival) for rival in set(words[probabilities > probabilities[0]].tolist())]
    for typed in range(len(word) - 1 if probabilities[0] else 0):
        ahead = [rival for rival in ahead if rival.startswith(word[:typed])]
        if len(ahead) < _MENU:
            return len(word) - typed - 1
    return 0
