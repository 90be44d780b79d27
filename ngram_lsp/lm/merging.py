"""Merging Kneser-Ney models of several texts into one table, by generalised count merging.

Each model g gives an n-gram a discounted share of its context h, and backs off for the rest:

    P(w | h) = sum over g of weight_g(h) * share_g(h w) + what is left * P(w | shorter h)
    weight_g(h) is proportional to scale_g * count_g(h) ** power_g

So a small text can win the contexts that it knows, and has no say in the others. Each order has
its own scales and powers, fitted on held-out text (after Hsu, 2007).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.links import ByOrder, Links, locate, probabilities
from ngram_lsp.lm.table import ABSENT, NEVER, BackoffTable, Level
from ngram_lsp.markers import START_ID

_ITERATIONS = 60
_PULL = 2e-5  # towards the first guess, for the parameters that held-out text says little about
_FIRST_POWER = 0.7


@dataclass(frozen=True)
class Component:
    """One text's model, over the n-grams that the merged table is to hold."""

    shares: ByOrder  # of a unigram, its whole probability
    counts: ByOrder  # as contexts

    @classmethod
    def of(cls, model: BackoffTable, counts: ByOrder, links: Links) -> "Component":
        shares = {1: model.unigrams}
        found: Ints = np.arange(model.size)
        for order, context in links.context.items():
            shares[order] = np.zeros(len(context), np.float32)
            if order <= model.order:
                shorter, found = found, model.find(order, found[context], links.word[order])
                held = np.flatnonzero(found != ABSENT)
                lower = probabilities(model, order - 1, shorter[links.ending[order][held]])
                lower *= 10 ** model.levels[order - 2].backoff[shorter[context[held]]]
                shares[order][held] = (probabilities(model, order, found[held]) - lower).clip(0)
        return cls(shares, counts)


def merge(
    pool: BackoffTable, links: Links, components: Sequence[Component], ids: Ints, weights: Floats
) -> BackoffTable:
    """The n-grams of `pool`, with the probabilities that best predict the weighted tokens."""
    parameters = fit_merging(Trial(pool, links, components, ids, weights))
    unigram_scales = np.exp(parameters[0, 0])
    merged = unigram_scales @ np.array([each.shares[1] for each in components])
    merged /= unigram_scales.sum()
    levels = []
    for order, context in links.context.items():
        shares, whole = np.zeros(len(context)), np.ones(pool.ngrams[order - 2])
        for each, log_scale, power in zip(components, *parameters[order - 1], strict=True):
            weight = _weight(each.counts[order - 1], log_scale, power)
            shares += weight[context] * each.shares[order]
            whole += weight
        shares /= whole[context]
        backoff = 1.0 - np.bincount(context, shares, len(whole))
        levels.append(Level(pool.levels[order - 2].keys, _log10(merged), _log10(backoff)))
        merged = shares + backoff[context] * merged[links.ending[order]]
    levels.append(Level(pool.levels[-1].keys, _log10(merged), np.empty(0, np.float32)))
    return BackoffTable(levels, pool.size)


def _weight(counts: Floats, log_scale: Floats, power: Floats) -> Floats:
    """Beside these, backing off outright has a weight of one."""
    weight: Floats = np.exp(log_scale + power * np.log(np.maximum(counts, 1))) * (counts > 0)
    return weight


def _log10(values: Floats) -> Floats:
    return np.log10(np.maximum(values, 10**NEVER)).astype(np.float32)


@dataclass(frozen=True)
class _Step:
    """One order of the formula, at the tokens whose context the pool holds. Rows are components."""

    tokens: Ints
    counts: Floats
    shares: Floats
    taken: Floats  # by all the context's n-grams


class Trial:
    """The merged model's loss on held-out tokens, as a function of its parameters."""

    def __init__(
        self,
        pool: BackoffTable,
        links: Links,
        components: Sequence[Component],
        ids: Ints,
        weights: Floats,
    ) -> None:
        self.shape = pool.order, 2, len(components)  # by order: the log scales, and the powers
        asked, found = np.flatnonzero(ids != START_ID), locate(pool, ids, pool.order)
        self._weights = weights[asked] / weights[asked].sum()
        self._unigrams = np.array([each.shares[1][ids[asked]] for each in components])
        self._steps = []
        for order, context in links.context.items():
            tokens = np.flatnonzero(found[order - 1][asked - 1] != ABSENT)
            contexts, ngrams = found[order - 1][asked[tokens] - 1], found[order][asked[tokens]]
            size = pool.ngrams[order - 2]
            counts = _rows(each.counts[order - 1][contexts] for each in components)
            shares = _rows(np.append(each.shares[order], [0.0])[ngrams] for each in components)
            taken = _rows(np.bincount(context, c.shares[order], size)[contexts] for c in components)
            self._steps.append(_Step(tokens, counts, shares, taken))

    def loss(self, parameters: Floats) -> tuple[float, Floats]:
        """The cross-entropy, and its gradient."""
        parameters = parameters.astype(np.float32)[..., None]
        mix = np.exp(parameters[0, 0]) / np.exp(parameters[0, 0]).sum()
        probability = (mix * self._unigrams).sum(axis=0, dtype=np.float64)
        slopes = [mix * (self._unigrams - probability.astype(np.float32))]
        backoffs = []
        for step, (log_scales, powers) in zip(self._steps, parameters[1:], strict=True):
            mix = _weight(step.counts, log_scales, powers)
            mix /= 1 + mix.sum(axis=0)
            gains = step.shares - step.taken * probability[step.tokens].astype(np.float32)
            gain = np.einsum("ct,ct->t", mix, gains)
            probability[step.tokens] += gain
            slopes.append(mix * (gains - gain))
            backoffs.append(1 - np.einsum("ct,ct->t", mix, step.taken))

        gradient = np.zeros(self.shape)
        upstream = (-self._weights / probability).astype(np.float32)
        for step, of_order in zip(self._steps[::-1], gradient[:0:-1], strict=True):
            slope, here = slopes.pop(), upstream[step.tokens]
            of_order[:] = slope @ here, (slope * np.log(np.maximum(step.counts, 1))) @ here
            upstream[step.tokens] *= backoffs.pop()
        gradient[0, 0] = slopes.pop() @ upstream
        return float(-self._weights @ np.log(probability)), gradient


def _rows(rows: Iterable[Array]) -> Floats:
    return np.array(list(rows), np.float32)


def fit_merging(trial: Trial) -> Floats:
    first = np.zeros(trial.shape)
    first[:, 1] = _FIRST_POWER

    def objective(flat: Floats) -> tuple[float, Floats]:
        loss, gradient = trial.loss(flat.reshape(trial.shape))
        moved = flat - first.ravel()
        return loss + _PULL * float(moved @ moved), gradient.ravel() + 2 * _PULL * moved

    options = {"maxiter": _ITERATIONS}
    best = minimize(objective, first.ravel(), jac=True, method="L-BFGS-B", options=options)
    return np.reshape(best.x, trial.shape)
