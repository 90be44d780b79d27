"""Parts of speech, the constraints on them, and the words that writers confuse."""

import json
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, among
from ngram_lsp.lm.model import Model
from ngram_lsp.model.spelling.candidate_table import NO_WORD, CandidateTable

SECTION = "grammar"
REACH = 4  # tokens on each side that a constraint or a set phrase may name
OFFSETS = np.arange(-REACH, REACH + 1)
NOTHING = np.uint64(1)  # the tag of no word at all
_MOST_MODIFIERS = 3


class Slots(NamedTuple):
    """Sets of tags, a bit for each. A word matches with one of `any_of` and none of `none_of`."""

    any_of: Ints  # zero for any word
    none_of: Ints

    def match(self, tags: Ints) -> Bools:
        matches: Bools = ((tags & self.any_of != 0) | (self.any_of == 0)) & (
            tags & self.none_of == 0
        )
        return matches

    def select(self, which: Ints | tuple[Ints | slice, int]) -> "Slots":
        return Slots(self.any_of[which], self.none_of[which])


class Breaches(NamedTuple):
    """By token."""

    strictness: Floats  # log10 of how much rarer than chance the breach is; zero for none
    mended_by: Ints  # tags


def around(values: Array, positions: Ints) -> Array:
    return values.take(positions[:, None] + OFFSETS, mode="clip")


class Grammar:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        def slots(name: str) -> Slots:
            return Slots(arrays[f"{name}.any_of"], arrays[f"{name}.none_of"])

        self._arrays = arrays
        self.tags: Ints = arrays["tags"]  # of each word
        self._number_tags: dict[str, int] = json.loads(arrays["number_tags"].tobytes())
        self.constraints = slots("constraints")  # by constraint and offset
        self._modifiers, self._nouns = slots("modifiers"), slots("nouns")
        self.inflections = CandidateTable.from_arrays(arrays, "inflections")
        self.function_words = CandidateTable.from_arrays(arrays, "function_words")
        self.near_synonyms = CandidateTable.from_arrays(arrays, "near_synonyms")
        self.set_phrases = CandidateTable.from_arrays(arrays, "set_phrases")
        self.set_phrase_contexts: Ints = arrays["set_phrases.contexts"]  # by row and offset
        # Words, with log10 of how readily each is left out or put in.
        self.missing_words: Ints = arrays["missing.words"]
        self.missing_log10: Floats = arrays["missing.log10"]
        self.extra_words: Ints = arrays["extra.words"]
        self.extra_log10: Floats = arrays["extra.log10"]
        self.after_extra_words = slots("extra.before")
        self.units: Ints = arrays["units"]

    @classmethod
    def of(cls, model: Model) -> "Grammar | None":
        arrays = model.section(SECTION)
        return cls(arrays) if arrays else None

    def tags_of(self, words: Ints) -> Ints:
        return np.where(words == NO_WORD, NOTHING, self.tags[words])

    def tags_of_number(self, written: str) -> int:
        begins = f"{written} ".startswith
        return next((tags for start, tags in self._number_tags.items() if begins(start)), 0)

    def broken_constraints(self, tags: Ints) -> tuple[Ints, Ints]:
        """Each token that breaks a constraint, and the constraint."""
        centres = self.constraints.select((slice(None), REACH))
        kinds, kind_of = np.unique(tags, return_inverse=True)
        matches = centres.match(kinds[:, None]).take(kind_of, axis=0)
        tokens, constraints = np.divmod(np.flatnonzero(matches), matches.shape[1])
        for slot in np.argsort(abs(OFFSETS), kind="stable")[1:].tolist():
            beside = tags.take(tokens + OFFSETS[slot], mode="clip")
            holds = self.constraints.select((constraints, slot)).match(beside)
            tokens, constraints = tokens[holds], constraints[holds]
        return tokens, constraints

    def breaches(self, tags: Ints) -> Breaches:
        tokens, constraints = self.broken_constraints(tags)
        found = Breaches(np.zeros(len(tags), np.float32), np.zeros(len(tags), np.uint64))
        np.maximum.at(found.strictness, tokens, self._arrays["constraints.strictness"][constraints])
        np.bitwise_or.at(found.mended_by, tokens, self._arrays["constraints.right"][constraints])
        return found

    def nouns_after(self, ids: Ints, positions: Ints) -> Ints:
        """The noun that the word at each position describes or acts on, or `NO_WORD`."""

        def tags_at(places: Ints) -> Ints:
            return self.tags[ids.take(places, mode="clip")]

        heads = positions + 1
        for _ in range(_MOST_MODIFIERS):
            heads = heads + self._modifiers.match(tags_at(heads))
        goes_on = self._nouns.match(tags_at(heads + 1)) | self._modifiers.match(tags_at(heads + 1))
        is_head = self._nouns.match(tags_at(heads)) & ~goes_on
        return np.where(is_head, ids.take(heads, mode="clip"), NO_WORD)

    def collocation_keys(self, words: Ints, nouns: Ints) -> Ints:
        """One number for each pair of a near-synonym, in whatever form, and a noun."""
        forms, lemmas = self._arrays["near_synonyms.forms"], self._arrays["near_synonyms.lemmas"]
        keys: Ints = lemmas[forms.searchsorted(words)].astype(np.int64) * len(self.tags) + nouns
        return keys

    def collocation_counts(self, words: Ints, nouns: Ints) -> Ints:
        keys, wanted = self._arrays["collocations.keys"], self.collocation_keys(words, nouns)
        places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        counts: Ints = self._arrays["collocations.counts"][places] * (keys[places] == wanted)
        return counts

    def changes_member(self, typed: Ints, meant: Ints) -> Bools:
        """Whether one person, title or number would become another."""
        family, member = self._arrays["family"], self._arrays["member"]
        changes: Bools = (family[typed] == family[meant]) & (member[typed] != member[meant])
        changes[meant == NO_WORD] = False
        return changes

    def is_negation(self, words: Ints) -> Bools:
        return among(words, self._arrays["negations"])
