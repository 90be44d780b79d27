"""Some passages of a draft, with what is known of each token before any edit is tried."""

import unicodedata
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints, after, among, before
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import NUMBER, OPAQUE, START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.grammar import Breaches
from ngram_lsp.model.language_detection import foreign_tokens
from ngram_lsp.model.lexicon import LISTED, NAME, WORD, Shape
from ngram_lsp.model.models import Models
from ngram_lsp.text.chunks import HYPHEN
from ngram_lsp.text.tokens import is_word

_HABIT = 3  # uses in the writer's own models that make a word theirs
_FEWEST_SHOUTED, _SHOUTED_SHARE = 3, 0.7  # of a sentence's words
_SHORTEST_TYPO, _LONGEST_ACRONYM = 5, 6  # letters of a capitalised word
_LONGEST_UNIT = 3


class Spelling(NamedTuple):
    """What can be told of some words out of context. Most is told only of the unlisted ones."""

    flags: Ints  # the lexicon's, for the word or its stem
    length: Ints
    is_exempt: Bools  # accepted by the writer, or in another script
    is_habit: Bools
    is_well_known_typo: Bools
    zipf: Floats
    derivation: Floats  # how productive the affix is that makes it from a known word
    letters_log10: Floats  # of its spelling, among all that a new word could have
    worst_letter_log10: Floats

    @classmethod
    def of(cls, models: Models, ids: Ints, keys: list[str], accepted: frozenset[str]) -> "Spelling":
        speller, lexicon, size = models.speller, models.lexicon, len(keys)
        flags = lexicon.flags[models.to_base(ids)]
        is_exempt, is_habit, is_typo = np.zeros((3, size), bool)
        zipf, derivation, letters, worst_letter = np.zeros((4, size), np.float32)
        if accepted:
            is_exempt[:] = [key in accepted or speller.stem(key) in accepted for key in keys]
        doubtful = np.flatnonzero(flags & (LISTED | NAME) != LISTED).tolist()
        doubtful = [i for i in doubtful if is_word(keys[i])]
        for i in doubtful:
            key, stem = keys[i], speller.stem(keys[i])
            bare = _without_accents(stem)
            flags[i] |= WORD
            is_exempt[i] |= not all(c.isascii() or c in speller.alphabet for c in bare)
            if bare != key:
                for form in stem, bare:
                    flags[i] |= lexicon.flags[models.base.vocabulary.id(form)] & (LISTED | NAME)
            if models.user_models:
                known = {models.id(key), models.id(stem)} - {UNKNOWN_ID}
                is_habit[i] = sum(models.user_counts[word] for word in known) >= _HABIT
            is_typo[i], zipf[i] = speller.is_well_known_typo(key), speller.zipf(stem)
            derivation[i] = speller.letters.derivation(key, speller.used_words)
        letters[doubtful], worst_letter[doubtful] = speller.letters.log10(
            [keys[i] for i in doubtful]
        ).T
        length = np.fromiter(map(len, keys), np.int32, size)
        return cls(
            flags, length, is_exempt, is_habit, is_typo, zipf, derivation, letters, worst_letter
        )


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


class Passages:
    """Arrays with one entry a token. Passage i is tokens bounds[i] to bounds[i + 1].

    `tokens` are their places in the draft, and `ids` the words to read there.
    """

    def __init__(
        self, draft: Draft, tokens: Ints, ids: Ints, bounds: Ints, accepted: frozenset[str]
    ) -> None:
        self._draft, self._tokens = draft, tokens
        self.models = models = draft.models
        self.ids, self.bounds = models.to_base(ids), bounds
        distinct, self.key_index = np.unique(ids, return_inverse=True)
        self.keys: list[str] = [draft.word(word) for word in distinct.tolist()]
        by_key = Spelling.of(models, distinct, self.keys, accepted)
        self.spelling = spelling = Spelling._make(column[self.key_index] for column in by_key)

        self.is_word: Bools = spelling.flags & WORD != 0
        self.opens_sentence: Bools = before(self.ids) == START_ID
        self.sentences: Ints = np.cumsum(self.ids == START_ID)
        # Text in capitals is read as if it had none.
        self.is_shouted = self._shouted(draft.shapes[tokens])
        self.shapes: Ints = np.where(self.is_shouted, Shape.LOWER, draft.shapes[tokens])
        self.is_lower: Bools = self.shapes == Shape.LOWER
        self.has_capitals: Bools = (self.shapes > Shape.TITLE) | ~(
            self.is_lower | self.opens_sentence
        )
        self.needs_capital: Bools = spelling.flags & NAME != 0
        # Words that the dictionary lacks, in these capitals.
        self.is_unlisted: Bools = self.is_word & (
            (spelling.flags & LISTED == 0) | self.needs_capital & self.is_lower & ~self.is_shouted
        )
        self.is_well_known_typo: Bools = spelling.is_well_known_typo & self.is_unlisted

        is_theirs = spelling.is_habit & ~(self.is_well_known_typo & ~self.has_capitals)
        self.is_native: Bools = ~foreign_tokens(draft, ids, self.shapes, bounds)
        self.is_examined: Bools = self.is_word & self.is_native & ~spelling.is_exempt & ~is_theirs
        # "If i is even": a variable, which is read as any other piece of maths.
        is_variable = self._variables()
        self.ids[is_variable] = models.base.vocabulary.id(OPAQUE)
        self.is_examined &= ~is_variable & ~self._halves_of_broken_words() & ~self._units()
        self.is_editable: Bools = self.is_examined & ~self._names()
        self.is_ordinary: Bools = self.is_editable & ~self.is_unlisted & (self.ids != UNKNOWN_ID)
        self.is_plain: Bools = self.is_ordinary & self.is_lower

    def key(self, token: int) -> str:
        return self.keys[int(self.key_index[token])]

    def written(self, token: int) -> str:
        return self._draft.written(int(self._tokens[token]))

    def is_token(self, key: str) -> Bools:
        return np.equal(self.key_index, self.keys.index(key) if key in self.keys else -1)

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """By the name of each scorer."""
        scorers = self.models.scorers._asdict()
        return {name: scorer.in_context(self.ids) for name, scorer in scorers.items()}

    @cached_property
    def tags(self) -> Ints:
        if not (grammar := self.models.grammar):
            return np.zeros(len(self.ids), np.uint64)
        tags = grammar.tags[self.ids]
        for at in np.flatnonzero(self.is_token(NUMBER)).tolist():
            tags[at] |= np.uint64(grammar.tags_of_number(self.written(at)))
        return tags

    @cached_property
    def breaches(self) -> Breaches:
        if grammar := self.models.grammar:
            return grammar.breaches(self.tags)
        return Breaches(np.zeros(len(self.ids), np.float32), self.tags)

    def _shouted(self, shapes: Ints) -> Bools:
        upper, words = (
            np.bincount(self.sentences, self.is_word & each)
            for each in (shapes == Shape.UPPER, self.spelling.length > 1)
        )
        is_shouted: Bools = (upper >= _FEWEST_SHOUTED) & (upper > _SHOUTED_SHARE * words)
        return is_shouted[self.sentences]

    def _names(self) -> Bools:
        """A name may be spelt in any way, so only the writer's own text can correct one."""
        spelling = self.spelling
        is_mostly_name = self.needs_capital | (self.models.lexicon.capital_share[self.ids] > 127)
        is_unheard_of = self.is_unlisted & (spelling.zipf == 0)
        inside = ~(
            self.is_well_known_typo & (spelling.length >= _SHORTEST_TYPO)
            | is_unheard_of & (self.shapes != Shape.TITLE) & (spelling.length > _LONGEST_ACRONYM)
        )
        opening = np.where(self.is_unlisted, ~is_unheard_of, is_mostly_name)
        opening &= ~self.is_well_known_typo & (~self.is_lower | self.is_shouted)
        is_in_name = self.has_capitals | (
            self.is_unlisted & ~self.is_lower & after(self.has_capitals)
        )
        return np.where(is_in_name, inside, opening)

    def _variables(self) -> Bools:
        """Small letters that, as words, would have a capital and not suit the next token."""
        words, share = self.models.scorers.words, self.models.lexicon.capital_share[self.ids]
        is_variable: Bools = (self.spelling.length == 1) & (share > 127) & ~self.is_shouted
        is_variable &= self.is_word & self.is_lower
        if len(at := np.flatnonzero(is_variable)):
            following = self.ids[at + 1]
            is_variable[at] = words.after(self.ids[at], following) < words.alone(following)
        return is_variable

    def _units(self) -> Bools:
        units = self.models.grammar.units if self.models.grammar else np.zeros(0, int)
        is_abbreviation = (
            self.is_unlisted & ~self.is_well_known_typo & (self.spelling.length <= _LONGEST_UNIT)
        )
        is_unit: Bools = before(self.is_token(NUMBER)) & (among(self.ids, units) | is_abbreviation)
        return is_unit

    def _halves_of_broken_words(self) -> Bools:
        """Those of "exam-ple", which a line end may have left."""
        vocabulary, flags = self.models.base.vocabulary, self.models.lexicon.flags
        halves = np.zeros(len(self.ids), bool)
        for at in np.flatnonzero(self.is_token(HYPHEN)[:-1]).tolist():
            if flags[vocabulary.id(self.key(at - 1) + self.key(at + 1))] & LISTED:
                halves[[at - 1, at + 1]] = True
        return halves
