"""What each component of the mixture expects next, at a run of positions in a text."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.background import Background
from ngram_lsp.prediction.context_ratio import Fit
from ngram_lsp.prediction.followers import CONTEXTS, Seen, in_draft, in_extras, in_table
from ngram_lsp.prediction.rates import SPANS, DraftRates
from ngram_lsp.prediction.sparse_rows import WORD_BITS, Tally

# Every component is a distribution of its own. Beside each is its weight in a model that has no
# fitted ones, which is also where fitting starts.
COMPONENTS = {
    "base": 1.0,
    # Rates of words, reshaped by their fit to the context.
    "base rates": 0.5,
    "extra rates": 0.05,
    "habit rates": 0.1,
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
    # The base's followers of one word, reshaped by their leans and the writer's habits.
    "leaning after 1": 0.1,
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
        self._models = models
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
        self._fit = fit = Fit(background, ids, positions)
        self.rates = DraftRates(ids, first, size)
        self._leaning_total = fit.follower_total(self._base[0])
        self._rate_totals = np.zeros((positions, 6), np.float32)
        self._rate_totals[:, 0] = fit.total
        if background.extra_tokens:
            self._rate_totals[:, 1] = fit.total_of(background.extra_row_rates)
            self._rate_totals[:, 2] = fit.total_of(background.row_rates * background.habits)
        self._own_fits = fit.of_own(self.rates.words)
        self._rate_totals[:, 3:] = self.rates.varying_total(self._own_fits)
        self._lengths = self.rates.total(np.ones(len(self.rates.words), np.float32))

        trust = np.ones((positions, len(COMPONENTS)), np.float32)
        trust[:, _RATES] = self._rate_totals > 1e-12
        self._rate_scales = trust[:, _RATES] / (self._rate_totals + _TINY)
        trust[:, 2:4] *= background.extra_tokens / (background.extra_tokens + 1000)
        trust[:, _FOLLOWERS] = np.maximum(1 - self._novelty, 0.05) * (self._totals > 0)
        trust[:, -1] = self._leaning_total > 1e-12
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
            self._fit.class_novelty + 1e-4,
            self._leaning_total + 0.01,
            (self._before == START_ID).argmax(axis=1) + 1,
            (self._fit.by_unit * background.unit_rates).max(axis=1),
            background.base_rates.take(before, mode="clip") + 1e-8,
        ]
        shares = [
            self._peaks,
            kinship[:, 1:] / (self._lengths[:, 1:] + 10) * bool(background.extra_tokens),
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

        habits = background.habits[background.row_of.take(words, mode="clip")]
        leans = self._fit.lean(words)
        fits = self._fit.of_units(self._fit.by_unit, words) * leans
        result[..., 1] = background.base_rates.take(words, mode="clip") * fits
        result[..., 2] = background.extra_rates.take(words, mode="clip") * fits
        result[..., 3] = result[..., 1] * habits
        result[..., _DRAFT_RATES] = self.rates.at(words) * self._fit.of_own(words)[..., None]
        result[..., _RATES] *= self._rate_scales[:, None]
        result[..., -1] = followers[:, 0] * leans * habits / (self._leaning_total[:, None] + _TINY)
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
            self._fit.of_units(self._fit.by_classes, words) + 1e-3,
            self._fit.of_units(self._fit.by_window, words) + 1e-3,
            extra + 0.3,
            (extra + 0.5) / (rate * background.extra_tokens + 0.5),
            self._fit.lean(words) + 0.03,
            counts + 0.1,
            (counts + 0.3) / (rate[..., None] * self._lengths[:, None] + 0.3),
        ]
        shares = [
            background.is_word.take(words, mode="clip"),
            words == END_ID,
            background.capital_share.take(words, mode="clip") / np.float32(255),
            background.burstiness.take(words, mode="clip") / np.float32(64),
            words[..., None] == self._before[:, None, :3],
        ]
        return np.dstack([np.log(np.dstack(amounts)), *shares])

    def shortlist(self, weights: Floats, count: int) -> Ints:
        """Roughly the likeliest words at each position, from the components' peaks; then `</s>`."""
        scales = weights[:, _FOLLOWERS] / (self._totals + _TINY)
        reaching = np.cumprod(self._novelty[:, CONTEXTS - 1 : 0 : -1], axis=1)[:, ::-1]
        scales[:, : CONTEXTS - 1] += weights[:, :1] * reaching
        scales[:, CONTEXTS - 1] += weights[:, 0]
        places, followers, shares = self._notable.rows(self._groups.ravel())
        shares *= scales.ravel()[places]

        scales = weights[:, _RATES] * self._rate_scales
        at, fitting, masses = self._fit.notable
        recent = self._before
        of_recent = (scales[:, 3:] @ _FADING) * self._fit.of_own(recent)

        positions = np.concatenate(
            [places // self._groups.shape[1], at, np.arange(recent.size) // recent.shape[1]]
        )
        words = np.concatenate([followers, fitting, recent.ravel()])
        masses = masses * (scales[:, 0] + scales[:, 2])[at]
        shares = np.concatenate([shares, masses, of_recent.ravel()])
        kept = (shares > 2e-4) & (words > END_ID)
        likely = Tally.of(positions[kept], words[kept], shares[kept])
        # Whether a sentence can end depends on all of it, so the judge always has a say.
        return np.column_stack(
            [likely.heaviest(self.positions, count - 1), np.full(self.positions, END_ID)]
        )

    def blend(self, weights: Floats) -> Floats:
        """The weighted sum of the components for every word, at the first position."""
        background, known = self._background, self._models.size
        scales, (fits, leans) = weights[_RATES] * self._rate_scales[0], self._fit.first_by_row()
        by_row = fits * (scales[0] + scales[2] * background.habits)
        blend = np.empty(self.size, np.float32)
        by_row.take(background.row_of[:known], mode="clip", out=blend[:known])
        blend[:known] *= background.base_rates[:known]
        blend[known:] = 0
        used, rows, rates = background.extra_entries
        np.add.at(blend, used, rates * fits.take(rows) * scales[1])
        np.add.at(blend, self.rates.words, (self.rates.at_first @ scales[3:]) * self._own_fits[0])

        reaching = np.cumprod([weights[0], *(seen.novelty[0] for seen in reversed(self._base))])
        base = self._models.base.table.unigrams * np.float32(reaching[-1])
        for seen, scale in zip(self._base, reaching[-2::-1], strict=True):
            words, found = seen.tally.row(seen.groups[0])
            base[words] = found * scale
        blend[: len(base)] += base

        words, found = self._base[0].tally.row(self._base[0].groups[0])
        scale = weights[-1] / (self._leaning_total[0] + _TINY)
        factors = (leans * background.habits).take(background.row_of.take(words))
        np.add.at(blend, words, found * factors * scale)
        kinds, words, shares = self._followers.rows(self._groups[0])
        np.add.at(blend, words, shares * (weights[_FOLLOWERS] / (self._totals[0] + _TINY))[kinds])
        blend[START_ID] = 0
        return blend


def longest_match(probabilities: Floats) -> Ints:
    """The order of the longest n-gram that gave any of these components' probabilities."""
    orders: Ints = np.where(probabilities[..., _FOLLOWERS] > 0, _ORDERS, 1).max(axis=-1)
    return orders
