"""Ghost text: the next few words, when they are probably right in full."""

from typing import NamedTuple

from ngram_lsp.completion.caret import Caret
from ngram_lsp.completion.menu import Choices, Suggestion

MOST_WORDS = 8

_LEAST_PROBABILITY = 0.5  # of the whole text
_LEAST_FURTHER = 0.8  # of each word after the first, which stakes those before it too
_FEWEST_LETTERS = 2  # accepting costs a key


class Ghost(NamedTuple):
    typed: str
    text: str  # replaces `typed`


def continuation(
    choices: Choices, caret: Caret, selected: str | None, insist: bool
) -> Ghost | None:
    given = selected or caret.typed
    word, probability = Suggestion(selected, 1.0) if selected else _likeliest(choices, caret.typed)
    # Ghost text can only add; mending a capital or a slip is left to the menu.
    if probability < _LEAST_PROBABILITY or not word.startswith(given):
        return None
    words, written = [word], caret.after.split(maxsplit=1)[:1]
    while len(words) < MOST_WORDS:
        choices, is_first = choices.then(words[-1]), words == [given]
        least = max(_LEAST_PROBABILITY / probability, 0 if is_first else _LEAST_FURTHER)
        if not (sequel := choices.outstanding(0 if insist and is_first else least)):
            break
        words.append(sequel.word)
        probability *= sequel.probability
    if written and written[0] in words:
        del words[words.index(written[0]) :]
    text = " ".join(words)
    return Ghost(caret.typed, text) if len(text) - len(given) >= _FEWEST_LETTERS else None


def _likeliest(choices: Choices, typed: str) -> Suggestion:
    """With its probability given that a word that begins so is being typed."""
    ((word, probability),) = choices.best(typed, 1) or [Suggestion("", 0.0)]
    return Suggestion(word, probability and probability / choices.mass(typed))
