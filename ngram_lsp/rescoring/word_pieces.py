"""From the probabilities of the model's next token to those of our words.

One step of the model rates every word by its first token. Words that begin alike share that
token's probability as the n-grams would.
"""

from collections.abc import Sequence

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.text.tokens import fold

_NO_PIECE = 0


class WordPieces:
    """For a word after a space, or for one after a line break, a bracket or the like.

    Tokenizing every word would take seconds, so each is taken to begin with the longest token that
    it can, until `correct` says otherwise.
    """

    def __init__(self, pieces: Sequence[str], is_spaced: bool, words: Sequence[str]) -> None:
        usable = [p.removeprefix(" ") if p.startswith(" ") == is_spaced else "" for p in pieces]
        # A word splits differently with a capital: "quen-ch", but "Qu-ench".
        self._cases = [
            _FirstPieces([p if p[:1].isupper() == has_capital else "" for p in usable], words)
            for has_capital in (False, True)
        ]
        self.corrected: set[str] = set()

    def correct(self, written: str, word: int | None, token: int) -> None:
        """Note a word's real first token. `word` is its place among the words, if it has one."""
        self.corrected.add(written)
        if written[1:] == written[1:].lower():  # a heading's capitals are not the word's own
            self._cases[written[0].isupper()].correct(fold(written), word, token)

    def word_probabilities(self, tokens: Floats, prior: Floats, new_words: Sequence[str]) -> Floats:
        """Given that a word comes next. `prior` is for the words, and then for `new_words`."""
        lower, capital = (case.shared_out(tokens, prior, new_words) for case in self._cases)
        either = lower + capital
        probabilities: Floats = either / (either.sum() + 1e-30)
        return probabilities


class _FirstPieces:
    def __init__(self, pieces: Sequence[str], words: Sequence[str]) -> None:
        keys = list(map(fold, pieces))
        letters = dict.fromkeys(key for key in keys if key[:1].isalpha())
        self._numbers = {key: number for number, key in enumerate(letters, _NO_PIECE + 1)}
        self._longest = max(map(len, letters), default=0)
        self._of_token = np.array([self._numbers.get(key, _NO_PIECE) for key in keys])
        self._of_word = np.fromiter(map(self._longest_piece, words), np.intp, len(words))
        self._of_new_word: dict[str, int] = {}

    def correct(self, key: str, word: int | None, token: int) -> None:
        if word is None:
            self._of_new_word[key] = self._of_token[token]
        else:
            self._of_word[word] = self._of_token[token]

    def shared_out(self, tokens: Floats, prior: Floats, new_words: Sequence[str]) -> Floats:
        new = [self._of_new_word.get(key) or self._longest_piece(key) for key in new_words]
        pieces = np.concatenate([self._of_word, np.array(new, np.intp)])
        size = len(self._numbers) + 1
        by_model = np.bincount(self._of_token, tokens, size)
        by_model[_NO_PIECE] = 0
        ratios = by_model / (np.bincount(pieces, prior, size) + 1e-30)
        shares: Floats = prior * ratios.astype(np.float32).take(pieces)
        return shares

    def _longest_piece(self, key: str) -> int:
        for end in range(min(len(key), self._longest), 0, -1):
            if number := self._numbers.get(key[:end]):
                return number
        return _NO_PIECE
