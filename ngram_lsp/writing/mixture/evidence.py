"""What each component of the mixture expects next, at a run of positions in a text."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of
from ngram_lsp.markers import START_ID
from ngram_lsp.writing.mixture.background import Background
from ngram_lsp.writing.mixture.followers import CONTEXTS, Seen, in_draft, in_extras, in_table
from ngram_lsp.writing.mixture.rates import SPANS, DraftRates
from ngram_lsp.writing.mixture.tally import WORD_BITS, Tally
from ngram_lsp.writing.mixture.topics import Topic
from ngram_lsp.writing.models import Models

# Every component is a distribution of its own. Beside each is its weight in a model that has no
# fitted ones, which is also where fitting starts.
COMPONENTS = {
    "base": 1.0,
    # Rates of words, reshaped to the classes that the context calls for.
    "base rates": 0.25,
    "extra rates": 0.05,
    "topic rates": 0.1,
    "draft rates just now": 0.02,
    "draft rates lately": 0.04,
    "draft rates all along": 0.04,
    # The followers of a context; their weight shrinks with its novelty.
    "base after 1": 0.01,
    "base after 2": 0.01,
    "base after 3": 0.01,
    "extra after 1": 0.2,
    "extra after 2": 0.8,
    "extra after 3": 2.0,
    "draft after 1": 0.2,
    "draft after 2": 0.8,
    "draft after 3": 1.5,
    "draft after 5": 3.0,
    "draft after a gap": 0.03,
    "draft after 2 classes": 0.05,
}
_STARTING_WEIGHTS = np.array(list(COMPONENTS.values()), np.float32)
_RATES, _DRAFT_RATES, _FOLLOWERS = slice(1, 7), slice(4, 7), slice(7, None)
_ORDERS = np.array([2, 3, 4, 2, 3, 4, 2, 3, 4, 6, 1, 1])  # of each kind of follower's n-gram

_NOTABLE = 0.004  # the share of a component from which a word may reach the shortlist
_RECENT_TOKENS = np.arange(1, 121)
_TINY = np.float32(1e-30)


class Evidence:
    """For the tokens at `first` and after, up to the one that would follow `ids`.

    A position sees only the tokens before it, of which there must be one. `size` bounds the ids.
    """

    def __init__(self, models: Models, ids: Ints, first: int, size: int) -> None:
        self.size = size
        self.positions = positions = len(ids) - first + 1
        self._models, self._ids, self._first = models, ids, first
        self._background = background = models.part(Background)
        classes = background.class_of.take(ids, mode="clip")

        table = models.base.table
        tail = models.to_base(ids[-positions - table.order :])
        self._base = list(in_table(table, tail, positions))
        self._base += [Seen.nothing(positions)] * (CONTEXTS - len(self._base))
        self._gather_followers(
            *self._base[:CONTEXTS],
            *in_extras(models, ids, positions),
            *in_draft(ids, ids, first, (1, 2, 3, 4, 5), (1, 2, 3, 5)),
            *in_draft(ids, ids, first, (2,), (2,)),
            *in_draft(ids, classes, first, (1, 2), (2,)),
        )

        self._classes, self._class_novelty = background.class_probabilities(classes, positions)
        self._fit = self._classes / (background.base_class_rates + 1e-9)
        self._rates = DraftRates(ids, first, size)
        self._topic = Topic(background.topics, ids, first)
        self._rate_totals = np.column_stack(
            [
                self._fit @ background.base_class_rates,
                self._fit @ background.extra_class_rates,
                np.einsum("pc,pc->p", self._fit, self._topic.by_class),
                self._rates.class_total(background.class_of, self._fit),
            ]
        )
        self._lengths = self._rates.total(np.ones(len(self._rates.words), np.float32))

        trust = np.ones((positions, len(COMPONENTS)), np.float32)
        trust[:, _RATES] = self._rate_totals > 1e-12
        trust[:, 2] *= background.extra_tokens / (background.extra_tokens + 1000)
        trust[:, _FOLLOWERS] = np.maximum(1 - self._novelty, 0.05) * (self._totals > 0)
        self.starting_weights: Floats = trust * _STARTING_WEIGHTS

    def _gather_followers(self, *kinds: Seen) -> None:
        """Lay the kinds of context end to end, so that one search serves them all."""
        offsets = bounds_of(np.array([seen.groups.max() + 1 for seen in kinds]))
        self._groups = np.array([seen.groups for seen in kinds]).T + offsets[:-1]
        self._novelty = np.array([seen.novelty for seen in kinds]).T
        shifts = (offsets[:-1] << WORD_BITS).tolist()
        keys = np.concatenate([s.tally.keys + at for s, at in zip(kinds, shifts, strict=True)])
        weights = np.concatenate([seen.tally.weights for seen in kinds])
        self._followers = Tally(keys, weights)
        bounds = self._followers.bounds(int(offsets[-1]))
        sizes = np.diff(bounds)
        totals, peaks = np.zeros((2, len(sizes)), np.float32)
        totals[sizes > 0] = np.add.reduceat(weights, bounds[:-1][sizes > 0])
        peaks[sizes > 0] = np.maximum.reduceat(weights, bounds[:-1][sizes > 0])
        notable = np.flatnonzero(weights > np.repeat(totals * _NOTABLE, sizes))
        self._notable = Tally(keys[notable], weights[notable])
        self._totals, self._sizes = totals[self._groups], sizes[self._groups]
        self._peaks = peaks[self._groups] / (self._totals + _TINY)

    def context_features(self) -> Floats:
        """A row for each position, from which to judge how far each component can be trusted."""
        background, rates = self._background, self._rates
        before = self._ids.take(self._now() - [1, 2], mode="clip")
        base, extra = (
            of_word.take(rates.words, mode="clip")
            for of_word in (background.base_rates, background.extra_rates)
        )
        # How much better the extras know the words that the draft has used.
        kinship = rates.total(np.log(0.7 + 0.3 * (extra + 1e-7) / (base + 1e-7)))
        amounts = [
            self._sizes + 0.5,
            self._totals + 0.02,
            self._novelty + 1e-3,
            self._rate_totals[:, 1:3] + 0.01,
            (self._rate_totals[:, 3:] + 0.1) / (self._lengths + 1),
            self._lengths[:, -1] + 1,
            np.full(self.positions, background.extra_tokens + 30),
            self._class_novelty + 1e-4,
            self._classes.max(axis=1),
            background.base_rates.take(before, mode="clip") + 1e-8,
        ]
        shares = [
            self._peaks,
            kinship[:, 1:] / (self._lengths[:, 1:] + 10) * bool(background.extra_tokens),
            self._topic.strength,
            background.is_word.take(before, mode="clip"),
            before == START_ID,
            background.capital_share.take(before[:, 0], mode="clip") / 255,
        ]
        return np.column_stack([np.log(np.column_stack(amounts)), *shares]).astype(np.float32)

    def probabilities(self, words: Ints) -> Floats:
        """By position, word and component, given a row of words for each position."""
        background = self._background
        result = np.empty((*words.shape, len(COMPONENTS)), np.float32)
        followers = self._followers.at(self._groups[:, :, None], words[:, None, :])
        result[..., _FOLLOWERS] = (followers / (self._totals[..., None] + _TINY)).swapaxes(1, 2)

        base = self._models.base.table.unigrams.take(words, mode="clip")
        base *= (words < self._models.base_size) & (words != START_ID)
        for length, seen in enumerate(self._base):
            is_own = length < CONTEXTS
            found = followers[:, length] if is_own else seen.tally.at(seen.groups[:, None], words)
            base = np.where(found > 0, found, base * seen.novelty[:, None])
        result[..., 0] = base

        result[..., 1] = background.base_rates.take(words, mode="clip")
        result[..., 2] = background.extra_rates.take(words, mode="clip")
        result[..., 3] = self._topic.at(words)
        result[..., _DRAFT_RATES] = self._rates.at(words)
        result[..., _RATES] *= self._fit_of(words)[..., None] / (self._rate_totals[:, None] + _TINY)
        return result

    def word_features(self, words: Ints, probabilities: Floats) -> Floats:
        """By position and word: what tells whether the mixture over- or underrates it."""
        background = self._background
        rate = background.base_rates.take(words, mode="clip") + 1e-8
        extra = background.extra_rates.take(words, mode="clip") * background.extra_tokens
        counts = self._rates.at(words)
        amounts = [
            probabilities[..., :2] + 1e-6,
            probabilities[..., 2:] + 1e-4,
            rate,
            self._fit_of(words) + 1e-3,
            extra + 0.3,
            (extra + 0.5) / (rate * background.extra_tokens + 0.5),
            self._topic.at(words) / rate + 0.3,
            counts + 0.1,
            (counts + 0.3) / (rate[..., None] * self._lengths[:, None] + 0.3),
        ]
        shares = [
            background.is_word.take(words, mode="clip"),
            background.capital_share.take(words, mode="clip") / np.float32(255),
            background.topics.burstiness.take(words, mode="clip") / np.float32(64),
            words[..., None] == self._ids.take(self._now() - [1, 2, 3], mode="clip")[:, None],
        ]
        return np.dstack([np.log(np.dstack(amounts)), *shares])

    def shortlist(self, weights: Floats, count: int) -> Ints:
        """Roughly the likeliest words at each position, from the peaks of each component."""
        background = self._background
        scales = weights[:, _FOLLOWERS] / (self._totals + _TINY)
        reaching = np.cumprod(self._novelty[:, CONTEXTS - 1 : 0 : -1], axis=1)[:, ::-1]
        scales[:, : CONTEXTS - 1] += weights[:, :1] * reaching
        scales[:, CONTEXTS - 1] += weights[:, 0]
        places, followers, shares = self._notable.rows(self._groups.ravel())
        shares *= scales.ravel()[places]

        scales = weights[:, _RATES] / (self._rate_totals + _TINY)
        leaders = np.tile(background.class_leaders, (self.positions, 1))
        recent = self._ids.take(self._now() - _RECENT_TOKENS, mode="clip")
        fading = np.exp(-_RECENT_TOKENS / SPANS[:, None], dtype=np.float32)
        words = np.hstack([leaders, recent])
        rates = np.hstack(
            [scales[:, :1] * background.base_rates[leaders[0]], scales[:, 3:] @ fading]
        )
        rates *= self._fit_of(words) * (words != START_ID)
        rows, columns = np.nonzero(rates > 2e-4)

        kept = shares > 2e-4
        likely = Tally.of(
            np.concatenate([places[kept] // self._groups.shape[1], rows]),
            np.concatenate([followers[kept], words[rows, columns]]),
            np.concatenate([shares[kept], rates[rows, columns]]),
        )
        return likely.heaviest(self.positions, count)

    def blend(self, weights: Floats) -> Floats:
        """The weighted sum of the components for every word, at the first position."""
        background, known = self._background, self._models.size
        scales = weights[_RATES] / (self._rate_totals[0] + _TINY)
        blend = np.zeros(self.size, np.float32)
        np.multiply(background.base_rates[:known], scales[0], out=blend[:known])
        if background.extra_tokens:
            blend[:known] += background.extra_rates[:known] * scales[1]
        blend[background.topics.words] += self._topic.at_first * scales[2]
        blend[self._rates.words] += self._rates.at_first @ scales[3:]
        blend[:known] *= self._fit[0].take(background.class_of[:known])
        blend[known:] *= self._fit[0, background.class_of[-1]]

        base = self._models.base.table.unigrams.copy()
        for seen in self._base:
            base *= seen.novelty[0]
            _, words, found = seen.tally.rows(seen.groups[:1])
            base[words] = found
        base *= weights[0]
        blend[: len(base)] += base
        kinds, words, shares = self._followers.rows(self._groups[0])
        np.add.at(blend, words, shares * (weights[_FOLLOWERS] / (self._totals[0] + _TINY))[kinds])
        blend[START_ID] = 0
        return blend

    def _now(self) -> Ints:
        return np.arange(self._first, self._first + self.positions)[:, None]

    def _fit_of(self, words: Ints) -> Floats:
        """How much likelier than usual each word's class is here."""
        classes = self._background.class_of.take(words, mode="clip")
        return self._fit[np.arange(self.positions)[:, None], classes]


def longest_match(probabilities: Floats) -> Ints:
    """The order of the longest n-gram that gave any of these components' probabilities."""
    orders: Ints = np.where(probabilities[..., _FOLLOWERS] > 0, _ORDERS, 1).max(axis=-1)
    return orders
