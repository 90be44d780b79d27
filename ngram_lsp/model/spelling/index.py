"""Finding the words that are spelt, or sound, nearly like a given one."""

import zlib
from collections.abc import Iterable, Mapping, Sequence

import jellyfish
import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.text.chunks import LONGEST_WORD

_ID_BITS = 24


def _signature(word: str) -> int:
    """A bit for each letter and another for its second use; one slip sets or clears one each."""
    bits = 0
    for letter in word:
        bit = 1 << (ord(letter) & 31)
        bits |= bit << 32 if bits & bit else bit
    return bits


class LetterIndex:
    """Words by length, with signatures that rule nearly all of them out at a glance."""

    def __init__(self, words: Sequence[str], arrays: Mapping[str, Array], name: str) -> None:
        self._words = words
        self._ids, self._signatures = arrays[f"{name}.ids"], arrays[f"{name}.signatures"]
        self._first_of_length: list[int] = arrays[f"{name}.lengths"].tolist()

    @staticmethod
    def arrays(words: Sequence[str], ids: Ints, name: str) -> dict[str, Array]:
        lengths = np.array([len(words[i]) for i in ids.tolist()], np.int32)
        ids = ids[np.argsort(lengths, kind="stable")].astype(np.int32)
        return {
            f"{name}.ids": ids,
            f"{name}.signatures": np.array([_signature(words[i]) for i in ids.tolist()], np.uint64),
            f"{name}.lengths": np.sort(lengths).searchsorted(np.arange(LONGEST_WORD + 2)),
        }

    def within(self, typed: str, radius: int) -> dict[int, int]:
        """Each word at most `radius` slips away, with its distance."""
        first, stop = (
            self._first_of_length[min(max(length, 0), LONGEST_WORD + 1)]
            for length in (len(typed) - radius, len(typed) + radius + 1)
        )
        signatures, own = self._signatures[first:stop], np.uint64(_signature(typed))
        near = (np.bitwise_count(signatures & ~own) <= radius).nonzero()[0]
        near = near[np.bitwise_count(~signatures[near] & own) <= radius]
        ids = self._ids[first + near].tolist()
        found = extract(
            typed,
            [self._words[i] for i in ids],
            scorer=OSA.distance,
            score_cutoff=radius,
            limit=None,
        )
        return {ids[place]: distance for _, distance, place in found}


def sound_of(word: str) -> str:
    return jellyfish.metaphone(word.replace("'", ""))


def index_of(entries: Iterable[tuple[str, int]]) -> Ints:
    """A compact map from strings to word ids: each entry is a hash above an id."""
    return np.unique(np.array([_hash(key) | word for key, word in entries], np.int64))


def look_up(index: Ints, key: str) -> list[int]:
    first = _hash(key)
    run = slice(index.searchsorted(first), index.searchsorted(first + (1 << _ID_BITS)))
    return [entry - first for entry in index[run].tolist()]


def _hash(key: str) -> int:
    return (zlib.crc32(key.encode()) << 6 | len(key) % 64) << _ID_BITS
