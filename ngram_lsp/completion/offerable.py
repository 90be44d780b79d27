"""Which words may be suggested, and in which spelling."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from ngram_lsp.arrays import Floats, Ints, among
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import DIALECTS, LISTED, OFFENSIVE, TYPO, WORD
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Dialect, Preferences
from ngram_lsp.text.tokens import fold, is_word

_ESTABLISHED = 25  # uses in the base text that make a word of one that no dictionary lists
_COMMON_RATE = 5e-7  # of a word that a rare one may be a slip for
_LONG_WORD = 7


class Standing:
    """What the models say of words that may be unfit to offer."""

    def __init__(self, models: Models) -> None:
        self._models = models
        lexicon = models.lexicon
        is_user_word = np.fromiter(map(is_word, models.user_words), bool)
        self.non_words = np.flatnonzero(~np.concatenate([lexicon.has(WORD), is_user_word]))
        self.typos = np.flatnonzero(lexicon.has(TYPO))
        self.offensive = np.flatnonzero(lexicon.has(OFFENSIVE))
        self.user_breaches = {
            dialect: np.count_nonzero(models.user_counts[lexicon.respellings(dialect)[0]])
            for dialect in DIALECTS
        }
        self.common_respellings = cache(self._common_respellings)
        self.is_near_a_word = lru_cache(maxsize=4096)(self._is_near_a_word)
        self._listed = lru_cache(maxsize=8)(self._look_up)

    def ids_of(self, draft: Draft, words: frozenset[str]) -> Ints:
        if not words:
            return np.zeros(0, np.intp)
        known, keys = self._listed(words)
        new = [i for i, word in enumerate(draft.new_words, draft.models.size) if word in keys]
        return np.array(known + new, np.intp)

    def _look_up(self, words: frozenset[str]) -> tuple[list[int], frozenset[str]]:
        keys = frozenset(map(fold, words))
        return [self._models.id(key) for key in keys], keys

    def _common_respellings(self, dialects: tuple[Dialect, ...]) -> tuple[Ints, Ints]:
        wrong, right = self._models.lexicon.respellings(dialects[0])
        for dialect in dialects[1:]:
            kept = among(wrong, self._models.lexicon.respellings(dialect)[0])
            wrong, right = wrong[kept], right[kept]
        return wrong, right

    def _is_near_a_word(self, key: str) -> bool:
        lexicon = self._models.lexicon
        near = self._models.speller.common.within(key, 1 if len(key) <= _LONG_WORD else 2)
        return any(
            lexicon.flags[word] & LISTED and lexicon.counts[word] >= _COMMON_RATE * lexicon.total
            for word in near
        )


class Offerable:
    def __init__(
        self,
        draft: Draft,
        uses: Callable[[Ints], Ints],
        preferences: Preferences,
        standing: Standing,
    ) -> None:
        """`uses` tells how often the draft has each word, leaving out the one being typed."""
        self._draft, self._uses, self._preferences = draft, uses, preferences
        self._standing = standing
        self._accepted = standing.ids_of(draft, preferences.accepted)

    def restrict(self, probabilities: Floats, ruled_out: frozenset[str]) -> Floats:
        """Zero for what is never offered. Another dialect's spelling counts for the writer's."""
        offered, offensive = probabilities.copy(), self._standing.offensive
        offered[self._standing.typos] = 0
        offered[self._accepted] = probabilities[self._accepted]
        wrong, right = self._respellings()
        np.add.at(offered, right, offered[wrong])
        offered[wrong] = 0
        unused = self._uses(offensive) + self._draft.models.user_counts[offensive] == 0
        offered[offensive[unused]] = 0
        offered[self._standing.non_words] = 0
        for unwanted in self._preferences.blocked, ruled_out:
            offered[self._standing.ids_of(self._draft, unwanted)] = 0
        return offered

    def is_slip(self, word: int, form: str) -> bool:
        """Whether a word looks like a misspelling that the writer has not made a habit of."""
        models = self._draft.models
        if word < models.base_size and (
            models.lexicon.flags[word] & LISTED or models.lexicon.counts[word] >= _ESTABLISHED
        ):
            return False
        uses = self._uses(np.array([word]))[0]
        uses += models.user_counts[word] if word < models.size else 0
        is_short_name = not form.islower() and len(form) <= _LONG_WORD
        if uses > 1 or is_short_name or word in self._accepted:
            return False
        return self._standing.is_near_a_word(self._draft.word(word))

    def _respellings(self) -> tuple[Ints, Ints]:
        models, dialect = self._draft.models, self._preferences.dialect
        if dialect != "any":
            wrong, right = models.lexicon.respellings(dialect)
            kept = ~among(wrong, self._accepted)
            return wrong[kept], right[kept]
        # The dialects that the draft breaks least, or failing that the user models.
        breaches = {
            each: (np.count_nonzero(self._uses(models.lexicon.respellings(each)[0]) > 0), in_extras)
            for each, in_extras in self._standing.user_breaches.items()
        }
        likeliest = tuple(each for each in DIALECTS if breaches[each] == min(breaches.values()))
        wrong, right = self._standing.common_respellings(likeliest)
        unused = self._uses(wrong) == 0
        return wrong[unused], right[unused]
