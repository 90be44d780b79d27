"""What the models and the text so far have to say, at a run of positions."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.cache import BySpan, WordCache
from ngram_lsp.prediction.context_ratio import ContextRatio
from ngram_lsp.prediction.correspondence import with_places
from ngram_lsp.prediction.followers import Followers, in_table, in_text
from ngram_lsp.prediction.history import History, Place
from ngram_lsp.prediction.user_text import UserText
from ngram_lsp.prediction.word_rates import WordRates

_TOP_ORDER = 4  # of the n-grams of a table that are components of their own
_CACHE_ORDERS = (2, 3, 4)
_RECENT_TOKENS = 120
_NEURAL_REACH = 2000  # tokens; more than the feed-forward LM or the topic model reads


class Context:
    """For the tokens at `first` and after, up to the one that would follow the history.

    A position sees only the tokens before it, of which there must be one. `size` bounds the ids.
    """

    def __init__(
        self, models: Models, rates: WordRates, user: UserText, text: History, first: int, size: int
    ) -> None:
        self.models, self.rates, self.user, self.size = models, rates, user, size
        ids = text.ids.astype(np.intp)  # which every lookup would otherwise convert them to
        self.positions = positions = len(ids) - first + 1
        self.ages = np.arange(1, _RECENT_TOKENS + 1)
        now = np.arange(first, first + positions)[:, None]
        self.recent_ids = ids.take(now - self.ages, mode="clip")  # by position, the latest first
        self.sentence_lengths = (self.recent_ids == START_ID).argmax(axis=1) + 1
        self.sentence_places = text.places.take(now[:, 0] - self.sentence_lengths, mode="clip")
        # The document's first word, once it is written.
        opening = int((text.places == Place.FIRST).argmax()) + 1
        is_written = (now[:, 0] > opening) & (text.places[opening - 1] == Place.FIRST)
        self.first_words = np.where(is_written, ids.take(opening, mode="clip"), START_ID)

        table, in_base = models.base.table, models.to_base(ids[-positions - _NEURAL_REACH :])
        self.base_followers = in_table(table, in_base, positions, max(table.order, _TOP_ORDER))
        self.user_followers = user.followers(ids, positions, _TOP_ORDER)
        self.mail_followers = Followers.of_no_table(positions, _TOP_ORDER)
        if rates.mail:
            placed = with_places(in_base, text.places[-len(in_base) :], models.base_size)
            self.mail_followers = in_table(rates.mail, placed, positions, _TOP_ORDER)
        in_cache = in_text(ids, first, _CACHE_ORDERS)
        self.cache_followers = dict(zip(_CACHE_ORDERS, in_cache, strict=True))
        self.ratio = ContextRatio(rates, in_base, positions)
        self.cache = WordCache(ids, first, size)


class Candidates:
    """Words at positions, with the lookups that many parts share."""

    def __init__(self, context: Context, ids: Ints, positions: Ints | None = None) -> None:
        """Without `positions`, each row of `ids` is for one of the first."""
        self._context, self.ids = context, ids
        self._positions = np.arange(len(ids))[:, None] if positions is None else positions

    def of(self, by_word: Array) -> Array:
        return by_word.take(self.ids, mode="clip")

    def of_unit(self, by_position_and_unit: Floats) -> Floats:
        return self._gathered(by_position_and_unit, self._units)

    @cached_property
    def rows(self) -> Ints:
        return self.of(self._context.rates.row_of)

    @cached_property
    def _units(self) -> Ints:
        return self.of(self._context.rates.unit_of)

    @cached_property
    def within_ratio(self) -> Floats:
        return self._gathered(self._context.ratio.within, self.rows)

    @cached_property
    def ratio(self) -> Floats:
        return self.of_unit(self._context.ratio.of_unit) * self.within_ratio

    @cached_property
    def mild_ratio(self) -> Floats:
        """Milder within the class, for frequencies that already tell of the topic."""
        return self.of_unit(self._context.ratio.of_unit) * np.sqrt(self.within_ratio)

    @cached_property
    def cache_counts(self) -> BySpan:
        return self._context.cache.counts(self.ids)

    def _gathered(self, values: Floats, columns: Ints) -> Floats:
        if self._positions.ndim > columns.ndim:  # the same words at every position
            return values.take(columns, axis=1)
        found: Floats = values.take(self._positions * values.shape[1] + columns)
        return found


class EveryWord(Candidates):
    """All the models' words at the first position, for which most lookups can be spared."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, context.rates.words[None])
        self.rows = self.of(context.rates.row_of)

    def of(self, by_word: Array) -> Array:
        return by_word[None, : self.ids.size]

    @cached_property
    def ratio(self) -> Floats:
        ratio, sizes = self._context.ratio, self._context.rates.unit_sizes
        by_row: Floats = ratio.of_unit[0].repeat(sizes) * ratio.within[0]
        return by_row.take(self.rows, mode="clip")
