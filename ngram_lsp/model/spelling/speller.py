"""What a typed word may have been meant to be, before its context is looked at."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

import numpy as np
from rapidfuzz.distance import OSA

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.model.lexicon import LISTED, OFFENSIVE, TYPO, WORD, Lexicon
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import letters
from ngram_lsp.model.spelling.candidate_table import NO_WORD, Candidate, CandidateTable
from ngram_lsp.model.spelling.error_model import ErrorModel
from ngram_lsp.model.spelling.index import LetterIndex, look_up, sound_of

SECTION = "spelling"
CONFUSIONS = "confusions"  # a section that corrects each row of the table by real writers' slips
OBSERVED_STEP = 0.05
ZIPF_STEP = 0.1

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
_COMMONEST = 12
_FLOORS = {WELL_KNOWN: -0.5, APOSTROPHE: -0.6, HOMOPHONE: -1.0, FAMILIAR: -2.2, SOUNDS_ALIKE: -3.4}
_FLOOR_BY_TRAITS = np.array(
    [max([-99, *(log10 for bit, log10 in _FLOORS.items() if bits & bit)]) for bits in range(256)],
    np.float32,
)
_FLOOR_BY_TRAITS[FAMILIAR | 2] = -3.0


def channel_log10(log10: Array, traits: Array) -> Array:
    """A rough P(typed | meant) that allows for mistakes of the ear as well as of the hand."""
    floored: Array = np.maximum(log10, _FLOOR_BY_TRAITS.take(traits))
    return floored


def suggestible(lexicon: Lexicon) -> Bools:
    fit = lexicon.has(LISTED) | (lexicon.has(WORD) & (lexicon.counts >= _ESTABLISHED))
    return fit & ~lexicon.has(TYPO | OFFENSIVE)


def is_common(lexicon: Lexicon) -> Bools:
    return suggestible(lexicon) & (lexicon.counts >= max(_COMMON_RATE * lexicon.total, 1))


def is_tabled(lexicon: Lexicon) -> Bools:
    return lexicon.has(LISTED) | (lexicon.has(WORD) & (lexicon.counts > 1))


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
        self.letters = letters.LetterModel(models.base.section(letters.SECTION))
        self.log10_counts = np.log10(self._lexicon.counts + np.float32(0.5), dtype=np.float32)
        self.common = LetterIndex(self._words, self.arrays, "common")
        self._rare = LetterIndex(self._words, self.arrays, "rare")
        is_familiar = self._lexicon.counts > _FAMILIAR_RATE * self._lexicon.total
        familiar = np.flatnonzero(is_familiar & suggestible(self._lexicon))
        self._familiar = {self._words[word]: word for word in familiar.tolist()}
        self.alphabet = frozenset("".join(self._familiar))
        self._confusions = models.base.section(CONFUSIONS)
        # The candidates of the vocabulary's words were found at training time, if at all.
        self.table, self.is_tabled = CandidateTable.of([]), np.zeros(len(self._words), bool)
        if "table.bounds" in self.arrays:
            self.table = CandidateTable.from_arrays(self.arrays, "table")
            self.is_tabled = is_tabled(self._lexicon)
        self.candidates = lru_cache(maxsize=5000)(self.search)

    @cached_property
    def used_words(self) -> dict[str, int]:
        """The words fit to suggest that the model's text used, with their ids."""
        ids = np.flatnonzero(suggestible(self._lexicon) & (self._lexicon.counts > 1)).tolist()
        return dict(zip([self._words[i] for i in ids], ids, strict=True))

    @cached_property
    def commonest_words(self) -> Ints:
        counts = self._lexicon.counts * self._lexicon.has(WORD)
        common = np.flatnonzero(counts > self._lexicon.total / 1000)
        return common[np.argsort(counts[common], kind="stable")[-_COMMONEST:]]

    def observed_log10(self, rows: Ints) -> Floats:
        """How much more often than the error model says writers make these rows' mistakes."""
        steps = self._confusions["observed"][rows] if self._confusions else np.zeros(len(rows))
        return (steps * OBSERVED_STEP).astype(np.float32)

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
            (
                word
                for word, distance in distances.items()
                if distance and (traits[word] & WELL_KNOWN or not self._is_stem_of(typed, word))
            ),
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
        well_known = self._stored("typos.joined", typed)
        found = [
            Candidate(
                words[typed[:cut]],
                words[typed[cut:]],
                SPACE_LOG10,
                1 | WELL_KNOWN * (cut in well_known),
            )
            for cut in range(1, len(typed))
            if typed[:cut] in words and typed[cut:] in words
            if self._may_be_part(words[typed[:cut]]) and self._may_be_part(words[typed[cut:]])
        ]
        return sorted(found, key=lambda split: -count(split.first) - count(split.second))[:2]

    def segmentation(self, typed: str) -> tuple[int, ...]:
        """The likeliest way to read it as a run of words, if there is one."""
        words, per_word = self.used_words, np.log10(self._lexicon.total) - SPACE_LOG10
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
        for stop in range(1, len(typed) + 1):
            ways = [
                (log10 + self.log10_counts.item(word) - per_word, (*run, word))
                for start, (log10, run) in best.items()
                if (word := words.get(typed[start:stop])) and self._may_be_part(word)
            ]
            if ways:
                best[stop] = max(ways)
        return best[len(typed)][1] if len(typed) in best else ()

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
        return bool(self._stored("typos", typed) or self._stored("typos.joined", typed))

    def zipf(self, typed: str) -> float:
        """How often a word that the dictionary lacks is met in the world at large; 0 for never."""
        return max(self._stored("zipf", typed), default=0) * ZIPF_STEP

    def _is_stem_of(self, typed: str, word: int) -> bool:
        """Dropping a prefix, as from "unfollowed", changes the meaning and mends no slip."""
        meant = self._words[word]
        return typed.endswith(meant) and typed.removesuffix(meant) in self.letters.prefixes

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
        elif self.letters.differ_by_suffix(typed, meant):
            traits |= INFLECTION
        return Candidate(word, NO_WORD, self.errors.log10(meant, typed), traits)
