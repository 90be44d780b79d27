import numpy as np
from scipy.special import logsumexp

from ngram_lsp.checking.classifier import Classifier
from ngram_lsp.checking.fit_classifier import loss_gradient
from ngram_lsp.checking.learn_confusions import learn_confusions, poisson_gradient
from ngram_lsp.checking.records import FEATURE_NAMES
from ngram_lsp.checking.unnamed_weights import _INPUTS
from ngram_lsp.lm.options import no_progress
from ngram_lsp.model.cloze import BLANK, ClozeModel
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.learn_cloze import contest_gradients, learn_cloze
from ngram_lsp.model.network import FeatureNetwork, Network
from tests.model.test_gradients import assert_is_gradient

RNG = np.random.default_rng(0)


def test_the_classifiers_gradient():
    log_odds, sizes, unlabelled = RNG.normal(size=5), np.array([3, 2]), 0.1
    is_right = np.array([0, 1, 0, 0, 0], bool)

    def loss():
        planted, clean = np.exp(log_odds[:3]), np.exp(log_odds[3:])
        of_planted = planted[1] / (1 + (1 + unlabelled) * planted.sum())
        of_clean = (1 + unlabelled * clean.sum()) / (1 + (1 + unlabelled) * clean.sum())
        return -np.log(of_planted * of_clean)

    assert_is_gradient(loss_gradient(log_odds, is_right, sizes, unlabelled), log_odds, loss)


def test_the_confusions_gradient():
    log_ratios, expected, observed = RNG.normal(size=4), RNG.random(4), RNG.poisson(2, 4)
    gradient = poisson_gradient(log_ratios, expected, observed)
    assert_is_gradient(
        gradient, log_ratios, lambda: (expected * np.exp(log_ratios) - observed * log_ratios).sum()
    )


def test_the_cloze_models_gradients():
    wanted, vectors, head_start = (RNG.normal(size=s) for s in [(2, 3), (2, 4, 3), (2, 3)])

    def loss():
        scores = np.einsum("bkd,bd->bk", vectors, wanted)
        margins = scores[:, 1:] - scores[:, :1] + head_start
        return logsumexp([0 * margins, margins], axis=0).sum() / len(scores)

    gradients = contest_gradients(wanted, vectors, head_start)
    for gradient, parameter in zip(gradients, (wanted, vectors), strict=True):
        assert_is_gradient(gradient, parameter, loss)


def test_the_cloze_model_learns_which_word_or_gap_suits(english):
    draft = Draft(english, ["It came from the bank. Please fill in the form today."] * 200)
    cloze = ClozeModel(learn_cloze(english, draft.ids, 120_000, no_progress))
    at = np.array([np.flatnonzero(draft.ids == english.id(word))[0] for word in ("from", "the")])
    right, is_filled = draft.ids[at], np.ones(2, bool)
    wrong = np.array([english.id("form"), BLANK])
    of_right, of_wrong = cloze.suitability(draft.ids, at, is_filled, (right, wrong))
    assert (of_right > of_wrong + 0.5).all()


def test_a_slip_that_only_unedited_text_makes_is_counted(english):
    clean = ["Please let me know if you have any questions. Thank you for your help."] * 400
    slipped = clean + ["Please let me now if you have any questions."] * 100
    unedited, edited = (Draft(english, text).ids for text in (slipped, clean))
    observed = learn_confusions(english, unedited, edited)["observed"]
    table = english.speller.table
    typed, _ = table.pairs()

    def correction(wrong, right):
        return observed[(typed == english.id(wrong)) & (table.first == english.id(right))].item()

    assert correction("now", "know") > correction("you", "your") + 10


def test_every_input_of_a_released_classifier_is_still_a_feature_or_known_to_be_gone():
    assert len(_INPUTS) == 98
    assert {name for names in _INPUTS for name in names.split("+")} - set(FEATURE_NAMES) == {"-"}


def test_a_classifier_reads_features_by_name_and_judges_only_the_kinds_it_knows():
    weights = np.array([[5.0], [2.0], [0.0]], np.float32)
    network = FeatureNetwork(["gone", "gain", "kind.swap"], Network([weights], [np.zeros(1)]))
    classifier = Classifier(network, {})
    odds = classifier.odds_of_rows(np.ones((1, len(FEATURE_NAMES)), np.float32))
    assert np.allclose(odds, np.exp(2))
    assert [kind.name for kind in classifier.kinds] == ["swap"]
