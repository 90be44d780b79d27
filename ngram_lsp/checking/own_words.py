"""Unknown words that are one slip from a word which only the writer uses."""

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ngram_lsp.arrays import Array
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.candidates.misspellings import OWN_WORD
from ngram_lsp.checking.usage import FEWEST_OWN_USES, Usage
from ngram_lsp.model.models import Models


class OwnWords:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._words: list[str] = []
        self._nearest: dict[str, str | None] = {}

    def resolve(self, candidates: Array, usage: Usage) -> Array:
        """Give each candidate of the own-word kind its word, or drop it if there is none."""
        draft, is_kept = usage.draft, candidates["kind"] != KINDS.index(OWN_WORD)
        if not len(rows := np.flatnonzero(~is_kept)):
            return candidates
        if usage.own_words != self._words or len(self._nearest) > len(draft.ids) + 1000:
            self._words, self._nearest = usage.own_words, {}
        typed = draft.ids[candidates["position"][rows]]
        is_rare = usage.of_words(typed) < FEWEST_OWN_USES
        for row, word in zip(rows[is_rare].tolist(), typed[is_rare].tolist(), strict=True):
            if meant := self._nearest_to(key := draft.word(word)):
                is_kept[row], candidates["first"][row] = True, draft.id(meant)
                candidates["channel"][row] = self._models.speller.errors.log10(meant, key)
        return candidates.take(np.flatnonzero(is_kept))

    def _nearest_to(self, key: str) -> str | None:
        if key not in self._nearest:
            speller = self._models.speller
            found = extractOne(key, self._words, scorer=OSA.distance, score_cutoff=1)
            is_slip = found and not (
                speller.letters.differ_by_suffix(key, found[0])
                or key.replace("'", "") == found[0].replace("'", "")
                or speller.is_well_known_typo(found[0])
            )
            self._nearest[key] = found[0] if found and is_slip else None
        return self._nearest[key]
