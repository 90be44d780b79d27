"""The words that begin with what was typed, or with nearly that."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.markers import RESERVED
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models

_LETTERS = 40


class Prefixes:
    def __init__(self, draft: Draft) -> None:
        self._models = models = draft.models
        order = sorted(range(len(draft.new_words)), key=draft.new_words.__getitem__)
        self._new_ids = np.array(order, np.intp) + models.size
        # Sorted words, the first that counts, and their ids.
        ids = models.part(_all_ids)
        self._lists = (
            (models.base.vocabulary.words, len(RESERVED), ids),
            (models.extra_words, 0, ids[models.base_size :]),
            ([draft.new_words[i] for i in order], 0, self._new_ids),
        )

    def starting_with(self, *prefixes: str) -> Ints:
        runs = [run for prefix in prefixes for run in self._runs(prefix)]
        return np.concatenate([self._new_ids[:0], *runs])

    def nearly_starting_with(self, prefix: str) -> Ints:
        """Allows one letter to be wrong, missing, extra or swapped with the next."""
        letters, mended = self._models.part(_common_letters), set()
        for cut in range(len(prefix)):
            head, tail = prefix[:cut], prefix[cut:]
            if next(self._runs(head), None) is None:
                break
            mended |= {head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]}
            mended.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
        return np.unique(self.starting_with(*mended))

    def _runs(self, prefix: str) -> Iterator[Ints]:
        for words, lowest, ids in self._lists:
            first = bisect_left(words, prefix, lowest)
            if first < len(words) and words[first].startswith(prefix):
                yield ids[first : bisect_left(words, prefix + "\U0010ffff", first)]


def _all_ids(models: Models) -> Ints:
    return np.arange(models.size)


def _common_letters(models: Models) -> list[str]:
    words = models.base.vocabulary.words[len(RESERVED) :]
    sample = Counter("".join(words[:: len(words) // 2000 + 1]))
    return [letter for letter, _ in sample.most_common(_LETTERS)]
