import numpy as np

from ngram_lsp.model.network import FeatureNetwork, Network

SUM = Network([np.array([[1.0], [10.0]], np.float32)], [np.zeros(1, np.float32)])


def test_features_are_read_by_their_stored_names():
    stored = FeatureNetwork(["ones", "tens"], SUM).to_arrays("sum")
    network = FeatureNetwork.from_arrays(stored, "sum")
    features = {"new": np.array([9, 9]), "tens": np.array([1, 2]), "ones": np.array(3)}
    assert network(features).tolist() == [[13], [23]]


def test_an_input_that_is_no_longer_computed_counts_as_zero():
    assert FeatureNetwork(["ones", "tens"], SUM)({"tens": np.array([4])}).tolist() == [[40]]


def test_a_network_stored_without_names_takes_those_it_is_given():
    network = FeatureNetwork.from_arrays(SUM.to_arrays("sum"), "sum", unnamed=["tens", "ones"])
    assert network({"ones": np.array([1]), "tens": np.array([2])}).tolist() == [[12]]
