"""Fitting a `Network` by gradient descent (AdamW)."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.model.network import Network

# Rows of features, and what turns the network's outputs for them into the loss's gradient.
Batch = tuple[Floats, Callable[[Floats], Floats]]

_WARM_UP = 50  # steps
_STEPS_PER_BASIS = 100


class _Moments:
    """Adam's running means of one array's gradient and of its square."""

    def __init__(self, like: Floats) -> None:
        self.mean, self.square = np.zeros_like(like), np.zeros_like(like)

    def direction(self, gradient: Floats, step: int) -> Floats:
        # The small constants keep idle units out of subnormal floats, which are slow.
        self.mean += 0.1 * (gradient + 1e-15 - self.mean)
        self.square += 0.01 * (gradient**2 + 1e-16 - self.square)
        direction: Floats = self.mean / np.sqrt(self.square / (1 - 0.99**step))
        return direction


class _RotatedMoments(_Moments):
    """Adam along the principal axes of a layer's inputs (one-sided SOAP; Vyas et al., 2024).

    Correlated inputs then no longer slow each other down.
    """

    def __init__(self, like: Floats) -> None:
        super().__init__(like)
        self._axes: Floats = np.eye(len(like), dtype=np.float32)
        self._covariance = np.zeros_like(self._axes)

    def follow(self, inputs: Floats) -> None:
        self._covariance += 0.2 * (inputs.T @ inputs - self._covariance)
        old, self._axes = self._axes, np.linalg.eigh(self._covariance)[1]
        turn = self._axes.T @ old
        self.mean, self.square = turn @ self.mean, turn**2 @ self.square

    def direction(self, gradient: Floats, step: int) -> Floats:
        return self._axes @ super().direction(self._axes.T @ gradient, step)


class AdamW:
    """A network from random weights on, with the state that its updates need."""

    def __init__(
        self, sizes: Sequence[int], steps: int, rate: float, decay: float, rotated: bool = False
    ) -> None:
        """`sizes` are those of the input, the hidden layers and the output."""
        rng = np.random.default_rng(0)
        weights = [rng.normal(0, shape[0] ** -0.5, shape) for shape in pairwise(sizes)]
        self.network = Network(
            [layer.astype(np.float32) for layer in weights],
            [np.zeros(size, np.float32) for size in sizes[1:]],
        )
        self._moments = [*map(_RotatedMoments if rotated else _Moments, self.network.weights)]
        self._moments += map(_Moments, self.network.biases)
        self._steps, self._rate, self._decay = steps, rate, decay
        self._step = 0

    @property
    def schedule(self) -> float:
        """The share of the full rate at this step: a short rise, then a long fall."""
        return min(self._step / _WARM_UP, 1 - (self._step - 1) / self._steps)

    def step(self, layers: list[Floats], gradient: Floats) -> Floats:
        """Follow the gradient at the outputs, and return that at the first layer's sums."""
        gradients, at_first_sums = self.network.gradients(layers, gradient)
        self.follow(layers, gradients)
        return at_first_sums

    def follow(self, layers: list[Floats], gradients: Network) -> None:
        for moments, inputs in zip(self._moments, layers, strict=False):
            if isinstance(moments, _RotatedMoments) and self._step % _STEPS_PER_BASIS == 0:
                moments.follow(inputs)
        self._step += 1
        pace = self._rate * self.schedule
        for weights in self.network.weights:
            weights *= 1 - pace * self._decay
        for parameter, gradient, moments in zip(
            self.network.parameters, gradients.parameters, self._moments, strict=True
        ):
            parameter -= pace * moments.direction(gradient, self._step)


def fit_network(
    draw_batch: Callable[[np.random.Generator], Batch],
    sizes: Sequence[int],
    steps: int,
    rate: float = 3e-3,
    decay: float = 0.01,
    rotated: bool = False,
) -> Network:
    """`sizes` are those of the hidden layers and the output. Features need no scaling."""
    rng = np.random.default_rng(0)
    sample = np.concatenate([draw_batch(rng)[0] for _ in range(20)]).astype(np.float32)
    mean, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), 0.2)
    optimiser = AdamW([sample.shape[1], *sizes], steps, rate, decay, rotated)
    network = optimiser.network
    for _ in range(steps):
        features, loss_gradient = draw_batch(rng)
        layers = network.activations((features - mean) / spread)
        optimiser.step(layers, loss_gradient(layers[-1]).astype(np.float32))
    network.weights[0] /= spread[:, None]
    network.biases[0] -= mean @ network.weights[0]
    return network
