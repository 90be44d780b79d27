"""The genres of the personal and shared models, each weighed by its fit to the text in hand."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.genres import Genre, genres_of
from ngram_lsp.model.models import Models, UserModel
from ngram_lsp.prediction.followers import Followers, in_table
from ngram_lsp.prediction.sparse_rows import Entries, SparseRows
from ngram_lsp.prediction.word_rates import WordRates, rates_of, sums

_TRIAL_SHARE = 0.3  # of the rates whose fit is measured
_TELLING_TOKENS = 1000  # the latest, by which the genres are weighed
_HALF_SURE = 15  # tokens, from which the weights are half as sharp as they get
_SHARPNESS = 20  # tokens' worth of evidence that the weights rest on, at most
_SMALL_GENRE = 2000  # tokens, at which half of its rates are borrowed from the base


def fit(rates: Floats, base_rates: Floats) -> Floats:
    """The log of how much likelier words become when some rates are mixed into the base's."""
    gains: Floats = np.log1p(_TRIAL_SHARE * ((rates + 1e-7) / (base_rates + 1e-7) - 1))
    return gains


class _Source:
    def __init__(self, model: UserModel, genre: Genre) -> None:
        self.model, self.table = model, genre.table
        self.tokens = int(genre.counts.sum())
        self.rates = rates_of(genre.counts.astype(np.float32))  # by its model's own ids

    def rates_of(self, ids: Ints) -> Floats:
        own = self.model.to_own(ids)
        return np.where(own == UNKNOWN_ID, 0, self.rates.take(own))


class UserTexts:
    def __init__(self, models: Models, base: WordRates) -> None:
        self._base = base
        self.sources = [
            _Source(each, g) for each in models.user_models for g in genres_of(each.model)
        ]
        self._weighed = lru_cache(maxsize=4)(lambda weights: UserText(self.sources, weights, base))

    def suiting(self, ids: Ints) -> "UserText":
        """The genre that fits best weighs one; the others less, as a tempered posterior would."""
        ids = ids[-_TELLING_TOKENS:]
        if len(self.sources) < 2:
            return self._weighed((1.0,) * len(self.sources))
        base = self._base.of_word.take(ids, mode="clip")
        gains = np.zeros(len(self.sources))
        for number, source in enumerate(self.sources):
            borrowed = _SMALL_GENRE / (_SMALL_GENRE + source.tokens)
            gains[number] = fit(source.rates_of(ids) * (1 - borrowed) + base * borrowed, base).sum()
        weights = np.exp(_SHARPNESS * (gains - gains.max()) / (len(ids) + _HALF_SURE))
        return self._weighed(tuple(weights.round(1).tolist()))  # rounded, so that they recur


class UserText:
    """Weighted genres, as if they were one text."""

    def __init__(
        self, sources: Sequence[_Source], weights: Sequence[float], base: WordRates
    ) -> None:
        self._sources = [each for each, weight in zip(sources, weights, strict=True) if weight]
        self._weights = np.array([weight for weight in weights if weight], np.float32)
        # By the root of its size, a long genre says more of word rates without drowning the rest.
        says = self._weights * np.sqrt([source.tokens for source in self._sources])
        self.tokens = float(says.sum() ** 2 / max(self._weights.sum(), 1))
        self.of_word = np.zeros(len(base.of_word), np.float32)
        for source, say in zip(self._sources, says, strict=True):
            self.of_word[source.model.shared_ids] += source.rates * (say / says.sum())
        self.words = np.flatnonzero(self.of_word > 0)
        self.of_row = sums(base.row_of[self.words], self.of_word[self.words], len(base.of_row))

    def followers(self, ids: Ints, positions: int, top: int) -> dict[int, Followers]:
        """As `in_table`. A genre counts for more after a word that it uses more."""
        if not self._sources:
            return Followers.of_no_table(positions, top)
        ids, last = ids[-positions - top :], ids[-positions:]
        rates = np.array([source.rates_of(last) + (last == START_ID) for source in self._sources])
        weights = self._weights[:, None] * (rates > 0)
        rates *= weights
        weights = rates * weights.max(axis=0) / (rates.max(axis=0) + 1e-30)
        found = [in_table(s.table, s.model.to_own(ids), positions, top) for s in self._sources]
        return {
            order: self._merged([each[order] for each in found], weights)
            for order in range(2, top + 1)
        }

    def _merged(self, by_source: Sequence[Followers], weights: Floats) -> Followers:
        """`weights` are by source and position."""
        row_of = np.zeros(weights.shape[1], np.intp)
        if not any(len(followers.rows.keys) for followers in by_source):
            return by_source[0]
        for followers in by_source:
            keys = row_of * len(row_of) + followers.row_of
            _, examples, row_of = np.unique(keys, return_index=True, return_inverse=True)
        parts, backoff = [], np.ones(len(row_of), np.float32)
        for source, followers, weight in zip(self._sources, by_source, weights, strict=True):
            entries = followers.rows.entries(followers.row_of[examples]).scaled(weight[examples])
            parts.append(entries._replace(words=source.model.shared_ids[entries.words]))
            backoff = np.minimum(backoff, 1 - weight * (1 - followers.backoff))
        return Followers(SparseRows.summing(Entries.joined(parts), len(examples)), row_of, backoff)
