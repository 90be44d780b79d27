import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from ngram_lsp.model.spelling.error_model import DROP, SWAP, edit_operations
from ngram_lsp.model.spelling.index import LetterIndex, index_of, look_up
from ngram_lsp.model.spelling.learn_error_model import estimate_errors

words = st.text("abcé'", min_size=1, max_size=7)


@given(words, words)
def test_there_are_as_many_slips_as_the_words_are_apart(meant, typed):
    assert len(list(edit_operations(meant, typed))) == OSA.distance(meant, typed)


def test_slips_name_their_letters_and_neighbours():
    assert list(edit_operations("receive", "recieve")) == [(SWAP, "e", "i", "c", "v")]
    assert list(edit_operations("common", "comon")) == [(DROP, "m", "^", "m", "o")]


@given(st.lists(words, unique=True), words, st.integers(1, 3))
def test_the_letter_index_finds_what_a_full_search_finds(known, typed, radius):
    index = LetterIndex(known, LetterIndex.arrays(known, np.arange(len(known)), "all"), "all")
    distances = {i: OSA.distance(typed, word) for i, word in enumerate(known)}
    assert index.within(typed, radius) == {i: d for i, d in distances.items() if d <= radius}


def test_a_hashed_index_gives_every_word_of_a_key():
    index = index_of([("RT", 7), ("FRM", 3), ("RT", 9)])
    assert [look_up(index, key) for key in ("RT", "FRM", "NO")] == [[7, 9], [3], []]


def test_the_error_model_learns_which_slips_are_made():
    doubled = ["letter", "common", "sudden", "butter", "summer", "bottle", "hammer", "ladder"]
    errors = estimate_errors({word[:2] + word[3:]: word for word in doubled})
    assert errors.log10("matter", "mater") > errors.log10("matter", "mattr") + 0.5
    assert errors.log10("matter", "mattr") > errors.log10("matter", "mxttr")
