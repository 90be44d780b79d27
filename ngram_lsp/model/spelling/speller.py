"""What a typed word may have been meant to be, before its context is looked at."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from ngram_lsp.arrays import Array, Bools, Ints
from ngram_lsp.model.lexicon import LISTED, OFFENSIVE, TYPO, WORD, Lexicon
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import letters
from ngram_lsp.model.spelling.error_model import ErrorModel
from ngram_lsp.model.spelling.index import LetterIndex, look_up, sound_of

SECTION = "spelling"
NO_WORD = -1

# Bits of `Candidate.traits`, above two that hold the number of slips.
SLIPS = 3
SOUNDS_ALIKE, HOMOPHONE, APOSTROPHE, INFLECTION, WELL_KNOWN = 4, 8, 16, 32, 64
FAMILIAR = 128  # both words are so common that the fingers type either by habit

SPACE_LOG10 = -1.5  # of a space dropped or added, on the error model's scale
_ESTABLISHED = 25  # uses that make a word fit to suggest although no dictionary has it
_COMMON_RATE = 1e-7  # words this frequent are looked for further from what was typed
_SHORT_PART_RATES = {1: 2e-3, 2: 1e-4, 3: 2e-6}  # by length: how frequent half of a split must be
_FAMILIAR_RATE = 2e-4
_SHORTLIST = 16
_FLOORS = {WELL_KNOWN: -0.5, APOSTROPHE: -0.6, HOMOPHONE: -1.0, FAMILIAR: -2.2, SOUNDS_ALIKE: -3.4}
_FLOOR_BY_TRAITS = np.array(
    [max([-99, *(log10 for bit, log10 in _FLOORS.items() if bits & bit)]) for bits in range(256)],
    np.float32,
)
_FLOOR_BY_TRAITS[FAMILIAR | 2] = -3.0


class Candidate(NamedTuple):
    first: int
    second: int  # `NO_WORD` unless a space is missing
    log10: float  # of the slips that it takes
    traits: int


def channel_log10(log10: Array, traits: Array) -> Array:
    """A rough P(typed | meant) that allows for mistakes of the ear as well as of the hand."""
    floored: Array = np.maximum(log10, _FLOOR_BY_TRAITS.take(traits))
    return floored


def suggestible(lexicon: Lexicon) -> Bools:
    fit = lexicon.has(LISTED) | (lexicon.has(WORD) & (lexicon.counts >= _ESTABLISHED))
    return fit & ~lexicon.has(TYPO | OFFENSIVE)


def is_common(lexicon: Lexicon) -> Bools:
    return suggestible(lexicon) & (lexicon.counts >= max(_COMMON_RATE * lexicon.total, 1))


def letter_indexes(models: Models) -> dict[str, Array]:
    words, common = models.base.vocabulary.words, is_common(models.lexicon)
    rare = suggestible(models.lexicon) & ~common
    return LetterIndex.arrays(words, np.flatnonzero(common), "common") | LetterIndex.arrays(
        words, np.flatnonzero(rare), "rare"
    )


class Speller:
    def __init__(self, models: Models) -> None:
        self._words, self._lexicon = models.base.vocabulary.words, models.lexicon
        self.arrays: Mapping[str, Array] = models.base.section(SECTION) or letter_indexes(models)
        self.errors = ErrorModel.from_arrays(self.arrays)
        self.shapes = letters.WordShapes(models.base.section(letters.SECTION))
        self.log10_counts = np.log10(self._lexicon.counts + np.float32(0.5), dtype=np.float32)
        self.common = LetterIndex(self._words, self.arrays, "common")
        self._rare = LetterIndex(self._words, self.arrays, "rare")
        is_familiar = self._lexicon.counts > _FAMILIAR_RATE * self._lexicon.total
        familiar = np.flatnonzero(is_familiar & suggestible(self._lexicon))
        self._familiar = {self._words[word]: word for word in familiar.tolist()}
        self.alphabet = frozenset("".join(self._familiar))
        self.candidates = lru_cache(maxsize=5000)(self.search)

    @cached_property
    def used_words(self) -> dict[str, int]:
        """The words fit to suggest that the model's text used, with their ids."""
        ids = np.flatnonzero(suggestible(self._lexicon) & (self._lexicon.counts > 1)).tolist()
        return dict(zip([self._words[i] for i in ids], ids, strict=True))

    def search(self, typed: str, widely: bool, homophones: Iterable[int] = ()) -> list[Candidate]:
        """Likeliest first. `widely` is for a word that is probably wrong, and looks further."""
        distances = self.common.within(typed, 2 if widely and len(typed) > 3 else 1)
        if widely:
            distances |= self._rare.within(typed, 1)
            if len(typed) > 7 and 1 not in distances.values():
                distances |= self.common.within(typed, 3) | self._rare.within(typed, 2)
        traits = dict.fromkeys(distances, 0)
        if typed in self._familiar:
            # Habit also finishes a common word as another that opens alike: the, there, they.
            for meant, word in self._familiar.items():
                distance = OSA.distance(typed, meant)
                if distance == 1 or (distance == 2 and typed[:3] == meant[:3]):
                    distances[word], traits[word] = distance, FAMILIAR
        sound, reach = sound_of(typed), len(typed) // 2 + 1 if widely else 1 + (len(typed) > 4)
        for trait, words in (
            (SOUNDS_ALIKE, self._stored("sounds", sound) if sound else []),
            (HOMOPHONE, homophones),
            (WELL_KNOWN, self._stored("typos", typed)),
        ):
            for word in words:
                distance = OSA.distance(typed, self._words[word])
                if trait != SOUNDS_ALIKE or distance <= reach:
                    distances[word], traits[word] = distance, traits.get(word, 0) | trait
        count = self.log10_counts.item
        shortlist = sorted(
            (word for word, distance in distances.items() if distance),
            key=lambda word: (
                (0 if traits[word] >= HOMOPHONE else 2.2 * distances[word] - bool(traits[word]))
                - count(word),
                word,
            ),
        )
        found = [
            self._candidate(typed, word, traits[word] | min(distances[word], SLIPS))
            for word in shortlist[: _SHORTLIST if widely else 2 * _SHORTLIST]
        ]
        return found + self.splits(typed)

    def splits(self, typed: str) -> list[Candidate]:
        """The likeliest two ways to read it as two words."""
        words, count = self.used_words, self.log10_counts.item
        found = [
            Candidate(words[typed[:cut]], words[typed[cut:]], SPACE_LOG10, 1)
            for cut in range(1, len(typed))
            if typed[:cut] in words and typed[cut:] in words
            if self._may_be_part(words[typed[:cut]]) and self._may_be_part(words[typed[cut:]])
        ]
        return sorted(found, key=lambda split: -count(split.first) - count(split.second))[:2]

    def rejoin(self, left: str, right: str) -> list[Candidate]:
        """Two fragments as a word that sounds like them, or with their space moved by a letter."""
        joined, words = left + right, self.used_words
        found = [
            self._candidate(joined, word, SOUNDS_ALIKE | 2)
            for word in self._stored("sounds", sound_of(joined))
            if len(joined) > 4 and OSA.distance(joined, self._words[word]) == 1
        ]
        found = [each._replace(log10=each.log10 + SPACE_LOG10) for each in found]
        return found + [
            Candidate(words[joined[:cut]], words[joined[cut:]], SPACE_LOG10, 1)
            for cut in (len(left) - 1, len(left) + 1)
            if joined[:cut] in words and joined[cut:] in words
        ]

    def stem(self, typed: str) -> str:
        """A word without an ending, such as the possessive, that any word may take."""
        for clitic in self._lexicon.clitics:
            if typed.endswith(clitic):
                return typed.removesuffix(clitic)
        return typed

    def is_well_known_typo(self, typed: str) -> bool:
        return bool(self._stored("typos", typed))

    def _stored(self, name: str, key: str) -> list[int]:
        index: Ints | None = self.arrays.get(name)
        return [] if index is None else look_up(index, key)

    def _may_be_part(self, word: int) -> bool:
        rate = _SHORT_PART_RATES.get(len(self._words[word]), 0)
        return bool(self._lexicon.counts[word] >= rate * self._lexicon.total)

    def _candidate(self, typed: str, word: int, traits: int) -> Candidate:
        meant = self._words[word]
        if meant.replace("'", "") == typed.replace("'", ""):
            traits |= APOSTROPHE
        elif self.shapes.differ_by_suffix(typed, meant):
            traits |= INFLECTION
        return Candidate(word, NO_WORD, self.errors.log10(meant, typed), traits)
