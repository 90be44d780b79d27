"""The distributions over the next word that the mixture weighs."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.model.network import Features
from ngram_lsp.prediction.cache import SPANS
from ngram_lsp.prediction.context import Candidates, Context, EveryWord
from ngram_lsp.prediction.followers import Followers, triggered
from ngram_lsp.prediction.sparse_rows import WORD_BITS, WORD_MASK, Entries

_TRUSTED_TOKENS = 1000  # of user text, at which its word rates get half their weight
_LEAST_TRUST = 0.05  # in a context's followers, however high its back-off weight
_TINY = 1e-12

Distribution = tuple[Ints | slice, Floats]  # words, and their probabilities


class Component(ABC):
    """A distribution at each position of a context."""

    prior: Floats  # its weight at each position before the gate; zero where it knows nothing
    features: Features = {}  # noqa: RUF012 - by which the gate judges it
    order = 1  # of the n-gram behind each of its probabilities
    negligible = 1e-4  # a probability that the reranker need not tell from zero

    @abstractmethod
    def probabilities(self, words: Candidates) -> Floats: ...

    @abstractmethod
    def distribution(self) -> Distribution:
        """Every word that is possible at the first position."""

    def peaks(self) -> Sequence[Entries]:
        """By position, roughly the probabilities of words that it alone could make likely."""
        return ()


def components_of(context: Context) -> dict[str, Component]:
    """By the names that fitted weights know them by. The numbers are their prior weights."""
    base, own, cache = context.base_followers, context.user_followers, context.cache_followers
    user, mail = context.user, context.mail_followers
    trust = user.tokens / (user.tokens + _TRUSTED_TOKENS)
    cached = _CachedWords(context)
    return {
        "back-off": BackoffModel(1.0, context),
        "base unigram": BaseUnigram(0.5, context),
        "user unigram": UserUnigram(0.15 * trust, context),
        "short cache": CacheUnigram(0.04, context, "short", cached),
        "long cache": CacheUnigram(0.06, context, "long", cached),
        "base 2-gram": Ngrams(0.01, base[2], order=2),
        "base 3-gram": Ngrams(0.01, base[3], order=3),
        "base 4-gram": Ngrams(0.01, base[4], order=4),
        "user 2-gram": Ngrams(0.2, own[2], order=2),
        "user 3-gram": Ngrams(0.8, own[3], order=3),
        "user 4-gram": Ngrams(2.0, own[4], order=4),
        "cache 2-gram": Ngrams(0.2, cache[2], order=2),
        "cache 3-gram": Ngrams(0.8, cache[3], order=3),
        "cache 4-gram": Ngrams(3.0, cache[4], order=4),
        "mail 2-gram": Ngrams(0.03, mail[2], order=2),
        "mail 3-gram": Ngrams(0.03, mail[3], order=3),
        "mail 4-gram": Ngrams(0.03, mail[4], order=4),
        "topic 2-gram": TopicBigrams(0.1, context),
        "triggers": Ngrams(0.05, _triggered(context), order=1),
    }


class BackoffModel(Component):
    """The base model's word n-grams."""

    negligible = 1e-6

    def __init__(self, weight: float, context: Context) -> None:
        self._unigrams = context.models.base.table.unigrams
        self.prior = np.full(context.positions, weight, np.float32)
        # From the top order down, each with the back-off weight that reaches it.
        self._orders: list[tuple[Followers, Floats]] = []
        self._to_unigrams: Floats = np.ones(context.positions, np.float32)
        for followers in reversed(context.base_followers.values()):
            self._orders.append((followers, self._to_unigrams))
            self._to_unigrams = self._to_unigrams * followers.backoff

    def probabilities(self, words: Candidates) -> Floats:
        is_known = (words.ids < len(self._unigrams)) & (words.ids != START_ID)
        result: Floats = words.of(self._unigrams) * is_known * self._to_unigrams[:, None]
        for followers, reach in reversed(self._orders):
            seen = followers.weights(words.ids)
            np.copyto(result, seen * reach[:, None], where=seen > 0)
        return result

    def distribution(self) -> Distribution:
        result = self._unigrams * self._to_unigrams[0]
        for followers, reach in reversed(self._orders):
            words, seen = followers.first()
            result[words] = seen * reach[0]
        return slice(len(result)), result

    def peaks(self) -> Sequence[Entries]:
        return [followers.notable.scaled(reach) for followers, reach in self._orders]


class Ngrams(Component):
    """The words seen after one length of context, with no back-off."""

    def __init__(self, weight: float, followers: Followers, order: int) -> None:
        self.order = order
        self._followers = followers
        total = followers.row_totals[followers.row_of]
        self._scale = _inverse(total)
        self.prior = weight * np.maximum(1 - followers.backoff, _LEAST_TRUST) * (total > 0)
        self.features = {
            "followers": np.log(followers.rows.sizes[followers.row_of] + 0.5),
            "total": np.log(total + 0.02),
            "back-off": np.log(followers.backoff + 1e-3),
            "peak": followers.rows.reduced(np.maximum)[followers.row_of] * self._scale,
        }

    def probabilities(self, words: Candidates) -> Floats:
        return self._followers.weights(words.ids) * self._scale[:, None]

    def distribution(self) -> Distribution:
        words, weights = self._followers.first()
        return words, weights * self._scale[0]

    def peaks(self) -> Sequence[Entries]:
        return [self._followers.notable.scaled(self._scale)]


class _Reshaped(Component):
    """Word frequencies times a ratio for the context, over their total."""

    def __init__(self, weight: float, context: Context, total: Floats) -> None:
        self._context, self._scale = context, _inverse(total)
        self.prior = (total > _TINY) * np.float32(weight)
        self.features = {"total": np.log(total + 0.01)}

    @abstractmethod
    def _masses(self, words: Candidates) -> Floats: ...

    @abstractmethod
    def _support(self) -> Candidates:
        """The words that have a frequency at the first position, ascending."""

    def probabilities(self, words: Candidates) -> Floats:
        return self._masses(words) * self._scale[: len(words.ids), None]

    def distribution(self) -> Distribution:
        support = self._support()
        (words,) = support.ids
        is_gapless = words[-1] == len(words) - 1
        return slice(len(words)) if is_gapless else words, self.probabilities(support)[0]


class BaseUnigram(_Reshaped):
    negligible = 1e-6

    def __init__(self, weight: float, context: Context) -> None:
        super().__init__(weight, context, context.ratio.of_unit @ context.rates.of_unit)

    def _masses(self, words: Candidates) -> Floats:
        return words.of(self._context.rates.of_word) * words.ratio

    def _support(self) -> Candidates:
        return EveryWord(self._context)

    def peaks(self) -> Sequence[Entries]:
        return [self._context.ratio.notable.scaled(self._scale)]


class UserUnigram(_Reshaped):
    def __init__(self, weight: float, context: Context) -> None:
        user, nothing = context.user, np.zeros(context.positions, np.float32)
        total = context.ratio.total(user.of_row) if user.tokens else nothing
        super().__init__(weight, context, total)

    def _masses(self, words: Candidates) -> Floats:
        return words.of(self._context.user.of_word) * words.ratio

    def _support(self) -> Candidates:
        return Candidates(self._context, self._context.user.words[None])


class _CachedWords:
    """What the spans of the cache have in common."""

    def __init__(self, context: Context) -> None:
        words, everywhere = context.cache.words, np.arange(context.positions)[:, None]
        self.totals = context.cache.total(Candidates(context, words, everywhere).mild_ratio)
        self.at_first = Candidates(context, words[None])
        self.recent = Candidates(context, context.recent_ids)


class CacheUnigram(_Reshaped):
    """The words of the text so far, over one span of its cache."""

    def __init__(self, weight: float, context: Context, span: str, cached: _CachedWords) -> None:
        total = cached.totals[span]
        super().__init__(weight, context, total)
        self._span, self._cached = span, cached
        self.features = {"total": np.log((total + 0.1) / (context.cache.lengths[span] + 1))}

    def _masses(self, words: Candidates) -> Floats:
        return words.cache_counts[self._span] * words.mild_ratio

    def _support(self) -> Candidates:
        return self._cached.at_first

    def peaks(self) -> Sequence[Entries]:
        context = self._context
        fading = np.exp(-context.ages / SPANS[self._span], dtype=np.float32)
        masses = self._cached.recent.mild_ratio * fading * self._scale[:, None]
        positions = np.arange(context.positions).repeat(len(fading))
        return [Entries(positions, context.recent_ids.ravel(), masses.ravel())]


class TopicBigrams(_Reshaped):
    """The base's followers of the last word, times their within-class ratios."""

    def __init__(self, weight: float, context: Context) -> None:
        self._followers = followers = context.base_followers[2]
        rows = context.rates.row_of.take(followers.rows.keys & WORD_MASK, mode="clip")
        bounds = followers.rows.bounds.tolist()
        runs = [slice(bounds[row], bounds[row + 1]) for row in followers.row_of.tolist()]
        totals = [
            ratios.take(rows[run]) @ followers.rows.weights[run]
            for ratios, run in zip(context.ratio.within, runs, strict=True)
        ]
        super().__init__(weight, context, np.array(totals, np.float32))

    def _masses(self, words: Candidates) -> Floats:
        return self._followers.weights(words.ids) * words.within_ratio

    def _support(self) -> Candidates:
        return Candidates(self._context, self._followers.first()[0][None])


def _triggered(context: Context) -> Followers:
    """The words that the latest ones trigger, times their context ratios."""
    if (triggers := context.rates.triggers) is None:
        return Followers.none(context.positions)
    rows = triggered(triggers, context.recent_ids)
    words = Candidates(context, rows.keys & WORD_MASK, rows.keys >> WORD_BITS)
    rows.weights *= words.mild_ratio
    return Followers(rows, np.arange(context.positions), np.zeros(context.positions, np.float32))


def _inverse(total: Floats) -> Floats:
    return (total > _TINY) / (total + np.float32(1e-30))
