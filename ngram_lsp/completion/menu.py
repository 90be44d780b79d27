"""The menu of next words."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.completion.caret import Caret
from ngram_lsp.completion.casing import Casing, capital_shares
from ngram_lsp.completion.offerable import Offerable, Standing
from ngram_lsp.completion.prefixes import Prefixes
from ngram_lsp.completion.secrecy import Secrecy
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import shape_of
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.preferences import Preferences
from ngram_lsp.terms import terms_of
from ngram_lsp.text.credentials import ends_in_secret
from ngram_lsp.text.tokens import fold, is_word

_SHORTEST_MISTYPED = 3
_LIKELY = 2e-5  # the probability of the words that are looked at first
_LOOK_BACK = 300  # characters in which to look for a term or the cue of a secret
# Words looked at beyond those asked for, as some will turn out to be slips, or to end otherwise.
_SPARE, _SPARE_INSIDE_A_WORD = 20, 90
_KEPT_BY_A_LETTER, _TELLING_LETTERS = 0.2, 5  # each rules out most unknown words

# A second opinion, which moves probability among the words that could come next.
Reweighting = Callable[[Draft, Floats], Floats]


class Suggestion(NamedTuple):
    word: str
    probability: float


class Menu(NamedTuple):
    typed: str  # the half-typed word, which a suggestion replaces
    suggestions: list[Suggestion]


class Suggester:
    """Makes `Choices`, and holds what they all share."""

    def __init__(self, predictor: Predictor) -> None:
        self.predictor = predictor
        self.capital_shares = capital_shares(predictor.models)
        self.standing = Standing(predictor.models)
        self._latest: Choices | None = None

    def at(
        self, caret: Caret, preferences: Preferences, reweighting: Reweighting | None
    ) -> "Choices":
        """Predicts once a word, and not once a letter."""
        draft, history = caret.draft, caret.history
        if not (self._latest and self._latest.hold_for(draft, history, preferences, reweighting)):
            self._latest = Choices(self, draft, history, caret.before, preferences, reweighting)
        return self._latest


class Choices:
    """The words that could follow a history. They hold for every letter of the word."""

    def __init__(
        self,
        suggester: Suggester,
        draft: Draft,
        history: History,
        before: str,  # the text of the history's last paragraph
        preferences: Preferences,
        reweighting: Reweighting | None = None,
    ) -> None:
        self._reweighting = reweighting
        self._suggester, self._draft, self._preferences = suggester, draft, preferences
        self.history, self._before = history, before[-_LOOK_BACK:]
        self._secrecy, self._awaits_secret = Secrecy(draft), ends_in_secret(self._before + "x")
        self._numbering = draft.numbering
        self._sequels: dict[str, Choices] = {}
        self.prediction = suggester.predictor.next(history, draft.size)
        uses = self.prediction.context.cache.uses
        self._offerable = Offerable(draft, uses, preferences, suggester.standing)

    @cached_property
    def offered(self) -> Floats:
        """The probability of every word, or zero if it must not be offered."""
        ruled_out = terms_of(self._preferences.terms).ruled_out_after(self._before)
        probabilities = self.prediction.distribution
        if self._reweighting:
            probabilities = self._reweighting(self._draft, probabilities)
        return self._offerable.restrict(probabilities, ruled_out)

    def hold_for(
        self,
        draft: Draft,
        history: History,
        preferences: Preferences,
        reweighting: Reweighting | None,
    ) -> bool:
        return (
            draft.numbering is self._numbering
            and preferences == self._preferences
            and reweighting is self._reweighting
            and (history is self.history or all(map(np.array_equal, history, self.history)))
        )

    def best(self, typed: str, limit: int, ending: str = "") -> list[Suggestion]:
        found: list[Suggestion] = []
        limit = min(limit, self.prediction.context.size)
        looked_at = limit + (_SPARE_INSIDE_A_WORD if ending else _SPARE)
        for words in self._searches(fold(typed)):
            ranked = self._ranked(words, typed, looked_at)
            found = list(islice(self._written(ranked, typed, ending), limit))
            if len(found) >= (1 if typed else limit) or (ending and ranked):
                break
        return found

    def outstanding(self, least: float) -> Suggestion | None:
        """The likeliest word, if it has this probability."""
        best = self.best("", 1) if self.prediction.of_shortlist.max() >= least else []
        return best[0] if best and best[0].probability >= least else None

    def form(self, word: int, typed: str) -> str | None:
        """How the writer would write a word here. None if it looks like a slip or a secret."""
        form = self._casing.form(word, typed)
        if not is_word(form) or self._offerable.is_slip(word, form):
            return None
        if self._secrecy.forbids(word, form, int(self.prediction.context.cache.uses(word))):
            return None
        return None if self._awaits_secret and ends_in_secret(self._before + form) else form

    def then(self, word: str) -> "Choices":
        """The choices after one more word."""
        if word not in self._sequels:
            history = self.history.then([self._draft.id(fold(word))], shape_of(word))
            self._sequels[word] = Choices(
                self._suggester, self._draft, history, f"{self._before}{word} ", self._preferences
            )
        return self._sequels[word]

    def mass(self, typed: str) -> float:
        """The probability of all that the writer could be typing, the unknown included."""
        if not typed:
            (listed,), (probabilities,) = self.prediction.shortlist, self.prediction.of_shortlist
            is_word = self.prediction.context.rates.is_word.take(listed, mode="clip")
            return 1 - float(probabilities[~is_word & (listed != UNKNOWN_ID)].sum())
        unknown = self.prediction.distribution[UNKNOWN_ID]
        unknown *= _KEPT_BY_A_LETTER ** min(len(typed), _TELLING_LETTERS)
        words = self._prefixes.starting_with(fold(typed))
        words = words[words < len(self.offered)]
        return float(self.offered[words] @ self._casing.plausibility(words, typed) + unknown)

    @cached_property
    def _casing(self) -> Casing:
        return Casing(self._draft, self.history, self._suggester.capital_shares)

    @cached_property
    def _prefixes(self) -> Prefixes:
        return Prefixes(self._draft)

    def _searches(self, key: str) -> Iterator[Ints]:
        """Ever wider sets of words to choose from."""
        if not key:
            yield np.flatnonzero(self.offered > _LIKELY)
        yield self._prefixes.starting_with(key)
        if len(key) >= _SHORTEST_MISTYPED and not key.endswith("'"):
            yield self._prefixes.nearly_starting_with(key)

    def _ranked(self, words: Ints, typed: str, count: int) -> dict[int, float]:
        """The likeliest of those that may be offered, in order, with their probabilities."""
        words = words[words < len(self.offered)]
        probabilities = self.offered[words] * self._casing.plausibility(words, typed)
        best = _largest(probabilities, count)
        best = best[probabilities[best] > 0]
        return dict(zip(words[best].tolist(), probabilities[best].tolist(), strict=True))

    def _written(self, ranked: dict[int, float], typed: str, ending: str) -> Iterator[Suggestion]:
        folded_ending = fold(ending)
        for word, probability in ranked.items():
            may_fit = self._draft.word(word).endswith(folded_ending)  # far quicker than its form
            if may_fit and (form := self.form(word, typed)) and form.endswith(ending):
                yield Suggestion(form, probability)


def _largest(values: Floats, count: int) -> Ints:
    places = np.arange(len(values))
    if len(values) > count:
        places = np.sort(values.argpartition(-count)[-count:])
    return places[np.argsort(-values[places], kind="stable")]
