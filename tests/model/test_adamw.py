import numpy as np

from ngram_lsp.model.adamw import fit_network
from ngram_lsp.model.network import Network


def test_a_network_learns_a_curve_from_unscaled_features_and_survives_storing():
    def curve(features):
        return np.abs(features[:, :1] - 500) / 100 + features[:, 1:]

    def draw(rng):
        return rng.normal([500, 0], [100, 1], (128, 2)).astype(np.float32)

    def draw_batch(rng):
        features = draw(rng)
        return features, lambda outputs: (outputs - curve(features)) / len(features)

    stored = fit_network(draw_batch, (16, 1), 1500, rate=0.02).to_arrays("curve")
    features = draw(np.random.default_rng(1))
    assert np.abs(Network.from_arrays(stored, "curve")(features) - curve(features)).mean() < 0.05
