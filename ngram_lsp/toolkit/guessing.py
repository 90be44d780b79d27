"""Shannon's guessing game: how many tries a character model needs for each next character."""

import math
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.errors import UserError
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import END_ID, RESERVED, UNKNOWN_ID
from ngram_lsp.text.units import SPACE, Characters
from ngram_lsp.toolkit.scorers import is_character_model
from ngram_lsp.training.ngrams import Documents, batches

_MOST_SYMBOLS = 200


@dataclass(frozen=True)
class Game:
    alphabet: str
    text: str
    guesses: Ints  # for each character of the text, from 1
    bits: float  # the model's cross-entropy over the alphabet, a character

    @property
    def distribution(self) -> Ints:
        """How many characters took one guess, two guesses, and so on."""
        return np.bincount(self.guesses - 1, minlength=len(self.alphabet))

    @property
    def blind_bits(self) -> float:
        return math.log2(len(self.alphabet))

    @property
    def bounds(self) -> tuple[float, float]:
        """Shannon's lower and upper bounds on the entropy, from the guesses alone."""
        shares = self.distribution / len(self.guesses)
        tries, falling = np.arange(1, len(shares) + 1), np.sort(shares)[::-1]
        lower = -np.diff(falling, append=0) @ (tries * np.log2(tries))
        return float(lower), float(shares[shares > 0] @ np.log2(1 / shares[shares > 0]))


def play(model: Model, documents: Documents) -> Game:
    """The alphabet is a to z, the space and the model's other letters; others are passed over."""
    if not is_character_model(model):
        raise UserError("The game needs a character model; make one with `train --unit char -o`.")
    alphabet = sorted({SPACE, *ascii_lowercase, *model.vocabulary.words[len(RESERVED) :]})
    if len(alphabet) > _MOST_SYMBOLS:
        raise UserError(f"The game needs an alphabet of at most {_MOST_SYMBOLS} letters.")
    letters, places = model.vocabulary.ids(alphabet), {key: n for n, key in enumerate(alphabet)}
    # Letters that the model never saw share the probability of `<unk>`.
    shares = np.where(letters == UNKNOWN_ID, 1 / max(sum(letters == UNKNOWN_ID), 1), 1)
    splitter, text, guesses, bits = Characters(), "", [], 0.0
    for paragraphs in batches(documents):
        forms = splitter.read(paragraphs).forms
        ids = model.vocabulary.ids(splitter.keys)[forms]
        right = np.array([places.get(key, -1) for key in splitter.keys])[forms]
        asked = np.flatnonzero((forms > END_ID) & (right >= 0))
        odds = np.empty((len(alphabet), len(asked)), np.float32)
        for row, letter, share in zip(odds, letters, shares, strict=True):
            row[:] = share * 10 ** model.table.score(ids, np.full_like(ids, letter)).log10[asked]
        right = right[asked]
        own = odds[right, np.arange(len(asked))]
        comes_first = np.arange(len(alphabet))[:, None] < right
        guesses.append(1 + ((odds > own) | ((odds == own) & comes_first)).sum(axis=0))
        bits += np.log2(odds.sum(axis=0) / own).sum(dtype=float) if own.all() else math.inf
        text += "".join(np.array(alphabet)[right])
    if not text:
        raise UserError("There are no letters to guess.")
    return Game("".join(alphabet), text, np.concatenate(guesses), bits / len(text))
