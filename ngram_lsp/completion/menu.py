"""The menu of next words."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.completion.caret import History, caret_at
from ngram_lsp.completion.casing import Casing
from ngram_lsp.completion.offerable import Offerable
from ngram_lsp.completion.prefixes import Prefixes
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.mixture import Prediction, predict_next
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.tokens import fold, is_word

_SHORTEST_MISTYPED = 3
_LIKELY = 2e-5
_OUTSTANDING = 0.37
_SPARE = 20  # words looked at beyond those asked for, as some will turn out to be slips


class Suggestion(NamedTuple):
    word: str
    probability: float


class Menu(NamedTuple):
    typed: str  # the half-typed word, which a suggestion replaces
    suggestions: list[Suggestion]


def complete(draft: Draft, cursor: Cursor, preferences: Preferences, limit: int = 10) -> Menu:
    caret = caret_at(draft, cursor)
    if caret is None:
        return Menu("", [])
    return Menu(
        caret.typed, choices_after(draft, caret.history, preferences).best(caret.typed, limit)
    )


class Choices:
    """The words that could follow a history. They hold for every letter of the word."""

    def __init__(
        self, draft: Draft, history: History, preferences: Preferences, prediction: Prediction
    ) -> None:
        self._draft, self._history, self._preferences = draft, history, preferences
        self._new_words = draft.new_words
        self.prediction = prediction
        self._sequels: dict[tuple[str, ...], Suggestion | None] = {}
        self._casing = Casing(draft, history)
        self._offerable = Offerable(draft, self.prediction.evidence.rates.uses, preferences)
        self._offered = self._offerable.restrict(self.prediction.distribution)

    def hold_for(self, draft: Draft, history: History, preferences: Preferences) -> bool:
        return (
            # A draft that renumbers its own words makes a new list of them.
            draft.new_words is self._new_words
            and preferences == self._preferences
            and all(map(np.array_equal, history, self._history))
        )

    def best(self, typed: str, limit: int) -> list[Suggestion]:
        found: list[Suggestion] = []
        for words in self._searches(fold(typed)):
            found = list(islice(self._ranked(words, typed, limit), limit))
            if len(found) >= (1 if typed else limit):
                break
        return found

    def sequel(self, words: tuple[str, ...]) -> Suggestion | None:
        """The word to come after these further ones, if one stands out."""
        if words not in self._sequels:
            draft, history = self._draft, self._history
            for word in words:
                history = history.then(draft.id(fold(word)), word)
            prediction = predict_next(draft.models, history.ids, draft.size)
            best = []
            if prediction.of_shortlist.max() >= _OUTSTANDING:
                best = Choices(draft, history, self._preferences, prediction).best("", 1)
            self._sequels[words] = best[0] if best else None
        return self._sequels[words]

    def mass(self, typed: str) -> float:
        """The probability of all that the writer could be typing, the unknown included."""
        everything = self.prediction.distribution
        # Each letter typed rules out most unknown words, as it does most known ones.
        unknown = everything[UNKNOWN_ID] * 0.2 ** min(len(typed), 5)
        if not typed:
            return float(everything.sum() - everything[self._offerable.non_words].sum() + unknown)
        words = self._prefixes.starting_with(fold(typed))
        words = words[words < len(self._offered)]
        return float(self._offered[words] @ self._casing.plausibility(words, typed) + unknown)

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self._draft)

    def _searches(self, key: str) -> Iterator[Ints]:
        """Ever wider sets of words to choose from."""
        if not key:
            yield np.flatnonzero(self._offered > _LIKELY)
        yield self._prefixes.starting_with(key)
        if len(key) >= _SHORTEST_MISTYPED and not key.endswith("'"):
            yield self._prefixes.nearly_starting_with(key)

    def _ranked(self, words: Ints, typed: str, limit: int) -> Iterator[Suggestion]:
        words = words[words < len(self._offered)]
        probabilities = self._offered[words] * self._casing.plausibility(words, typed)
        best = _largest(probabilities, limit + _SPARE)
        for word, probability in zip(
            words[best].tolist(), probabilities[best].tolist(), strict=True
        ):
            if not probability:
                return
            form = self._casing.form(word, typed)
            if is_word(form) and not self._offerable.is_slip(word, form):
                yield Suggestion(form, probability)


def _largest(values: Floats, count: int) -> Ints:
    places = np.arange(len(values))
    if len(values) > count:
        places = np.sort(values.argpartition(-count)[-count:])
    return places[np.argsort(-values[places], kind="stable")]


def _latest(models: Models) -> list[Choices]:
    return []


def choices_after(draft: Draft, history: History, preferences: Preferences) -> Choices:
    """Predicts once a word, and not once a letter."""
    latest = draft.models.part(_latest)
    if not (latest and latest[0].hold_for(draft, history, preferences)):
        latest.clear()
        prediction = predict_next(draft.models, history.ids, draft.size)
        latest.append(Choices(draft, history, preferences, prediction))
    return latest[0]
