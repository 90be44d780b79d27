"""What each component of the mixture expects next, at a run of positions in a text."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.writing.mixture.background import Background
from ngram_lsp.writing.mixture.followers import CONTEXTS, Seen, in_draft, in_extras, in_table
from ngram_lsp.writing.mixture.rates import SPANS, DraftRates
from ngram_lsp.writing.mixture.tally import WORD_BITS, Tally
from ngram_lsp.writing.mixture.topics import Topic
from ngram_lsp.writing.mixture.window import WIDTH
from ngram_lsp.writing.models import Models

# Every component is a distribution of its own. Beside each is its weight in a model that has no
# fitted ones, which is also where fitting starts.
COMPONENTS = {
    "base": 1.0,
    # Rates of words, reshaped to the units that the context calls for.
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
    # The base's followers of one word, reshaped to the topic.
    "topic after 1": 0.1,
}
_STARTING_WEIGHTS = np.array(list(COMPONENTS.values()), np.float32)
_RATES, _DRAFT_RATES, _FOLLOWERS = slice(1, 7), slice(4, 7), slice(7, -1)
_ORDERS = np.array([2, 3, 4, 2, 3, 4, 2, 3, 4, 6])  # of each kind of follower's n-gram

_NOTABLE = 0.004  # the share of a component from which a word may reach the shortlist
_RECENT_TOKENS = 120
_FADING = np.exp(-np.arange(1, _RECENT_TOKENS + 1) / SPANS[:, None], dtype=np.float32)
_TINY = np.float32(1e-30)


class Evidence:
    """For the tokens at `first` and after, up to the one that would follow `ids`.

    A position sees only the tokens before it, of which there must be one. `size` bounds the ids.
    """

    def __init__(self, models: Models, ids: Ints, first: int, size: int) -> None:
        ids = ids.astype(np.intp)  # which every lookup would otherwise convert them to
        self.size = size
        self.positions = positions = len(ids) - first + 1
        self._models, self._ids, self._first = models, ids, first
        self._background = background = models.part(Background)
        self.full_stop = background.full_stop

        table = models.base.table
        tail = models.to_base(ids[-positions - table.order :])
        self._base = list(in_table(table, tail, positions))
        self._base += [Seen.nothing(positions)] * (CONTEXTS - len(self._base))
        self._gather_followers(
            *self._base[:CONTEXTS],
            *in_extras(models, ids, positions),
            *in_draft(ids, first),
        )

        now = np.arange(first, first + positions)[:, None]
        self._before = ids.take(now - np.arange(1, _RECENT_TOKENS + 1), mode="clip")
        self._class_fit, self._class_novelty = background.fit_by_classes(ids, positions)
        window_fit = background.fit_by_window(self._before[:, :WIDTH])
        self._window_fit = self._class_fit if window_fit is None else window_fit
        self._fit = np.sqrt(self._class_fit * self._window_fit)
        self.rates = DraftRates(ids, first, size)
        self._topic = Topic(background.topics, ids, first)
        self._topic_total = self._topic.follower_total(self._base[0])
        self._rate_totals = np.column_stack(
            [
                self._fit @ background.base_unit_rates,
                self._fit @ background.extra_unit_rates,
                self._topic.unit_total(self._fit),
                self.rates.unit_total(background.unit_of, self._fit),
            ]
        )
        self._lengths = self.rates.total(np.ones(len(self.rates.words), np.float32))

        trust = np.ones((positions, len(COMPONENTS)), np.float32)
        trust[:, _RATES] = self._rate_totals > 1e-12
        trust[:, 2] *= background.extra_tokens / (background.extra_tokens + 1000)
        trust[:, _FOLLOWERS] = np.maximum(1 - self._novelty, 0.05) * (self._totals > 0)
        trust[:, -1] = self._topic_total > 1e-12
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
        background, rates = self._background, self.rates
        before = self._before[:, :2]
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
            self._rate_totals[:, :3] + 0.01,
            (self._rate_totals[:, 3:] + 0.1) / (self._lengths + 1),
            self._lengths[:, -1] + 1,
            np.full(self.positions, background.extra_tokens + 30),
            self._class_novelty + 1e-4,
            self._topic_total + 0.01,
            (self._before == START_ID).argmax(axis=1) + 1,
            (self._fit * background.base_unit_rates).max(axis=1),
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
        factors = self._topic.at(words)
        result[..., 3] = result[..., 1] * factors
        result[..., -1] = followers[:, 0] * factors / (self._topic_total[:, None] + _TINY)
        result[..., _DRAFT_RATES] = self.rates.at(words)
        result[..., _RATES] *= self._of_units(self._fit, words)[..., None] / (
            self._rate_totals[:, None] + _TINY
        )
        return result

    def word_features(self, words: Ints, probabilities: Floats) -> Floats:
        """By position and word: what tells whether the mixture over- or underrates it."""
        background = self._background
        rate = background.base_rates.take(words, mode="clip") + 1e-8
        extra = background.extra_rates.take(words, mode="clip") * background.extra_tokens
        counts = self.rates.at(words)
        amounts = [
            probabilities[..., :2] + 1e-6,
            probabilities[..., 2:] + 1e-4,
            rate,
            self._of_units(self._class_fit, words) + 1e-3,
            self._of_units(self._window_fit, words) + 1e-3,
            extra + 0.3,
            (extra + 0.5) / (rate * background.extra_tokens + 0.5),
            self._topic.at(words) + 0.3,
            counts + 0.1,
            (counts + 0.3) / (rate[..., None] * self._lengths[:, None] + 0.3),
        ]
        shares = [
            background.is_word.take(words, mode="clip"),
            words == END_ID,
            background.capital_share.take(words, mode="clip") / np.float32(255),
            background.topics.burstiness.take(words, mode="clip") / np.float32(64),
            words[..., None] == self._before[:, None, :3],
        ]
        return np.dstack([np.log(np.dstack(amounts)), *shares])

    def shortlist(self, weights: Floats, count: int) -> Ints:
        """Roughly the likeliest words at each position, from the components' peaks; then `</s>`."""
        background = self._background
        scales = weights[:, _FOLLOWERS] / (self._totals + _TINY)
        reaching = np.cumprod(self._novelty[:, CONTEXTS - 1 : 0 : -1], axis=1)[:, ::-1]
        scales[:, : CONTEXTS - 1] += weights[:, :1] * reaching
        scales[:, CONTEXTS - 1] += weights[:, 0]
        places, followers, shares = self._notable.rows(self._groups.ravel())
        shares *= scales.ravel()[places]

        scales = weights[:, _RATES] / (self._rate_totals + _TINY)
        leaders = np.repeat(background.leaders[None], self.positions, axis=0)
        recent = self._before
        words = np.hstack([leaders, recent])
        rates = np.hstack(
            [scales[:, :1] * background.base_rates[leaders[0]], scales[:, 3:] @ _FADING]
        )
        rates *= self._of_units(self._fit, words) * (words > END_ID)
        rows, columns = np.nonzero(rates > 2e-4)

        kept = (shares > 2e-4) & (followers > END_ID)
        likely = Tally.of(
            np.concatenate([places[kept] // self._groups.shape[1], rows]),
            np.concatenate([followers[kept], words[rows, columns]]),
            np.concatenate([shares[kept], rates[rows, columns]]),
        )
        # Whether a sentence can end depends on all of it, so the judge always has a say.
        return np.column_stack(
            [likely.heaviest(self.positions, count - 1), np.full(self.positions, END_ID)]
        )

    def blend(self, weights: Floats) -> Floats:
        """The weighted sum of the components for every word, at the first position."""
        background, topics, known = self._background, self._background.topics, self._models.size
        scales = weights[_RATES] / (self._rate_totals[0] + _TINY)
        blend = np.zeros(self.size, np.float32)
        np.multiply(background.base_rates[:known], scales[0], out=blend[:known])
        blend[background.extra_words] += background.extra_rates[background.extra_words] * scales[1]
        blend[topics.words] += self._topic.at_first * topics.rates[:-1] * scales[2]
        blend[self.rates.words] += self.rates.at_first @ scales[3:]
        spare = self._fit[0].take(background.unit_of[:known], mode="clip")
        blend[:known] *= spare
        blend[known:] *= self._fit[0, background.unit_of[-1]]

        base = spare[: self._models.base_size]
        reaching = np.cumprod([weights[0], *(seen.novelty[0] for seen in reversed(self._base))])
        np.multiply(self._models.base.table.unigrams, reaching[-1], out=base)
        for seen, scale in zip(self._base, reaching[-2::-1], strict=True):
            words, found = seen.tally.row(seen.groups[0])
            base[words] = found * scale
        blend[: len(base)] += base

        words, found = self._base[0].tally.row(self._base[0].groups[0])
        scale = weights[-1] / (self._topic_total[0] + _TINY)
        blend[words] += found * self._topic.at(words[None])[0] * scale
        kinds, words, shares = self._followers.rows(self._groups[0])
        np.add.at(blend, words, shares * (weights[_FOLLOWERS] / (self._totals[0] + _TINY))[kinds])
        blend[START_ID] = 0
        return blend

    def _of_units(self, values: Floats, words: Ints) -> Floats:
        units = self._background.unit_of.take(words, mode="clip")
        return values.take(np.arange(0, values.size, values.shape[1])[:, None] + units)


def longest_match(probabilities: Floats) -> Ints:
    """The order of the longest n-gram that gave any of these components' probabilities."""
    orders: Ints = np.where(probabilities[..., _FOLLOWERS] > 0, _ORDERS, 1).max(axis=-1)
    return orders
