import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_paragraphs
from ngram_lsp.model.models import Models
from ngram_lsp.training.build import personal_in_memory


@pytest.fixture(scope="module")
def models():
    base = Model.open(BUNDLED)
    return Models(base, [personal_in_memory(base, [["We met Zorvane."]])])


def contents(draft):
    assert np.array_equal(
        draft.counts[np.arange(draft.size)], np.bincount(draft.ids, minlength=draft.size)
    )
    arrays = draft.bounds, draft.starts, draft.ends, draft.shapes
    return [draft.word(word) for word in draft.ids], *(each.tolist() for each in arrays)


paragraphs = st.lists(
    st.sampled_from(["", "We met Zorvane.", "Qzx QZY, the end", "a. B"]), max_size=3
)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2), paragraphs), max_size=5))
def test_a_spliced_draft_equals_a_fresh_one(models, splices):
    draft = Draft(models)
    for first, removed, added in splices:
        first = min(first, len(draft.paragraphs))
        draft.splice(first, min(removed, len(draft.paragraphs) - first), added)
    assert contents(draft) == contents(Draft(models, draft.paragraphs))


@given(paragraphs, paragraphs)
def test_a_draft_under_other_models_equals_a_fresh_one(models, text, added):
    retrained = Models(models.base, [personal_in_memory(models.base, [["Aqz and qzy met."]])])
    draft, fresh = Draft(models, text).under(retrained), Draft(retrained, added + text)
    draft.splice(0, 0, added)
    assert contents(draft) == contents(fresh)
    assert np.array_equal(*(np.minimum(each.ids, retrained.size) for each in (draft, fresh)))


def test_half_typed_words_do_not_pile_up(models):
    draft = Draft(models, ["Qzx stays.", ""])
    letters = str.maketrans("0123456789", "qzxjvkwyfg")
    for batch in range(60):
        draft.splice(1, 1, [" ".join(f"{batch:03}{i:03}".translate(letters) for i in range(100))])
    assert len(draft.new_words) < 3000
    assert contents(draft) == contents(Draft(models, draft.paragraphs))


def test_another_language_is_told_from_bad_spelling(models):
    draft = Draft(
        models,
        [
            "Morgen fahren wir mit dem Zug ans Meer.",
            "We definately recieve teh pakage tommorow.",
            "",
            "Mañana vamos a la playa con nuestros amigos y después comemos.",
        ],
    )
    assert foreign_paragraphs(draft).tolist() == [True, False, False, True]
