"""How much typing a set of models saves on a text."""

import numpy as np

from ngram_lsp.text.tokens import fold, is_word
from ngram_lsp.writing.caret import History
from ngram_lsp.writing.completion import Choices
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.models import Models
from ngram_lsp.writing.preferences import Preferences

_MENU = 5
_CONTEXT = 1000  # tokens before each sampled word, as in a document of a few pages


def keys_saved(models: Models, paragraphs: list[str], sample: int = 250) -> float:
    """The percentage of keystrokes that a menu of five saves, on evenly spaced words.

    Accepting a word costs one key, and the space after it is typed.
    """
    draft = Draft(models, paragraphs)
    used = np.flatnonzero(draft.counts)
    words = [word for word in used.tolist() if is_word(draft.word(word))]
    tokens = np.flatnonzero(np.isin(draft.ids, words))
    saved = unaided = 0
    for token in tokens[:: len(tokens) // sample + 1].tolist():
        before, written = slice(max(token - _CONTEXT, 0), token), draft.written(token)
        choices = Choices(draft, History(draft.ids[before], draft.shapes[before]), Preferences())
        saved += len(written) - keys_needed(choices, written)
        unaided += len(written) + 1
    return 100 * saved / unaided if unaided else 0.0


def keys_needed(choices: Choices, word: str) -> int:
    for typed in range(len(word) - 1):
        if any(fold(offer.word) == fold(word) for offer in choices.best(word[:typed], _MENU)):
            return typed + 1
    return len(word)
