"""Which words may be suggested, and in which spelling."""

from collections import defaultdict
from functools import cached_property, lru_cache

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.text.tokens import fold, is_word
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.lexicon import DIALECTS, LISTED, OFFENSIVE, TYPO, WORD
from ngram_lsp.writing.models import Models
from ngram_lsp.writing.preferences import Preferences

_ESTABLISHED = 25  # uses in the base text that make a word of one that no dictionary lists
_COMMON_WORDS = 30_000
_LONG_WORD = 7


class _Standing:
    def __init__(self, models: Models) -> None:
        self._models = models
        lexicon = models.lexicon
        extra = np.fromiter(map(is_word, models.extra_words), bool, len(models.extra_words))
        self.is_word: Bools = np.concatenate([lexicon.has(WORD), extra])
        self.typos = np.flatnonzero(lexicon.has(TYPO))
        self.offensive = np.flatnonzero(lexicon.has(OFFENSIVE))
        self.is_near_a_word = lru_cache(maxsize=4096)(self._is_near_a_word)

    @cached_property
    def _common_by_length(self) -> dict[int, list[str]]:
        lexicon, words = self._models.lexicon, self._models.base.vocabulary.words
        listed = np.flatnonzero(lexicon.has(LISTED) & (lexicon.counts > 1))
        floor = np.sort(lexicon.counts[listed])[-_COMMON_WORDS:].min(initial=2**31)
        by_length = defaultdict(list)
        for word in listed[lexicon.counts[listed] >= floor].tolist():
            by_length[len(words[word])].append(words[word])
        return by_length

    def _is_near_a_word(self, key: str) -> bool:
        from rapidfuzz import distance, process

        edits = 1 if len(key) <= _LONG_WORD else 2
        return any(
            process.extractOne(
                key,
                self._common_by_length[length],
                scorer=distance.OSA.distance,
                score_cutoff=edits,
            )
            for length in range(len(key) - 1, len(key) + 2)
        )


class Offerable:
    """For a writer who has written the tokens `ids` of a draft."""

    def __init__(self, draft: Draft, ids: Ints, preferences: Preferences) -> None:
        self._draft, self._preferences = draft, preferences
        self._standing = standing = draft.models.part(_Standing)
        self._uses = np.zeros(draft.size, np.int32)
        np.add.at(self._uses, ids, np.int32(1))
        self._accepted, blocked = (
            _ids_of(draft, preferences.accepted),
            _ids_of(draft, preferences.blocked),
        )
        new = np.fromiter(map(is_word, draft.new_words), bool, len(draft.new_words))
        self.is_word = np.concatenate([standing.is_word, new])
        self._allowed = self.is_word.copy()
        self._allowed[standing.typos] = False
        self._allowed[self._accepted] = self.is_word[self._accepted]
        self._allowed[standing.offensive[self._all_uses(standing.offensive) == 0]] = False
        self._allowed[blocked] = False

    def restrict(self, probabilities: Floats) -> Floats:
        """Zero for what is never offered. Another dialect's spelling counts for the writer's."""
        offered: Floats = probabilities * self._allowed
        wrong, right = self._respellings()
        np.add.at(offered, right, offered[wrong] * self._allowed[right])
        offered[wrong] = 0
        return offered

    def is_slip(self, word: int, form: str) -> bool:
        """Whether a word looks like a misspelling that the writer has not made a habit of."""
        models = self._draft.models
        if word < models.base_size and (
            models.lexicon.flags[word] & LISTED or models.lexicon.counts[word] >= _ESTABLISHED
        ):
            return False
        uses = self._uses[word] + (models.extra_counts[word] if word < models.size else 0)
        is_short_name = not form.islower() and len(form) <= _LONG_WORD
        if uses > 1 or is_short_name or word in self._accepted:
            return False
        return self._standing.is_near_a_word(self._draft.word(word))

    def _all_uses(self, words: Ints) -> Ints:
        uses: Ints = self._uses[words] + self._draft.models.extra_counts[words]
        return uses

    def _respellings(self) -> tuple[Ints, Ints]:
        models, dialect = self._draft.models, self._preferences.dialect
        if dialect != "any":
            wrong, right = models.lexicon.respellings(dialect)
            kept = ~np.isin(wrong, self._accepted)
            return wrong[kept], right[kept]
        # The dialects that the draft breaks least, or failing that the extras.
        tables = [models.lexicon.respellings(each) for each in DIALECTS]
        breaches = [
            (np.count_nonzero(self._uses[wrong]), np.count_nonzero(models.extra_counts[wrong]))
            for wrong, _ in tables
        ]
        likeliest = [t for t, n in zip(tables, breaches, strict=True) if n == min(breaches)]
        wrong, right = likeliest[0]
        kept = self._uses[wrong] == 0
        for others, _ in likeliest[1:]:
            kept &= np.isin(wrong, others, kind="table")
        return wrong[kept], right[kept]


def _ids_of(draft: Draft, words: frozenset[str]) -> Ints:
    known, others = _look_up(draft.models, words)
    new = [i for i, word in enumerate(draft.new_words, draft.models.size) if word in others]
    return np.array(known + new, np.intp)


@lru_cache(maxsize=2)
def _look_up(models: Models, words: frozenset[str]) -> tuple[list[int], frozenset[str]]:
    keys = frozenset(map(fold, words))
    return [models.id(key) for key in keys], keys
