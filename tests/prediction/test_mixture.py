from dataclasses import replace

import numpy as np
import pytest

from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction import predictor
from ngram_lsp.prediction.context import Candidates
from ngram_lsp.prediction.history import History
from ngram_lsp.preferences import Preferences
from tests.writer import bundled, completer, english, made_up_text, model_of, score, small

TEXT = [*made_up_text(900), "A walrus sang to Aldmere, and Aldmere paid 12 times."]
MIXTURES = {
    "bundled": lambda: Models(bundled()),
    "personal and shared": lambda: Models(
        small(), [model_of(*made_up_text(300, 1)), model_of("Aldmere sang.", order=2)]
    ),
    "one sentence": lambda: Models(model_of("the kettle boiled")),
    "n-grams alone": lambda: Models(replace(model_of(*TEXT[:9], order=6), sections={})),
    "unigrams": lambda: Models(model_of(*TEXT[:9], order=1), [model_of("Der Zug kam.", order=1)]),
    "Katz": lambda: Models(model_of(*TEXT[:9], smoothing="good-turing")),
}


def assert_scores_are_those_of_one_prediction_at_a_time(draft):
    log10, ask = score(draft).log10, predictor.Predictor(draft.models).next
    last = len(draft.ids) - 1
    for token in [1, 2, 3, 40, 511, 512, 513, 1024, *range(last - 13, last + 1)]:
        if draft.ids[token] != START_ID:
            each = ask(History.of(draft).between(0, token), draft.size).distribution
            assert each.sum() == pytest.approx(1, abs=5e-3)
            assert each[START_ID] == 0
            expected = each[draft.ids[token]] or each[UNKNOWN_ID]
            assert log10[token] == pytest.approx(np.log10(expected), abs=1e-3)


@pytest.mark.parametrize("name", MIXTURES)
def test_scores_and_menus_share_one_normalised_distribution(name):
    assert_scores_are_those_of_one_prediction_at_a_time(Draft(MIXTURES[name](), TEXT))


@pytest.mark.parametrize("name", ["bundled", "personal and shared"])
def test_each_component_is_a_distribution_and_the_same_however_it_is_asked(name):
    draft = Draft(MIXTURES[name](), [*TEXT[:3], "Thank you. The kettle"])
    ask = predictor.Predictor(draft.models).next
    mixture = ask(History.of(draft).between(0, -1), draft.size).mixture
    everything = Candidates(mixture.context, np.arange(draft.size)[None])
    for component in (each for each in mixture.components.values() if each.prior[0]):
        whole, (words, probabilities) = np.zeros(draft.size), component.distribution()
        whole[words] = probabilities
        assert whole[1:].sum() == pytest.approx(1, abs=0.02)
        np.testing.assert_allclose(component.probabilities(everything)[0, 1:], whole[1:], rtol=1e-4)


def test_they_agree_in_a_draft_longer_than_the_memory(monkeypatch):
    monkeypatch.setattr(predictor, "_MEMORY", 100)
    assert_scores_are_those_of_one_prediction_at_a_time(Draft(english(), TEXT))


@pytest.mark.parametrize("smoothing", ["kneser-ney", "mle", "backoff", "laplace"])
def test_unseen_words_have_finite_scores(smoothing):
    draft = Draft(Models(model_of("the kettle boiled", smoothing=smoothing)), ["a walrus sang"])
    start, *rest = score(draft).log10
    assert start == 0
    assert all(-10 < log10 < 0 for log10 in rest)


def test_an_empty_draft_has_no_scores():
    assert not len(score(Draft(english())).log10)


def test_a_score_does_not_depend_on_what_follows():
    short, longer = (score(Draft(english(), TEXT[:count])).log10 for count in (3, 30))
    np.testing.assert_allclose(short, longer[: len(short)], atol=1e-3)


def total(text, models=None):
    return score(Draft(models or english(), [text])).log10.sum()


def test_ten_sentences_help_their_like_and_leave_other_text_alone():
    models = english(*made_up_text(50, 1))
    alike = made_up_text(20, 2)[0]
    assert total(alike, models) > total(alike) + 3
    other = (
        "The committee met on Tuesday to discuss the budget for next year. Most of its members "
        "agreed that the costs had been rising too fast, but nobody could say what should be cut."
    )
    assert total(other, models) > 1.01 * total(other)


def test_a_word_is_explained_by_its_score_and_its_longest_ngram():
    draft = Draft(english(), ["Hello.", "Zorvane spoke On Behalf of us."])
    insight = completer(english()).explain(draft, 1, 25, Preferences())
    assert insight[:3] == (24, 26, "of")
    assert insight.ngram.endswith("On Behalf of")
    assert np.log10(insight.probability) == pytest.approx(score(draft).log10[-4], abs=1e-3)
    assert len(insight.alternatives) == 5
    assert "of" not in dict(insight.alternatives)


@pytest.mark.parametrize("word", ["definately", "zorvane"])
def test_a_word_that_no_model_knows_has_no_ngram_however_often_the_draft_has_it(word):
    draft = Draft(english(), [f"We {word} agree."] * 3)
    insight = completer(english()).explain(draft, 2, 5, Preferences())
    assert (insight.is_known, insight.ngram) == (False, "")


def test_a_new_word_is_explained_but_a_number_is_not():
    draft = Draft(english(), ["Zorvane paid 1234 times."])
    assert completer(english()).explain(draft, 0, 0, Preferences()).ngram == ""
    assert completer(english()).explain(draft, 0, 15, Preferences()) is None


def test_a_prediction_does_not_depend_on_how_new_words_are_numbered():
    text, models = ["Dear Aldmere, we met Zorvane. Thank you very much."], Models(bundled())
    edited = Draft(models, ["Quillet blorfs the snerk wugs, Vantrice."])
    edited.splice(0, 1, text)
    assert score(edited).log10 == pytest.approx(score(Draft(models, text)).log10, abs=1e-4)
