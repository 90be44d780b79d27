"""Following the sentence's topic, the place in a letter and the genre of the document."""

from dataclasses import replace

import numpy as np
import pytest

from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model import genres, triggers
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction import correspondence
from ngram_lsp.preferences import Preferences
from tests.writer import at_cursor, complete, made_up_text, menu, model_of

LETTER = ["Dear friend,", "Thanks for the parcel. It came today.", "Kind regards,"]


def with_section(model, name, arrays):
    return replace(model, sections={**model.sections, name: arrays})


def share(word, text, models):
    return dict(complete(*at_cursor(text, models), Preferences()).suggestions).get(word, 0)


def test_a_word_triggers_those_that_share_its_sentences():
    rng = np.random.default_rng(0)
    subjects = rng.integers(1, 600, size=(30_000, 1))
    words = subjects * 5 + rng.integers(5, size=(len(subjects), 4))
    ids = np.pad(words, [(0, 0), (1, 1)], constant_values=(START_ID, END_ID)).ravel()
    learned = triggers.Triggers(triggers.learn_triggers(ids, np.arange(3000) > END_ID))
    places, triggered, _ = learned.of(np.array([START_ID, 51]))
    assert set(places) == {1}
    assert sorted(triggered) == [50, 52, 53, 54]
    assert triggers.learn_triggers(ids[:600], np.arange(3000) > END_ID) is None


def test_a_trigger_raises_its_word_beyond_the_reach_of_the_ngrams():
    base = model_of(*made_up_text(500), "cheese", "pizza")
    pair = {
        "words": base.vocabulary.ids(["cheese", "pizza"]),
        "triggered": np.array([[1], [0]]),
        "strengths": np.array([[0], [0.1]]),
    }
    text = "Our pizza waited in the rain for ‸"
    assert "cheese" not in menu(text, Models(base))
    assert "cheese" in menu(text, Models(with_section(base, triggers.SECTION, pair)))


PLACES = {"Dear": "‸", "Thanks": "It came.\n\n‸", "Kind": "It\n\ncame.\n\n‸", "It": "It came. ‸"}


@pytest.mark.parametrize("word", ["Dear", "Thanks", "Kind"])
def test_an_opening_is_raised_only_at_its_own_place_in_a_letter(word):
    base = model_of(*LETTER * 5)
    placed = correspondence.learn_correspondence(base, [LETTER] * 5)
    models = Models(with_section(base, correspondence.SECTION, placed))
    for opening, text in PLACES.items():
        is_raised = share(word, text, models) > share(word, text, Models(base))
        assert is_raised == (opening == word)


def test_a_run_of_other_text_is_a_cluster_however_short():
    rng = np.random.default_rng(0)
    manual, mail = rng.dirichlet(np.full(300, 0.3), 2)
    passages = [rng.multinomial(100, rates) > 0 for rates in [manual] * 900 + [mail] * 20]
    labels = genres.cluster(np.roll(np.float32(passages), 400, axis=0))
    assert len(set(labels)) == 2
    assert np.count_nonzero(labels == labels[390]) == pytest.approx(20, abs=2)


def test_a_large_source_does_not_drown_a_small_one_that_suits_the_document():
    mail, manual = LETTER * 5, [*made_up_text(20_000), *["Kind of grew."] * 200]
    base, pooled = model_of(*LETTER[:2], *made_up_text(50), "Kind"), model_of(*mail, *manual)
    sources = [Draft(Models(pooled), text).ids for text in (mail, manual)]
    learned = genres.learn_genres(sources, pooled.vocabulary, base, NgramOptions())
    apart = with_section(pooled, genres.SECTION, learned[genres.SECTION])
    letter, page = "\n\n".join([*LETTER[:2], "Kind ‸"]), made_up_text(20, 1)[0] + "\n\nKind ‸"
    assert menu(letter, Models(base, [pooled]))[0] == "of"
    assert menu(letter, Models(base, [apart]))[0] == "regards"
    assert menu(page, Models(base, [apart]))[0] == "of"
