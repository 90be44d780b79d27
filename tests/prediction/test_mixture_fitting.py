from dataclasses import replace

import numpy as np

from ngram_lsp.completion.keys_saved import keys_saved
from ngram_lsp.lm.options import no_progress
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.feedforward import FeedForwardLM
from ngram_lsp.model.learn_feedforward import learn_feedforward
from ngram_lsp.model.learn_topics import learn_topics
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.fit_mixture import fit_mixture
from ngram_lsp.prediction.weights import SECTION
from tests.writer import english, made_up_text, model_of, score


def learn_personal(documents):
    return model_of(*(paragraph for document in documents for paragraph in document))


def test_fitted_weights_predict_new_text_better_than_the_starting_ones(monkeypatch):
    monkeypatch.setattr("ngram_lsp.prediction.fit_mixture._FEWEST_WORDS", 1000)
    base = model_of(*made_up_text(5000))
    sources = [[made_up_text(800, 10 * writer + n) for n in range(5)] for writer in (1, 2)]
    weights = fit_mixture(base, sources, learn_personal)
    fitted = replace(base, sections={**base.sections, SECTION: weights})
    before, after = (score(Draft(Models(m), made_up_text(1000, 99))).log10 for m in (base, fitted))
    assert after.sum() > before.sum()


def test_too_little_text_gives_no_weights_and_no_topics():
    assert fit_mixture(model_of("Rain fell."), [[["Rain fell."]], []], learn_personal) is None
    assert learn_topics(np.array([0, 3, 4, 1]), np.arange(5) > 2) is None


def test_words_that_share_passages_get_like_vectors():
    rng = np.random.default_rng(0)
    subjects = np.repeat(rng.integers(30, size=3000), 64)
    topics = learn_topics(
        subjects * 100 + rng.integers(100, size=len(subjects)), np.ones(3000, bool)
    )
    vectors, subject = topics["vectors"] / 127, topics["words"] // 100
    likeness = vectors[:200] @ vectors.T
    same = subject[:200, None] == subject
    assert likeness[same].mean() > likeness[~same].mean() + 0.5


def test_a_personal_model_saves_keys_on_its_writer_s_text():
    text = made_up_text(30, 1)
    assert 0 < keys_saved(english(), text) < keys_saved(english(*made_up_text(500)), text) < 100
    assert keys_saved(english(), ["12 34"]) == 0


def window_model(arrays):
    return FeedForwardLM.of(replace(model_of("Rain fell."), sections={"window": arrays}))


def test_the_window_model_learns_a_link_too_long_for_a_four_gram():
    opening = np.random.default_rng(0).integers(3, 5, 2000)
    ids = np.column_stack([0 * opening, opening, np.full((2000, 4), 5), opening + 3]).ravel()
    classes, counts = np.minimum(np.arange(8), 2), np.bincount(ids)
    model = window_model(learn_feedforward(ids, classes, counts, None, 120_000, no_progress))
    probabilities, _ = model.predict(ids[:399], 100)
    right, is_linked = model.units[model.row_of[ids[300:400]]], ids[300:400] > 5
    assert (probabilities.argmax(axis=1) == right)[is_linked].all()


def test_the_window_model_learns_which_word_of_a_class_suits(monkeypatch):
    monkeypatch.setattr("ngram_lsp.model.learn_feedforward._OWN_UNITS", 0)
    opening = np.random.default_rng(0).integers(3, 6, 2000)
    ids = np.column_stack([0 * opening, opening, 0 * opening + 2, opening + 3]).ravel()
    classes = np.array([0, 1, 2, 3, 3, 3, 4, 4, 4])
    model = window_model(
        learn_feedforward(ids, classes, np.bincount(ids), None, 120_000, no_progress)
    )
    _, leans = model.predict(ids[:399], 100)
    assert (leans[3::4, model.row_of[6:]].argmax(axis=1) + 6 == ids[303:400:4]).all()
