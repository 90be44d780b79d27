"""Fitting a `Network` by gradient descent (AdamW)."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.model.network import Network

# Rows of features, and what turns the network's outputs for them into the loss's gradient.
Batch = tuple[Floats, Callable[[Floats], Floats]]


class Descent:
    """A network from random weights on, with the state that its updates need."""

    def __init__(self, sizes: Sequence[int], steps: int, rate: float, decay: float) -> None:
        """`sizes` are those of the input, the hidden layers and the output."""
        rng = np.random.default_rng(0)
        self.network = Network(
            [
                rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
                for shape in pairwise(sizes)
            ],
            [np.zeros(size, np.float32) for size in sizes[1:]],
        )
        self._parameters = self.network.weights + self.network.biases
        self._momenta = [np.zeros_like(parameter) for parameter in self._parameters]
        self._squares = [np.zeros_like(parameter) for parameter in self._parameters]
        self._steps, self._rate, self._decay = steps, rate, decay
        self._step = 0

    @property
    def schedule(self) -> float:
        """The share of the full rate at this step: a short rise, then a long fall."""
        return min(self._step / 50, 1 - (self._step - 1) / self._steps)

    def step(self, layers: list[Floats], gradient: Floats) -> Floats:
        """Follow the gradient at the outputs, and return that at the first layer's sums."""
        of_weights: list[Floats] = []
        of_biases: list[Floats] = []
        for depth in reversed(range(len(self.network.weights))):
            of_weights.insert(0, layers[depth].T @ gradient)
            of_biases.insert(0, gradient.sum(axis=0))
            if depth:
                gradient = (gradient @ self.network.weights[depth].T) * (layers[depth] > 0)
        self._step += 1
        pace = self._rate * self.schedule
        for weights in self.network.weights:
            weights *= 1 - pace * self._decay
        for parameter, slope, momentum, square in zip(
            self._parameters, of_weights + of_biases, self._momenta, self._squares, strict=True
        ):
            # The small constants keep idle units out of subnormal floats, which are slow.
            momentum += 0.1 * (slope + 1e-15 - momentum)
            square += 0.01 * (slope**2 + 1e-16 - square)
            parameter -= pace * momentum / np.sqrt(square / (1 - 0.99**self._step))
        return gradient


def fit_network(
    draw_batch: Callable[[np.random.Generator], Batch],
    sizes: Sequence[int],
    steps: int,
    rate: float = 3e-3,
    decay: float = 0.01,
) -> Network:
    """`sizes` are those of the hidden layers and the output. Features need no scaling."""
    rng = np.random.default_rng(0)
    sample = np.concatenate([draw_batch(rng)[0] for _ in range(20)]).astype(np.float32)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2)
    descent = Descent([sample.shape[1], *sizes], steps, rate, decay)
    network = descent.network
    for _ in range(steps):
        features, loss_gradient = draw_batch(rng)
        layers = network.activations((features - mean) / spread)
        descent.step(layers, loss_gradient(layers[-1]).astype(np.float32))
    network.weights[0] /= spread[:, None]
    network.biases[0] -= mean @ network.weights[0]
    return network
