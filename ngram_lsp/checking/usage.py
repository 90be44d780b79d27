"""How often the writer uses words and pairs, in one state of a draft and in their models."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Bools, Ints
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import WORD, Shape
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.text.tokens import is_word

FEWEST_OWN_USES = 3
_SHORTEST_OWN = 4  # letters


class Usage:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def in_draft(self, words: Ints) -> Ints:
        return np.where(words > UNKNOWN_ID, self.draft.counts[words], 0)

    def of_words(self, words: Ints) -> Ints:
        models, uses = self.draft.models, self.in_draft(words)
        if models.user_models:
            is_learned = (words > UNKNOWN_ID) & (words < models.size)
            uses += models.user_counts.take(words, mode="clip") * is_learned
        return uses

    def of_stems(self, words: Ints) -> Ints:
        """Of each word without its clitic, or else its last letter, as a plural's stem is."""
        draft, stem = self.draft, self.draft.models.speller.stem
        distinct, places = np.unique(words, return_inverse=True)
        keys = map(draft.word, distinct.tolist())
        stems = [draft.id(stem(key) if stem(key) != key else key[:-1]) for key in keys]
        return self.of_words(np.array(stems, np.int32))[places]

    def of_pairs(self, firsts: Ints, seconds: Ints) -> tuple[Ints, Bools]:
        """How often the draft has each pair, and whether one of the writer's models holds it."""
        uses, is_learned = np.zeros(firsts.shape, np.int32), np.zeros(firsts.shape, bool)
        asked = (firsts != NO_WORD) & (seconds != NO_WORD)
        wanted, places = np.unique(_pairs(firsts[asked], seconds[asked]), return_inverse=True)
        written = self._written_pairs
        uses[asked] = (written.searchsorted(wanted, "right") - written.searchsorted(wanted))[places]
        for user_model in self.draft.models.user_models:
            if user_model.model.table.order > 1:
                first, second = (
                    user_model.to_own(wanted >> 32),
                    user_model.to_own(wanted & 0xFFFFFFFF),
                )
                is_held = user_model.model.table.find(2, first, second) != ABSENT
                is_held &= (first != UNKNOWN_ID) & (second != UNKNOWN_ID)
                is_learned[asked] |= is_held[places]
        return uses, is_learned

    @cached_property
    def own_words(self) -> list[str]:
        """Those that the base model lacks and the writer repeats, sorted."""
        draft = self.draft
        unknown = np.arange(draft.models.base_size, draft.size)
        frequent = map(draft.word, unknown[self.of_words(unknown) >= FEWEST_OWN_USES].tolist())
        return sorted(key for key in frequent if len(key) >= _SHORTEST_OWN and is_word(key))

    @cached_property
    def share_of_small_starts(self) -> float:
        """Of the sentences that begin with a word, less one, which may be the slip in question."""
        draft, models = self.draft, self.draft.models
        firsts = np.flatnonzero(draft.ids == START_ID) + 1
        firsts = firsts[models.lexicon.flags[models.to_base(draft.ids[firsts])] & WORD != 0]
        small = int(np.count_nonzero(draft.shapes[firsts] == Shape.LOWER))
        return max(small - 1, 0) / max(len(firsts) - 1, 1)

    @property
    def is_lower_case(self) -> bool:
        """Whether the writer does without capitals, but perhaps for a name or two."""
        return self.share_of_small_starts > 0.8 or not self.draft.shapes.any()

    @cached_property
    def _written_pairs(self) -> Ints:
        return np.sort(_pairs(self.draft.ids[:-1], self.draft.ids[1:]))


def _pairs(firsts: Ints, seconds: Ints) -> Ints:
    return firsts.astype(np.int64) << 32 | seconds
