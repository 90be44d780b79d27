"""The words that begin with what was typed, or with nearly that."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Ints, distinct
from ngram_lsp.markers import RESERVED
from ngram_lsp.model.draft import Draft

_LETTERS, _SAMPLE = 40, 2000  # the letters worth trying are the commonest in a sample of words


class Prefixes:
    def __init__(self, draft: Draft) -> None:
        self._models = models = draft.models
        order = sorted(range(len(draft.new_words)), key=draft.new_words.__getitem__)
        # Sorted words, the first that counts, and their ids.
        self._lists: list[tuple[list[str], int, Sequence[int]]] = [
            (models.base.vocabulary.words, len(RESERVED), range(models.base_size)),
            (models.user_words, 0, range(models.base_size, models.size)),
            ([draft.new_words[i] for i in order], 0, [models.size + i for i in order]),
        ]

    def starting_with(self, *prefixes: str) -> Ints:
        runs = [
            np.arange(run.start, run.stop) if isinstance(run, range) else run
            for prefix in prefixes
            for run in self._runs(prefix)
        ]
        return np.concatenate([np.zeros(0, np.intp), *runs])

    def nearly_starting_with(self, prefix: str) -> Ints:
        """Allows one letter to be wrong, missing, extra or swapped with the next."""
        letters, mended = self._common_letters, set()
        for cut in range(len(prefix)):
            head, tail = prefix[:cut], prefix[cut:]
            if next(self._runs(head), None) is None:
                break
            mended |= {head + tail[1:], head + tail[1:2] + tail[0] + tail[2:]}
            mended.update(head + letter + rest for letter in letters for rest in (tail, tail[1:]))
        return distinct(self.starting_with(*mended))

    def _runs(self, prefix: str) -> Iterator[Sequence[int]]:
        for words, lowest, ids in self._lists:
            first = bisect_left(words, prefix, lowest)
            if first < len(words) and words[first].startswith(prefix):
                yield ids[first : bisect_left(words, prefix + "\U0010ffff", first)]

    @cached_property
    def _common_letters(self) -> list[str]:
        words = self._models.base.vocabulary.words
        sample = Counter("".join(words[len(RESERVED) :: len(words) // _SAMPLE + 1]))
        return [letter for letter, _ in sample.most_common(_LETTERS)]
