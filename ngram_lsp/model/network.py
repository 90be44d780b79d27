"""A small feed-forward network, for weighing the evidence of the n-gram tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Array, Floats


@dataclass(frozen=True, eq=False)
class Network:
    weights: list[Floats]
    biases: list[Floats]

    def __call__(self, features: Floats) -> Floats:
        """One row of outputs for each row of features."""
        return self.activations(features)[-1]

    def activations(self, features: Floats) -> list[Floats]:
        """The features, each hidden layer after its rectifier, and the outputs."""
        layers = [features]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            if len(layers) > 1:
                np.maximum(layers[-1], 0, out=layers[-1])
            layers.append(layers[-1] @ weights)
            layers[-1] += biases
        return layers

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.weights{i}": layer for i, layer in enumerate(self.weights)} | {
            f"{name}.biases{i}": layer for i, layer in enumerate(self.biases)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], name: str) -> "Network":
        layers = range(sum(key.startswith(f"{name}.weights") for key in arrays))
        return cls(
            [np.asarray(arrays[f"{name}.weights{i}"], np.float32) for i in layers],
            [np.asarray(arrays[f"{name}.biases{i}"], np.float32) for i in layers],
        )
