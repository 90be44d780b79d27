"""What a model knows about each word apart from its contexts: use, capitals and standing."""

from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Array, Bools, Ints, pack_strings, unpack_strings
from ngram_lsp.lm.model import Model
from ngram_lsp.preferences import Dialect
from ngram_lsp.text.tokens import is_word

SECTION = "lexicon"

# Bits of `Lexicon.flags`.
WORD = 1  # a written word, not punctuation or a marker
LISTED = 2  # in the language's dictionary; without one, used more than once
NAME = 4  # in the dictionary with a capital only
TYPO = 8  # a well-known misspelling that the training text holds
OFFENSIVE = 16

DIALECTS: tuple[Dialect, ...] = ("us", "uk", "oxford")


class Shape(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2
    MIXED = 3


def shape_of(form: str) -> Shape:
    if form == form.lower():
        return Shape.LOWER
    if form[1:] == form[1:].lower():
        return Shape.TITLE
    return Shape.UPPER if form == form.upper() else Shape.MIXED


class Lexicon:
    """Arrays by word id. A model with n-grams alone gets what its unigrams tell."""

    def __init__(self, model: Model) -> None:
        self._words = model.vocabulary.words
        self._arrays = arrays = model.section(SECTION) or _from_unigrams(model)
        self.counts: Ints = arrays["counts"]
        self.flags: Ints = arrays["flags"]
        # Of the uses inside a sentence, the share with capitals (of 255), and their usual shape.
        self.capital_share: Ints = arrays["capital_share"]
        self.capital_shape: Ints = arrays["capital_shape"]
        self.abbreviations = frozenset(unpack_strings(arrays["abbreviations"]))
        self.clitics = tuple(unpack_strings(arrays["clitics"]))  # endings any word may take

    @cached_property
    def total(self) -> int:
        return int(self.counts.sum())

    def has(self, flag: int) -> Bools:
        return (self.flags & flag).astype(bool)

    def is_ordinary(self) -> Bools:
        """Listed, and with no need of a capital."""
        return self.has(LISTED) & ~self.has(NAME)

    def capitalised(self, word: int) -> str:
        """How a word is written when it has capitals: London, NASA, GitHub."""
        key, shape = self._words[word], self.capital_shape[word]
        if shape == Shape.MIXED:
            return self._mixed_forms[int(self._arrays["mixed_ids"].searchsorted(word))]
        return key.upper() if shape == Shape.UPPER else key[:1].upper() + key[1:]

    def usual_form(self, word: int) -> str:
        """How a word is most often written inside a sentence."""
        return self.capitalised(word) if self.capital_share[word] > 127 else self._words[word]

    def respellings(self, dialect: Dialect) -> tuple[Ints, Ints]:
        """The words that a dialect spells otherwise, ascending, and its spelling of each."""
        wrong, right = self._arrays.get(f"respell_{dialect}", np.zeros((2, 0), np.int32))
        return wrong, right

    def respelt(self, words: Ints, dialect: Dialect) -> Ints:
        """Each word as a dialect spells it."""
        wrong, right = self.respellings(dialect)
        if not len(wrong):
            return words
        places = wrong.searchsorted(words).clip(max=len(wrong) - 1)
        return np.where(wrong[places] == words, right[places], words)

    @cached_property
    def _mixed_forms(self) -> list[str]:
        return unpack_strings(self._arrays["mixed_forms"])


def _from_unigrams(model: Model) -> Mapping[str, Array]:
    words, unigrams = model.vocabulary.words, model.table.unigrams
    written = np.fromiter(map(is_word, words), bool, len(words))
    rarest = unigrams[written & (unigrams > 1e-12)].min(initial=1)
    return {
        "counts": np.rint(unigrams / rarest).astype(np.uint32),
        "flags": written * np.uint8(WORD | LISTED),
        "capital_share": np.zeros(len(words), np.uint8),
        "capital_shape": np.full(len(words), Shape.TITLE, np.uint8),
        "abbreviations": pack_strings([]),
        "clitics": pack_strings([]),
    }
