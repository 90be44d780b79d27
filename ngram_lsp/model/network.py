"""Small feed-forward networks, over a matrix or over named features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Array, Floats, pack_strings, unpack_strings

Features = Mapping[str, Array]  # each has a value for every row, or one value for all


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

    def gradients(self, layers: list[Floats], gradient: Floats) -> tuple["Network", Floats]:
        """From a loss's gradient at the outputs: those of the parameters, and at the first sums."""
        gradients = Network([], [])
        for depth in reversed(range(len(self.weights))):
            gradients.weights.insert(0, layers[depth].T @ gradient)
            gradients.biases.insert(0, gradient.sum(axis=0))
            if depth:
                gradient = gradient @ self.weights[depth].T
                gradient *= layers[depth] > 0
        return gradients, gradient

    @property
    def parameters(self) -> list[Floats]:
        return self.weights + self.biases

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


@dataclass(frozen=True, eq=False)
class FeatureNetwork:
    """A network that is stored with the names of its inputs, so that it outlives changes to them.

    An input that is no longer computed counts as zero. A new feature is unused until a refit.
    """

    inputs: Sequence[str]
    network: Network

    def __call__(self, features: Features) -> Floats:
        return self.network(feature_matrix(features, self.inputs))

    def to_arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.inputs": pack_strings(list(self.inputs))} | self.network.to_arrays(name)

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, Array], name: str, unnamed: Sequence[str] = ()
    ) -> "FeatureNetwork":
        """`unnamed` are the inputs of a network that was stored without their names."""
        stored = arrays.get(f"{name}.inputs")
        inputs = unnamed if stored is None else unpack_strings(stored)
        return cls(inputs, Network.from_arrays(arrays, name))


def feature_matrix(features: Features, names: Sequence[str]) -> Floats:
    """A column for each name, of zeros where there is no such feature."""
    rows = np.broadcast_shapes(*{np.shape(values) for values in features.values()}) or (1,)
    columns = np.empty((len(names), *rows), np.float32)
    for column, name in zip(columns, names, strict=True):
        column[...] = features.get(name, 0)
    return np.moveaxis(columns, 0, -1)
