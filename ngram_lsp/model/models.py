"""The models in use, with one numbering of all their words."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import RESERVED, UNKNOWN_ID
from ngram_lsp.model.classes import ClassModel
from ngram_lsp.model.cloze import ClozeModel
from ngram_lsp.model.grammar import Grammar
from ngram_lsp.model.lexicon import Lexicon
from ngram_lsp.model.ngram_scorers import Scorers

if TYPE_CHECKING:
    from ngram_lsp.model.spelling.speller import Speller


class UserModel(NamedTuple):
    """A personal or shared model, which has a vocabulary of its own."""

    model: Model
    lexicon: Lexicon
    shared_ids: Ints  # of each of its words
    own_ids: Ints  # of each shared id; `UNKNOWN_ID` where it lacks the word

    def to_own(self, ids: Ints) -> Ints:
        """Also takes the ids that a draft adds."""
        return self.own_ids.take(ids, mode="clip")


class Models:
    """Words keep their ids in the base model; those that only user models know follow, sorted."""

    def __init__(self, base: Model, user_models: Sequence[Model] = ()) -> None:
        self.base = base
        self.lexicon = Lexicon(base)
        self.base_size = len(base.vocabulary)
        in_base = [user_model.vocabulary.ids_in(base.vocabulary) for user_model in user_models]
        lacking = [np.flatnonzero(ids == UNKNOWN_ID)[1:].tolist() for ids in in_base]
        self.user_words: list[str] = sorted(
            {
                user_model.vocabulary.words[i]
                for user_model, own in zip(user_models, lacking, strict=True)
                for i in own
            }.difference(RESERVED)
        )
        self.size = self.base_size + len(self.user_words)
        self._user_ids = {word: i for i, word in enumerate(self.user_words, self.base_size)}
        self.user_models: list[UserModel] = []
        for user_model, shared_ids, own in zip(user_models, in_base, lacking, strict=True):
            shared_ids[own] = [self._user_ids[user_model.vocabulary.words[i]] for i in own]
            own_ids = np.full(self.size + 1, UNKNOWN_ID, np.int32)
            own_ids[shared_ids] = np.arange(len(shared_ids))
            self.user_models.append(UserModel(user_model, Lexicon(user_model), shared_ids, own_ids))
        self.id = lru_cache(maxsize=4096)(self._id)

    def _id(self, key: str) -> int:
        """A word's number, or `UNKNOWN_ID`."""
        return self._user_ids.get(key) or self.base.vocabulary.id(key)

    def word(self, word: int) -> str:
        if word < self.base_size:
            return self.base.vocabulary.words[word]
        return self.user_words[word - self.base_size]

    def to_base(self, ids: Ints) -> Ints:
        return np.where(ids < self.base_size, ids, UNKNOWN_ID)

    @cached_property
    def user_counts(self) -> Ints:
        """How often the user models' text used each word."""
        counts = np.zeros(self.size, np.int32)
        for user_model in self.user_models:
            counts[user_model.shared_ids] += user_model.lexicon.counts.astype(np.int32)
        return counts

    @cached_property
    def classes(self) -> ClassModel | None:
        return self.base.derived(ClassModel.of)

    @cached_property
    def speller(self) -> "Speller":
        from ngram_lsp.model.spelling.speller import Speller

        return Speller(self)

    @cached_property
    def cloze(self) -> ClozeModel | None:
        return ClozeModel.of(self.base)

    @cached_property
    def grammar(self) -> Grammar | None:
        return Grammar.of(self.base)

    @cached_property
    def scorers(self) -> Scorers:
        return Scorers.of(self.base.table, self.classes)

    @cached_property
    def foreign_log_odds(self) -> Floats:
        from ngram_lsp.model.language_detection import log_odds_by_word

        return log_odds_by_word(self)
