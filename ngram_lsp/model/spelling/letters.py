"""How much a string that no dictionary lists looks like a word of the language all the same."""

from collections.abc import Mapping, Sequence

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints, bounds_of, unpack_strings
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.markers import END_ID, RESERVED, START_ID, UNKNOWN_ID

SECTION = "letters"
SHORTEST_STEM = 3


def spell_out(words: Sequence[str], letters: Ints) -> Ints:
    """Each word as a sentence of letter ids; `letters` are the known code points, ascending."""
    codes = np.frombuffer("".join(f"\0{word}\1" for word in words).encode("utf-32-le"), np.uint32)
    places = letters.searchsorted(codes)
    ids = np.where(np.pad(letters, (0, 1))[places] == codes, places + len(RESERVED), UNKNOWN_ID)
    ids[codes == 0], ids[codes == 1] = START_ID, END_ID
    return ids.astype(np.int32)


class LetterModel:
    """N-grams of letters, and the language's productive prefixes and suffixes."""

    def __init__(self, arrays: Mapping[str, Array] | None) -> None:
        self._arrays = arrays
        self.prefixes: dict[str, float] = {}  # log10 of how many words are made with each
        self.suffixes: dict[str, float] = {}
        if arrays is not None:
            self._table = BackoffTable.from_arrays(arrays)
            for name, affixes in ("prefixes", self.prefixes), ("suffixes", self.suffixes):
                uses = arrays[f"{name}.uses"].tolist()
                affixes.update(zip(unpack_strings(arrays[name]), uses, strict=True))

    def log10(self, words: Sequence[str]) -> Floats:
        """Of each spelling among all that a new word could have, and of its unlikeliest letter."""
        lengths = np.array([len(word) for word in words], np.int64)
        if self._arrays is None or not words:
            return np.stack([-1.0 * lengths, np.full(len(words), -2.0)], axis=1)
        letters = self._table.score(spell_out(words, self._arrays["letters"])).log10
        firsts = bounds_of(lengths + 2)[:-1]
        return np.stack([np.add.reduceat(letters, firsts), np.minimum.reduceat(letters, firsts)], 1)

    def derivation(self, word: str, stems: Mapping[str, int]) -> float:
        """How productive the best affix is that makes this word from one of `stems`; else 0."""
        best = 0.0
        for cut in range(1, len(word) - SHORTEST_STEM + 1):
            if word[:cut] in self.prefixes and word[cut:] in stems:
                best = max(best, self.prefixes[word[:cut]])
            if word[-cut:] in self.suffixes and word[:-cut] in stems:
                best = max(best, self.suffixes[word[-cut:]])
        return best

    def differ_by_suffix(self, one: str, other: str) -> bool:
        """Whether the two may be forms of one word."""
        stem = min(len(one), len(other))
        while one[:stem] != other[:stem]:
            stem -= 1
        endings = {one[stem:], other[stem:]} - {""}
        return stem >= SHORTEST_STEM and endings <= self.suffixes.keys()
