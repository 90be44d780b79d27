"""The mixture itself: a gate weighs the components, then a judge corrects the likeliest words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import Network
from ngram_lsp.prediction.components import Evidence

SECTION = "mixture.4"  # renumber it when the features change; older weights are then left unused
SHORTLIST = 24

# Notes, messages and list items often lack the full stop that the edited corpus would have.
_OMITTED_STOPS = 0.03
_BLOCK = 256  # positions that are predicted together
_MEMORY = 1 << 17  # tokens of a draft that count, so that time stays linear


@dataclass(frozen=True)
class Weights:
    """The fitted networks. A model that lacks them uses the components' starting weights."""

    gate: Network | None = None
    judge: Network | None = None

    @classmethod
    def of(cls, models: Models) -> "Weights":
        arrays = models.base.section(SECTION)
        if arrays is None:
            return cls()
        return cls(Network.from_arrays(arrays, "gate"), Network.from_arrays(arrays, "judge"))

    def to_arrays(self) -> dict[str, Array]:
        assert self.gate and self.judge
        return self.gate.to_arrays("gate") | self.judge.to_arrays("judge")


class Prediction:
    """A normalised distribution at each position of the evidence."""

    def __init__(self, evidence: Evidence, weights: Weights) -> None:
        self.evidence = evidence
        self.context = evidence.context_features()
        self.shares = evidence.starting_weights
        if weights.gate:
            self.shares = tilted(self.shares, weights.gate(self.context))
        self.shares = self.shares / self.shares.sum(axis=1, keepdims=True)

        self.shortlist = evidence.shortlist(self.shares, SHORTLIST)
        self._components = evidence.probabilities(self.shortlist)
        listed = self._mixed(self._components)
        rest = np.maximum(1 - listed.sum(axis=1, keepdims=True), 1e-5)
        self.unjudged = np.hstack([listed, rest])  # the shortlist, then all other words together
        judged = self.unjudged
        if weights.judge:
            features = with_context(self.word_features(), self.context)
            judged = tilted(judged, corrections(weights.judge(features)))
        omitted = judged[:, :-1] * (self.shortlist == evidence.full_stop) * _OMITTED_STOPS
        self.of_shortlist: Floats = judged[:, :-1] - omitted
        self.of_shortlist[:, -1] += omitted.sum(axis=1)  # the last is always `</s>`
        self._rest_scale = judged[:, -1:] / rest

    def word_features(self) -> Floats:
        listed = self.unjudged[:, :-1]
        own = self.evidence.word_features(self.shortlist, self._components)
        best = listed.max(axis=1, keepdims=True)
        rest = np.broadcast_to(self.unjudged[:, -1:], listed.shape)
        return np.dstack([own, np.log(listed + 1e-6), listed / (best + 1e-6), rest])

    def probability(self, words: Ints, components: Floats) -> Floats:
        """Given a row of words for each position, and the evidence's probabilities of them."""
        others = self._mixed(components) * self._rest_scale
        listed = words[..., None] == self.shortlist[:, None]
        judged = (listed * self.of_shortlist[:, None]).sum(axis=2)
        probabilities: Floats = np.where(listed.any(axis=2), judged, others)
        return probabilities

    @cached_property
    def distribution(self) -> Floats:
        """The probability of every word, at the first position."""
        probabilities = self.evidence.blend(self.shares[0] * self._rest_scale[0])
        probabilities[self.shortlist[0]] = self.of_shortlist[0]
        return probabilities

    def _mixed(self, components: Floats) -> Floats:
        mixed: Floats = (components @ self.shares[..., None])[..., 0]
        return mixed


def tilted(shares: Floats, logits: Floats) -> Floats:
    """Each row of shares, multiplied by the exponentials and normalised."""
    raised = shares * np.exp(np.clip(logits, -30, 30))
    normalised: Floats = raised / raised.sum(axis=1, keepdims=True)
    return normalised


def with_context(word_features: Floats, context: Floats) -> Floats:
    """The judge's input: one row for each word of each shortlist."""
    shared = np.broadcast_to(context[:, None], (len(context), SHORTLIST, context.shape[1]))
    joined = np.concatenate([word_features, shared], axis=2, dtype=np.float32)
    return joined.reshape(-1, joined.shape[2])


def corrections(outputs: Floats) -> Floats:
    """The judge's output by position, and a zero for the words off the shortlist."""
    by_position = outputs.reshape(-1, SHORTLIST)
    return np.hstack([by_position, np.zeros_like(by_position[:, :1])])


def predict_next(models: Models, ids: Ints, size: int) -> Prediction:
    """For the one token that follows `ids`."""
    ids = ids[_oldest(len(ids)) :]
    return Prediction(Evidence(models, ids, len(ids), size), models.part(Weights.of))


def blocks(length: int) -> Iterator[slice]:
    """Every token but the first, in the runs that are predicted together."""
    for start in range(0, length if length > 1 else 0, _BLOCK):
        yield slice(max(start, 1), min(start + _BLOCK, length))


def evidence_for(models: Models, ids: Ints, size: int, block: slice) -> Evidence:
    oldest = _oldest(block.start)
    return Evidence(models, ids[oldest : block.stop - 1], block.start - oldest, size)


def _oldest(position: int) -> int:
    return max(position - position % _BLOCK - _MEMORY, 0)
