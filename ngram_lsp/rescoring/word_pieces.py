"""From the probabilities of the model's next token to those of our words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.text.tokens import fold

_NO_PIECE = 0


class WordPieces:
    """The tokens that can begin a word, whatever their capitals: those with a space, or without.

    A word is taken to begin with the longest that it can, so one step of the model rates them all.
    """

    def __init__(self, pieces: Sequence[str], is_spaced: bool, words: Sequence[str]) -> None:
        keys = [
            fold(piece.removeprefix(" ")) if piece.startswith(" ") == is_spaced else ""
            for piece in pieces
        ]
        letters = dict.fromkeys(key for key in keys if key[:1].isalpha())
        self._numbers = {key: number for number, key in enumerate(letters, _NO_PIECE + 1)}
        self._longest = max(map(len, letters), default=0)
        self._of_token = np.array([self._numbers.get(key, _NO_PIECE) for key in keys])
        self._of_word = np.fromiter(map(self._first_piece, words), np.intp, len(words))
        self._of_new_word = lru_cache(maxsize=1 << 16)(self._first_piece)

    def word_probabilities(self, tokens: Floats, prior: Floats, new_words: Sequence[str]) -> Floats:
        """Given that a word comes next. Words that begin alike share as they do in `prior`.

        `prior` is for the words given at first, and then for `new_words`.
        """
        new = np.fromiter(map(self._of_new_word, new_words), np.intp, len(new_words))
        pieces: Ints = np.concatenate([self._of_word, new])
        size = len(self._numbers) + 1
        by_model = np.bincount(self._of_token, tokens, size)
        by_prior = np.bincount(pieces, prior, size)
        by_model[_NO_PIECE] = 0
        by_model *= by_prior > 0
        ratios = by_model / (by_prior * by_model.sum() + 1e-300)
        probabilities: Floats = prior * ratios[pieces]
        return probabilities

    def _first_piece(self, word: str) -> int:
        for end in range(min(len(word), self._longest), 0, -1):
            if number := self._numbers.get(word[:end]):
                return number
        return _NO_PIECE
