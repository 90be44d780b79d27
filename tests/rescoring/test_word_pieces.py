import numpy as np
import pytest

from ngram_lsp.rescoring.word_pieces import WordPieces

TOKENS = {" the": 0.3, " them": 0.1, " un": 0.1, "the": 0.3, ",": 0.1, " zoo": 0.1}
PRIOR = {"the": 0.4, "them": 0.2, "undo": 0.03, "untie": 0.01, "yak": 0.3, "unzork": 0.01}


def probabilities(is_spaced):
    *words, new = PRIOR
    tokens, prior = (np.array(list(each.values())) for each in (TOKENS, PRIOR))
    found = WordPieces(list(TOKENS), is_spaced, words).word_probabilities(tokens, prior, [new])
    return {word: each for word, each in zip(PRIOR, found, strict=True) if each}


def test_words_share_their_longest_first_piece_as_the_ngrams_would():
    expected = {"the": 0.6, "them": 0.2, "undo": 0.12, "untie": 0.04, "unzork": 0.04}
    assert probabilities(is_spaced=True) == pytest.approx(expected)


def test_with_no_space_before_it_a_word_begins_with_other_tokens():
    assert probabilities(is_spaced=False) == pytest.approx({"the": 2 / 3, "them": 1 / 3})


def test_a_name_begins_with_a_token_that_has_its_capital():
    pieces = WordPieces([" quen", " Qu"], True, ["quenwick", "quilt"])
    found = pieces.word_probabilities(np.array([0.0, 1.0]), np.array([0.3, 0.1]), [])
    assert found == pytest.approx([0.75, 0.25])
