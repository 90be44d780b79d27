from dataclasses import replace

import numpy as np
import pytest

from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import FeatureNetwork, Network
from ngram_lsp.prediction.fit_mixture import gate_gradient, reranker_gradient
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.mixture import tilted
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.prediction.reranker import SHORTLIST, reranked
from ngram_lsp.prediction.weights import SECTION, Weights
from tests.model.test_gradients import assert_is_gradient
from tests.writer import model_of

BASE = model_of(*["the kettle boiled"] * 5, "the walrus sang")


def predict(sections):
    """After "the", in a draft that has followed it with "pilot"."""
    models = Models(replace(BASE, sections={**BASE.sections, **sections}))
    draft = Draft(models, ["the pilot sang", "the"])
    prediction = Predictor(models).next(History.of(draft).between(0, -1), draft.size)
    return prediction, prediction.distribution[draft.id("pilot")]


def linear(inputs, biases):
    return Network([np.zeros((inputs, len(biases)), np.float32)], [np.float32(biases)])


def test_weights_that_were_stored_without_names_are_still_used():
    favours_the_draft_s_bigrams = 20 * (np.arange(18) == 13)
    old = linear(61, favours_the_draft_s_bigrams).to_arrays("gate")
    old |= linear(101, [0]).to_arrays("judge")
    prediction, of_pilot = predict({"mixture.4": old})
    assert predict({})[1] < 0.5 < 0.99 < of_pilot
    weights = Weights.of(prediction.context.models.base)
    assert set(weights.gate.inputs) <= set(prediction.mixture.features)
    assert set(weights.reranker.inputs) <= {*prediction.word_features(), *weights.gate.inputs}


def test_stored_weights_outlive_changes_to_the_features_and_components():
    gate = FeatureNetwork(["text length", "a lost feature"], linear(2, [50, 20]))
    reranker = FeatureNetwork(["rate"], linear(1, [0]))
    weights = Weights(gate, ["a lost component", "cache 2-gram"], reranker)
    assert predict({SECTION: weights.to_arrays()})[1] == pytest.approx(1, abs=0.01)


def test_the_gate_s_gradient():
    rng = np.random.default_rng(0)
    priors, likelihoods, logits = rng.random((3, 5, 4))
    priors[:, 0] = 0

    def loss():
        return -np.log((tilted(priors, logits) * likelihoods).sum(axis=1)).mean()

    assert_is_gradient(gate_gradient(priors, likelihoods, logits), logits, loss)


def test_the_reranker_s_gradient():
    rng = np.random.default_rng(0)
    outcomes, outputs = rng.random((3, SHORTLIST + 1)), rng.normal(size=(3 * SHORTLIST, 1))
    right = np.array([0, 7, SHORTLIST])

    def loss():
        return -np.log(reranked(outcomes, outputs)[np.arange(3), right]).mean()

    assert_is_gradient(reranker_gradient(outcomes, right, outputs), outputs, loss)
