"""Fitting a `Network` by gradient descent (AdamW)."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.writing.network import Network

# Rows of features, and what turns the network's outputs for them into the loss's gradient.
Batch = tuple[Floats, Callable[[Floats], Floats]]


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
    shapes = list(pairwise([sample.shape[1], *sizes]))
    network = Network(
        [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes],
        [np.zeros(size, np.float32) for size in sizes],
    )
    parameters = network.weights + network.biases
    momenta = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    for step in range(1, steps + 1):
        features, loss_gradient = draw_batch(rng)
        layers = network.activations((features - mean) / spread)
        gradients = _backward(network, layers, loss_gradient(layers[-1]).astype(np.float32))
        pace = rate * min(step / 50, 1 - (step - 1) / steps)
        for weights in network.weights:
            weights *= 1 - pace * decay
        for parameter, gradient, momentum, square in zip(
            parameters, gradients, momenta, squares, strict=True
        ):
            # The small constants keep idle units out of subnormal floats, which are slow.
            momentum += 0.1 * (gradient + 1e-15 - momentum)
            square += 0.01 * (gradient**2 + 1e-16 - square)
            parameter -= pace * momentum / np.sqrt(square / (1 - 0.99**step))
    network.weights[0] /= spread[:, None]
    network.biases[0] -= mean @ network.weights[0]
    return network


def _backward(network: Network, layers: list[Floats], gradient: Floats) -> list[Floats]:
    of_weights: list[Floats] = []
    of_biases: list[Floats] = []
    for depth in reversed(range(len(network.weights))):
        of_weights.insert(0, layers[depth].T @ gradient)
        of_biases.insert(0, gradient.sum(axis=0))
        if depth:
            gradient = (gradient @ network.weights[depth].T) * (layers[depth] > 0)
    return of_weights + of_biases
