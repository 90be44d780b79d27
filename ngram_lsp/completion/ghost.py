"""Ghost text: the next few words, when they are probably right in full."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ngram_lsp.completion.caret import caret_at
from ngram_lsp.completion.menu import Choices, Suggestion, choices_after
from ngram_lsp.model.draft import Draft
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.tokens import is_word

MOST_WORDS = 8

# A text's merit is the probability that all of it is right, plus this for each further word.
_WORD_WORTH = 0.31
_LEAST_MERIT = 0.517
_LEAST_PROBABILITY = 0.22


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
    choices = choices_after(draft, caret.history, preferences)
    if selected is None:
        best = choices.best(caret.typed, 1)
        # Ghost text can only add; mending a capital or a slip is left to the menu.
        if not best or not best[0].word.startswith(caret.typed):
            return None
        first = Suggestion(best[0].word, best[0].probability / choices.mass(caret.typed))
    else:
        first = Suggestion(selected, 1.0)
    steps = list(islice(_likeliest_run(choices, first), MOST_WORDS))
    if not steps or steps[-1].probability + _WORD_WORTH * (len(steps) - 1) < _LEAST_MERIT:
        return None
    words = [step.word for step in steps]
    written = caret.after.split(maxsplit=1)[:1]
    if written and written[0] in words:
        del words[words.index(written[0]) :]
    text = " ".join(words)
    return None if text in ("", caret.typed, selected) else Ghost(caret.typed, text)


def _likeliest_run(choices: Choices, first: Suggestion) -> Iterator[Suggestion]:
    """Words for as long as each adds merit, with the probability of all those so far."""
    words: tuple[str, ...] = ()
    (word, probability), needed = first, _LEAST_PROBABILITY
    while probability >= needed and is_word(word):
        yield Suggestion(word, probability)
        words, needed = (*words, word), max(probability - _WORD_WORTH, _LEAST_PROBABILITY)
        sequel = choices.sequel(words)
        if sequel is None:
            return
        word, probability = sequel.word, probability * sequel.probability
