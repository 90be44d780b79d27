"""Words that are not offered because they may be secrets, from the draft or from a user model."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Ints, among, distinct
from ngram_lsp.lm.model import COUNTS, Model
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.text.credentials import CUE_WORDS, Suspects, looks_random

_LINKS = ":", "=", "is", "was", "to"  # between a cue and the secret


class Secrecy:
    """Holds while the draft changes only in the word being typed."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def forbids(self, word: int, form: str, uses_in_draft: int) -> bool:
        """Models that an earlier release trained may hold secrets, so they are not trusted."""
        draft, models = self._draft, self._draft.models
        if word < models.base_size:
            return False
        learned = int(models.user_counts[word]) if word < models.size else 0
        if looks_random(form) or (learned == 1 and not uses_in_draft):
            return True
        key, suspects = draft.word(word), self._suspects
        announced = sum(
            _times_announced(user_model.model, key) for user_model in models.user_models
        )
        return suspects.include(key, learned + uses_in_draft, announced)

    @cached_property
    def _suspects(self) -> Suspects:
        draft, suspects = self._draft, Suspects()
        cues = np.array([draft.id(cue) for cue in CUE_WORDS])
        tokens = np.flatnonzero(among(draft.ids, cues[cues != UNKNOWN_ID]))
        for index in distinct(draft.bounds.searchsorted(tokens, "right") - 1).tolist():
            suspects.read(draft.paragraphs, index)
        return suspects


def _times_announced(model: Model, key: str) -> int:
    """At most how often a model's text had the word as in "password is ..."."""
    table, vocabulary = model.table, model.vocabulary
    word = vocabulary.id(key)
    if word == UNKNOWN_ID or table.order < 3:
        return 0

    def find(order: int, contexts: Ints, last: Ints | int) -> Ints:
        return table.find(order, contexts, np.broadcast_to(last, contexts.shape))

    cues, links = np.meshgrid(vocabulary.ids(CUE_WORDS), vocabulary.ids(_LINKS))
    is_seen = find(3, find(2, cues.ravel(), links.ravel()), word) != ABSENT
    bigrams = find(2, distinct(links.ravel()[is_seen]), word)
    counts = (model.section(COUNTS) or {}).get("bigrams")
    return len(bigrams) if counts is None else int(counts[bigrams].sum())
