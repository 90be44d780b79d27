"""The estimators. Each turns what was seen after some contexts into the same two columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.lm.options import Smoothing

STEP_DOWN = 0.4  # stupid back-off's weight
KATZ_LIMIT = 5  # Good-Turing trusts counts above this
TALLIED = KATZ_LIMIT + 3  # counts of counts are kept for 0 to 6, and then for all the rest
BUCKETS = 16  # of contexts, by the logarithm of their count
FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


class Estimate(NamedTuple):
    probability: Floats  # P(w | h) for each n-gram
    backoff: Floats  # for each context, what the next lower order is scaled by for other words


@dataclass(frozen=True)
class Seen:
    """Some n-grams of one order: all those of each of their contexts."""

    order: int
    is_longest: bool  # no longer history exists: the top order, or n-grams that begin with `<s>`
    vocabulary: int  # V: how many tokens can be predicted
    count: Ints  # c(h w)
    context: Ints  # which h, numbered from 0
    lower: Floats  # P(w | h without its first word); 1 / V below unigrams
    kept: Bools | None  # pruning leaves the others' mass to the back-off weight

    @cached_property
    def total(self) -> Floats:
        """c(h) for each context."""
        return np.bincount(self.context, self.count).astype(float, copy=False)

    def sum_kept(self, values: Floats | Ints) -> Floats:
        kept = values if self.kept is None else values * self.kept
        return np.bincount(self.context, kept).astype(float, copy=False)

    def interpolate(self, share: Floats | Ints, whole: Floats) -> Estimate:
        """P(w | h) = share(h w) / whole(h) + what is left over * the lower order."""
        left = whole - self.sum_kept(share)
        probability = left.take(self.context)
        probability *= self.lower
        probability += share
        probability /= whole.take(self.context)
        return Estimate(probability, left / whole)

    def pass_down(self) -> Estimate:
        return Estimate(self.lower, np.ones(len(self.total)))


@dataclass(frozen=True)
class Parameters:
    """What an estimator needs besides one context's counts. Rows are orders, from 1."""

    k: float
    m: float
    lambdas: Floats  # a column for each bucket
    tallies: Ints  # column r: how many n-grams were seen r times


def mle(seen: Seen, _: Parameters) -> Estimate:
    return seen.interpolate(seen.count, seen.total)


def add_k(seen: Seen, given: Parameters) -> Estimate:
    """(c + k) / (c(h) + kV) is c / (c(h) + kV), with the rest spread over a uniform order below."""
    if not seen.is_longest:
        return seen.pass_down()
    return seen.interpolate(seen.count, seen.total + given.k * seen.vocabulary)


def unigram_prior(seen: Seen, given: Parameters) -> Estimate:
    if not seen.is_longest and seen.order > 1:
        return seen.pass_down()
    return seen.interpolate(seen.count, seen.total + given.m)


def stupid_backoff(seen: Seen, _: Parameters) -> Estimate:
    return Estimate(seen.count / seen.total[seen.context], np.full(len(seen.total), STEP_DOWN))


def good_turing(seen: Seen, given: Parameters) -> Estimate:
    ratios = katz_ratios(given.tallies[seen.order - 1])
    discounted = seen.count * ratios.take(seen.count, mode="clip")
    taken = seen.sum_kept(discounted)
    # A context whose counts are all trusted leaves nothing over, so it is given one more.
    whole = np.where(taken < seen.total - 1e-9, seen.total, seen.total + 1)
    unclaimed = 1 - seen.sum_kept(seen.lower)
    is_full = seen.sum_kept(np.ones_like(seen.count)) == seen.vocabulary
    whole[is_full] = taken[is_full]
    backoff = np.where(is_full, 1, (1 - taken / whole) / np.maximum(unclaimed, 1e-7))
    return Estimate(discounted / whole[seen.context], backoff)


def jelinek_mercer(seen: Seen, given: Parameters) -> Estimate:
    weight = given.lambdas[seen.order - 1, bucket_of(seen.total)]
    return seen.interpolate(weight[seen.context] * seen.count, seen.total)


def witten_bell(seen: Seen, _: Parameters) -> Estimate:
    distinct_followers = np.bincount(seen.context)
    return seen.interpolate(seen.count, seen.total + distinct_followers)


def kneser_ney(seen: Seen, given: Parameters) -> Estimate:
    discounts = kneser_ney_discounts(given.tallies[seen.order - 1])
    return seen.interpolate(seen.count - discounts.take(seen.count, mode="clip"), seen.total)


def kneser_ney_discounts(tally: Ints) -> Floats:
    """For counts of 0, 1, 2 and more (Chen and Goodman), or fixed ones for too small a text."""
    r = np.arange(1, 4)
    if tally[r].all():
        y = tally[1] / (tally[1] + 2 * tally[2])
        discounts = r - (r + 1) * y * tally[r + 1] / tally[r]
        if (discounts > 0).all():
            return np.append(0, discounts)
    return np.array(FALLBACK_DISCOUNTS)


def katz_ratios(tally: Ints) -> Floats:
    """r* / r for counts from 0; 1 where Good-Turing's estimate is unusable, and past the limit."""
    r = np.arange(1, KATZ_LIMIT + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        trusted = (KATZ_LIMIT + 1) * tally[KATZ_LIMIT + 1] / tally[1]
        ratios = ((r + 1) * tally[r + 1] / (r * tally[r]) - trusted) / (1 - trusted)
    return np.concatenate([[1], np.where((ratios > 0) & (ratios < 1), ratios, 1), [1]])


def bucket_of(context_count: Floats | Ints) -> Ints:
    return np.minimum(np.frexp(context_count)[1], BUCKETS) - 1


class Estimator(NamedTuple):
    formula: Callable[[Seen, Parameters], Estimate]
    needs_tallies: bool = False
    # Below the longest history, count an n-gram once for each distinct word before it.
    counts_continuations: bool = False
    unseen_backoff: float = 1.0  # the weight of a context that never occurred


ESTIMATORS: Mapping[Smoothing, Estimator] = {
    "mle": Estimator(mle, unseen_backoff=0),
    "laplace": Estimator(add_k),
    "add-k": Estimator(add_k),
    "unigram-prior": Estimator(unigram_prior),
    "backoff": Estimator(stupid_backoff, unseen_backoff=STEP_DOWN),
    "good-turing": Estimator(good_turing, needs_tallies=True),
    "interpolation": Estimator(jelinek_mercer),
    "context-interpolation": Estimator(jelinek_mercer),
    "witten-bell": Estimator(witten_bell),
    "kneser-ney": Estimator(kneser_ney, needs_tallies=True, counts_continuations=True),
}
