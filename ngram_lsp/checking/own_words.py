"""Unknown words that are one slip from a word which only the writer uses."""

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ngram_lsp.arrays import Array
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.candidates.misspellings import OWN_WORD
from ngram_lsp.checking.usage import Usage
from ngram_lsp.model.models import Models
from ngram_lsp.text.tokens import is_word

_FEWEST_USES = 3
_SHORTEST = 4


class OwnWords:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._words: list[str] = []
        self._nearest: dict[str, str | None] = {}

    def resolve(self, candidates: Array, usage: Usage) -> Array:
        """Give each candidate of the own-word kind its word, or drop it if there is none."""
        draft = usage.draft
        unknown = np.arange(self._models.base_size, draft.size)
        frequent = map(draft.word, unknown[usage.of_words(unknown) >= _FEWEST_USES].tolist())
        words = sorted(key for key in frequent if len(key) >= _SHORTEST and is_word(key))
        if words != self._words or len(self._nearest) > 2 * len(candidates) + 1000:
            self._words, self._nearest = words, {}

        is_kept = candidates["kind"] != KINDS.index(OWN_WORD)
        rows = np.flatnonzero(~is_kept)
        typed = draft.ids[candidates["position"][rows]]
        is_rare = usage.of_words(typed) < _FEWEST_USES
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
