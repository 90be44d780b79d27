"""The fitted network that turns a candidate's features into its odds against the text as typed."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.checking import unnamed_weights
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.records import FEATURE_NAMES, feature_rows
from ngram_lsp.checking.usage import Usage
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.network import FeatureNetwork, Network
from ngram_lsp.preferences import Code, Sensitivity

SECTION = "checker"
Thresholds = Mapping[Code, float]  # the probability of a mistake from which each is reported


class Classifier:
    def __init__(
        self, network: FeatureNetwork, thresholds: Mapping[Sensitivity, Thresholds]
    ) -> None:
        self._stored, self.thresholds = network, thresholds
        # Only the kinds of edit that it was fitted on can be judged.
        self.kinds = [kind for kind in KINDS if f"kind.{kind.name}" in network.inputs]
        first, *others = network.network.weights
        by_name = dict(zip(network.inputs, first, strict=True))
        unused = np.zeros(first.shape[1], np.float32)
        first = np.array([by_name.get(name, unused) for name in FEATURE_NAMES])
        self._network = Network([first, *others], network.network.biases)

    @classmethod
    def of(cls, model: Model) -> "Classifier":
        """The weights hold no words, so a model too small to fit its own borrows them."""
        if arrays := model.section(SECTION):
            thresholds = json.loads(arrays["thresholds"].tobytes())
            return cls(FeatureNetwork.from_arrays(arrays, "classifier"), thresholds)
        if arrays := model.section(unnamed_weights.SECTION):
            return cls(unnamed_weights.network(arrays), unnamed_weights.THRESHOLDS)
        return _bundled()

    def to_arrays(self) -> dict[str, Array]:
        thresholds = np.frombuffer(json.dumps(self.thresholds).encode(), np.uint8)
        return self._stored.to_arrays("classifier") | {"thresholds": thresholds}

    def odds(self, candidates: Array, usage: Usage | None = None) -> Floats:
        """Without `usage`, as for a writer of whom nothing is known."""
        odds = self.odds_of_rows(feature_rows(candidates, usage))
        for number, kind in enumerate(KINDS):
            if (
                usage
                and kind.allowed_at
                and len(rows := np.flatnonzero(candidates["kind"] == number))
            ):
                odds[rows] *= kind.allowed_at(usage.draft, candidates["position"][rows])
        return odds

    def odds_of_rows(self, features: Floats) -> Floats:
        return np.exp(self._network(features)[:, 0].clip(-30, 30).astype(np.float64))


@cache
def _bundled() -> Classifier:
    return Classifier.of(Model.open(BUNDLED))
