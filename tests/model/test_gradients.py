"""Hand-written gradients, against finite differences."""

from itertools import pairwise

import numpy as np
import pytest

from ngram_lsp.model.feedforward import FAR, NEAR, WIDTH, FeedForwardLM
from ngram_lsp.model.learn_feedforward import Examples, gradients
from ngram_lsp.model.network import Network


def random_network(rng, *sizes):
    shapes = list(pairwise(sizes))
    return Network(
        [rng.normal(0, 0.3, s) for s in shapes], [rng.normal(0, 1, s[1]) for s in shapes]
    )


def assert_is_gradient(gradient, parameter, loss):
    for place in np.ndindex(parameter.shape):
        value, losses = parameter[place], []
        for step in 1e-6, -1e-6:
            parameter[place] = value + step
            losses.append(loss())
        parameter[place] = value
        assert gradient[place] == pytest.approx((losses[0] - losses[1]) / 2e-6, rel=1e-4, abs=1e-6)


def test_a_network():
    rng = np.random.default_rng(0)
    network, features = random_network(rng, 3, 5, 4, 2), rng.normal(size=(7, 3))
    found, _ = network.gradients(network.activations(features), 2 * network(features))
    for gradient, parameter in zip(found.parameters, network.parameters, strict=True):
        assert_is_gradient(gradient, parameter, lambda: (network(features) ** 2).sum())


def test_the_feed_forward_language_model():
    rng = np.random.default_rng(0)
    units, size = np.array([0, 1, 1, 1, 2, 2]), 2
    network = random_network(rng, (NEAR + FAR) * size, 4, 3 + size)
    model = FeedForwardLM(
        np.arange(6), units, rng.random(6), rng.normal(0, 0.3, (6, size)), network
    )
    run = np.append(rng.integers(6, size=WIDTH), [2, 0, 5])
    places, choices = np.array([0, 2]), np.array([[2, 1, 3], [5, 4, 4]])

    def loss():
        of_units, log_odds = model.predict(run[:-1], 3)
        rivals = log_odds[places[:, None], choices]
        of_rows = rivals[:, 0] - np.log(np.exp(rivals).sum(axis=1))
        return -np.log(of_units[places, units[choices[:, 0]]]).sum() - of_rows.sum()

    found = gradients(model, Examples(run[None], run[WIDTH:] != 0, places, choices))
    assert found.rows.tolist() == list(range(6))
    assert_is_gradient(found.of_vectors, model.vectors, loss)
    for gradient, parameter in zip(found.of_network.parameters, network.parameters, strict=True):
        assert_is_gradient(gradient, parameter, loss)
