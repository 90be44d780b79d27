"""The components, weighed by the gate."""

from collections.abc import Iterable, Mapping

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.prediction.components import Component, Distribution
from ngram_lsp.prediction.context import Candidates, Context
from ngram_lsp.prediction.features import context_features
from ngram_lsp.prediction.sparse_rows import Entries, SparseRows
from ngram_lsp.prediction.weights import Weights

_LEAST_VOTE = 1e-4  # the probability from which a component's peak counts towards the shortlist


class Mixture:
    """P(word) is the sum, over the components, of each one's share times its P(word)."""

    def __init__(
        self, context: Context, components: Mapping[str, Component], weights: Weights
    ) -> None:
        self.context, self.components = context, components
        self.features = context_features(context, components)
        self.priors = np.array([each.prior for each in components.values()], np.float32).T
        logits = np.zeros_like(self.priors)
        if weights.gate:
            fitted = dict(zip(weights.components, weights.gate(self.features).T, strict=True))
            for column, name in zip(logits.T, components, strict=True):
                column[:] = fitted.get(name, 0)
        shares = tilted(self.priors, logits).T
        rows = zip(components, shares, shares.max(axis=1) > 0, strict=True)
        self._shares = {name: row for name, row, has_any in rows if has_any}

    def by_component(self, words: Candidates) -> dict[str, Floats]:
        nothing = np.zeros(words.ids.shape, np.float32)
        return {
            name: component.probabilities(words) if name in self._shares else nothing
            for name, component in self.components.items()
        }

    def probabilities(self, by_component: Mapping[str, Floats]) -> Floats:
        terms = ((name, (slice(None), by_component[name])) for name in self._shares)
        return self._sum(terms, next(iter(by_component.values())).shape)

    def distribution(self) -> Floats:
        """The probability of every word, in a context of one position."""
        terms = ((name, self.components[name].distribution()) for name in self._shares)
        probabilities: Floats = self._sum(terms, (1, self.context.size))[0]
        probabilities[START_ID] = 0
        return probabilities

    def _sum(self, terms: Iterable[tuple[str, Distribution]], shape: tuple[int, ...]) -> Floats:
        total = np.zeros(shape, np.float32)
        for name, (words, probabilities) in terms:
            weighed = self._shares[name][:, None] * probabilities
            if isinstance(words, slice):
                total[:, words] += weighed
            else:
                np.add.at(total[0], words, weighed[0].astype(np.float32, copy=False))
        return total

    def shortlist(self, count: int) -> Ints:
        """Roughly the likeliest words at each position, from the components' peaks; then `</s>`."""
        positions = self.context.positions
        votes = Entries.joined(
            [
                peaks.scaled(shares)
                for name, shares in self._shares.items()
                for peaks in self.components[name].peaks()
            ]
        )
        votes = votes.chosen(np.flatnonzero((votes.weights > _LEAST_VOTE) & (votes.words > END_ID)))
        likeliest = SparseRows.summing(votes, positions).heaviest(count - 1)
        # Whether a sentence can end depends on all of it, so the reranker always has a say.
        return np.column_stack([likeliest, np.full(positions, END_ID)])


def tilted(shares: Floats, logits: Floats) -> Floats:
    """Each row of shares, multiplied by the exponentials and normalised."""
    raised = shares * np.exp(np.clip(logits, -30, 30))
    normalised: Floats = raised / raised.sum(axis=1, keepdims=True)
    return normalised
