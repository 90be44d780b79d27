"""The error model: how likely each slip of spelling or typing is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA

from ngram_lsp.arrays import Array, Floats, Ints, draw, pack_strings, unpack_strings

SWAP, DROP, ADD, CHANGE = range(4)
EDGE = "^"  # stands before a word's first letter and after its last
# log10 of each kind's rate, per chance to make it in a mistyped word, for letters with no data.
PLAIN_RATES = np.array([-1.6, -1.3, -2.8, -2.8], np.float32)


class EditOperation(NamedTuple):
    kind: int
    first: str  # the intended letter; `EDGE` for `ADD`
    second: str  # the letter typed, or the second of a swapped pair; `EDGE` for `DROP`
    before: str
    after: str

    @property
    def letters(self) -> tuple[str, ...]:
        return self.first, self.second, self.before, self.after


def edit_operations(intended: str, typed: str) -> Iterator[EditOperation]:
    """A shortest series of slips that turns one word into the other."""
    remaining = OSA.distance(intended, typed)
    meant, got = f"{EDGE}{intended}{EDGE}{EDGE}", f"{EDGE}{typed}{EDGE}{EDGE}"
    i = j = 1
    while remaining:
        if meant[i] == got[j]:
            i, j = i + 1, j + 1
            continue
        remaining -= 1
        swapped = meant[i] == got[j + 1] and meant[i + 1] == got[j]
        if swapped and OSA.distance(meant[i + 2 :], got[j + 2 :]) == remaining:
            yield EditOperation(SWAP, meant[i], meant[i + 1], meant[i - 1], meant[i + 2])
            i, j = i + 2, j + 2
        elif meant[i] != EDGE and OSA.distance(meant[i + 1 :], got[j:]) == remaining:
            yield EditOperation(DROP, meant[i], EDGE, meant[i - 1], meant[i + 1])
            i += 1
        elif got[j] != EDGE and OSA.distance(meant[i:], got[j + 1 :]) == remaining:
            yield EditOperation(ADD, EDGE, got[j], meant[i - 1], meant[i])
            j += 1
        else:
            yield EditOperation(CHANGE, meant[i], got[j], meant[i - 1], meant[i + 1])
            i, j = i + 1, j + 1


class ErrorModel:
    """A slip's log10 rate is the sum of one term for the letter before and one for that after."""

    def __init__(self, alphabet: str = "", terms: Floats | None = None) -> None:
        """`terms[side, kind, first, second, neighbour]`; letters count from 1, 0 is any other."""
        self.alphabet = alphabet
        self._index = {letter: i for i, letter in enumerate(alphabet, 1)}
        plain = np.broadcast_to(PLAIN_RATES[:, None, None, None] / 2, (2, 4, 1, 1, 1))
        self.terms = plain if terms is None else terms

    def indexes(self, letters: "str | tuple[str, ...]") -> list[int]:
        return [self._index.get(letter, 0) for letter in letters]

    def log10(self, intended: str, typed: str) -> float:
        """Of P(typed | intended), given that the word is mistyped."""
        total, term = 0.0, self.terms.item
        for slip in edit_operations(intended, typed):
            first, second, before, after = self.indexes(slip.letters)
            total += term(0, slip.kind, first, second, before)
            total += term(1, slip.kind, first, second, after)
        return total

    def mistype(
        self, word: str, letters: Sequence[str], temper: float, rng: np.random.Generator
    ) -> str:
        """The word with one slip, drawn by its rate to the power `temper`."""
        padded = np.array(self.indexes(EDGE + word + EDGE + EDGE))[:, None]
        edge, others = padded[0], np.array(self.indexes("".join(letters)))
        before, here, after, beyond = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]

        def rates(kind: int, first: Ints, second: Ints, left: Ints, right: Ints) -> Floats:
            by_left, by_right = self.terms[:, kind]
            log10 = by_left[first, second, left] + by_right[first, second, right]
            halved = 0.3 if kind in (ADD, CHANGE) else 0  # tempering favours their many rare cases
            chances: Floats = 10 ** (temper * log10.astype(float).ravel() - halved)
            return chances

        options = {
            SWAP: rates(SWAP, here, after, before, beyond)[:-1],
            DROP: rates(DROP, here, edge, before, after),
            ADD: rates(ADD, edge, others, padded[:-2], padded[1:-1]),
            CHANGE: rates(CHANGE, here, others, before, after),
        }
        kind = list(options)[draw(np.array([each.sum() for each in options.values()]), rng)]
        at = draw(options[kind], rng)
        if kind == SWAP:
            return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if kind == DROP:
            return word[:at] + word[at + 1 :]
        at, letter = divmod(at, len(letters))
        return word[:at] + letters[letter] + word[at + (kind == CHANGE) :]

    def to_arrays(self) -> dict[str, Array]:
        return {"alphabet": pack_strings([self.alphabet]), "slips": self.terms.astype(np.float16)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "ErrorModel":
        if "slips" not in arrays:
            return cls()
        return cls(unpack_strings(arrays["alphabet"])[0], arrays["slips"])
