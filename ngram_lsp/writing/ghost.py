"""Ghost text: the next few words, when they are probably right in full."""

from typing import NamedTuple

from ngram_lsp.text.block import Cursor
from ngram_lsp.text.tokens import fold, is_word
from ngram_lsp.writing.caret import History, caret_at
from ngram_lsp.writing.completion import Choices, choices_after
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.preferences import Preferences

MOST_WORDS = 8

_SHOW_FROM = 0.5  # the probability of the first word
_EXTEND_FROM = 0.36  # of the whole text; a phrase saves more keys, so it is worth more risk


class Ghost(NamedTuple):
    typed: str
    text: str  # replaces `typed`


def continuation(
    draft: Draft, cursor: Cursor, preferences: Preferences, selected: str | None = None
) -> Ghost | None:
    """`selected` is the item that the editor's menu has highlighted; the text then extends it."""
    caret = caret_at(draft, cursor)
    if caret is None or caret.after[:1].isalnum():
        return None
    if selected is None:
        choices = choices_after(draft, caret.history, preferences)
        best = choices.best(caret.typed, 1)
        if not best or not fold(best[0].word).startswith(fold(caret.typed)):
            return None
        # Editors show only text that begins with exactly what was typed.
        first = caret.typed + best[0].word[len(caret.typed) :]
        probability = best[0].probability / choices.mass(caret.typed)
        if probability < _SHOW_FROM:
            return None
    else:
        first, probability = selected, 1.0
    words = _extended(draft, caret.history, preferences, first, probability)
    written = caret.after.split(maxsplit=1)[:1]
    if written and written[0] in words:
        del words[words.index(written[0]) :]
    text = " ".join(words)
    return None if text in ("", caret.typed, selected) else Ghost(caret.typed, text)


def _extended(
    draft: Draft, history: History, preferences: Preferences, first: str, probability: float
) -> list[str]:
    words = [first]
    while len(words) < MOST_WORDS and is_word(words[-1]):
        history = history.then(draft.id(fold(words[-1])), words[-1])
        choices = Choices(draft, history, preferences)
        if probability * choices.prediction.of_shortlist.max() < _EXTEND_FROM:
            break
        best = choices.best("", 1)
        probability *= best[0].probability if best else 0
        if probability < _EXTEND_FROM:
            break
        words.append(best[0].word)
    return words
