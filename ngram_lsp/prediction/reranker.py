"""The final distribution: the mixture, with probability moved among its likeliest words."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.network import FeatureNetwork, Features
from ngram_lsp.prediction.context import Candidates
from ngram_lsp.prediction.features import word_features
from ngram_lsp.prediction.mixture import Mixture, tilted

SHORTLIST = 24

# Notes, messages and list items often lack the full stop that the edited corpus would have.
_OMITTED_STOPS = 0.03


class Prediction:
    def __init__(self, mixture: Mixture, reranker: FeatureNetwork | None) -> None:
        self.mixture, self.context = mixture, mixture.context
        self.shortlist = mixture.shortlist(SHORTLIST)
        self._listed = Candidates(self.context, self.shortlist)
        self._by_component = mixture.by_component(self._listed)
        self._mixed = mixture.probabilities(self._by_component)
        self._unlisted = np.maximum(1 - self._mixed.sum(axis=1, keepdims=True), 1e-5)
        self.outcomes = after = np.hstack([self._mixed, self._unlisted])  # before reranking
        if reranker:
            shared = {name: values[:, None] for name, values in mixture.features.items()}
            after = reranked(self.outcomes, reranker({**self.word_features(), **shared}))
        listed, unlisted = np.hsplit(after, [SHORTLIST])
        self._unlisted_scale = unlisted / self._unlisted

        stop = self.context.models.id(".")
        omitted = listed * (self.shortlist == stop) * (_OMITTED_STOPS * (stop != UNKNOWN_ID))
        self.of_shortlist: Floats = listed - omitted
        self.of_shortlist[:, -1] += omitted.sum(axis=1)  # the last is always `</s>`

    def word_features(self) -> Features:
        features = {
            f"{name} probability": np.log(self._by_component[name] + component.negligible)
            for name, component in self.mixture.components.items()
        }
        return features | {
            **word_features(self.context, self._listed),
            "probability": np.log(self._mixed + 1e-6),
            "share of the best": self._mixed / (self._mixed.max(axis=1, keepdims=True) + 1e-6),
            "unlisted probability": self._unlisted,
        }

    def probabilities(self, words: Ints) -> Floats:
        """Given a row of words for each position."""
        return self._final(words, self.mixture.by_component(Candidates(self.context, words)))

    def scores(self, tokens: Ints) -> Scores:
        """Of one token at each position. A word that is new to all gets the probability of any."""
        asked = np.column_stack([tokens, np.full(len(tokens), UNKNOWN_ID)])
        by_component = self.mixture.by_component(Candidates(self.context, asked))
        own, unknown = self._final(asked, by_component).T
        orders = [
            np.where(by_component[name][:, 0] > 0, component.order, 1)
            for name, component in self.mixture.components.items()
        ]
        log10 = np.log10(np.maximum(np.where(own > 0, own, unknown), 1e-30))
        return Scores(log10, np.max(orders, axis=0))

    @cached_property
    def distribution(self) -> Floats:
        """The probability of every word, in a context of one position."""
        probabilities = self.mixture.distribution()
        probabilities *= self._unlisted_scale[0]
        probabilities[self.shortlist[0]] = self.of_shortlist[0]
        return probabilities

    def _final(self, words: Ints, by_component: dict[str, Floats]) -> Floats:
        unlisted = self.mixture.probabilities(by_component) * self._unlisted_scale
        matches = words[..., None] == self.shortlist[:, None]
        listed = (matches * self.of_shortlist[:, None]).sum(axis=2)
        final: Floats = np.where(matches.any(axis=2), listed, unlisted)
        return final


def reranked(outcomes: Floats, outputs: Floats) -> Floats:
    """The outcomes are each word of a shortlist, which has an output, and then all others."""
    logits = np.zeros_like(outcomes)
    logits[:, :SHORTLIST] = outputs.reshape(-1, SHORTLIST)
    return tilted(outcomes, logits)
