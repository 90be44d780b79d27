import numpy as np
import pytest

from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.sampling import RunSample, joined
from ngram_lsp.training.weighting import GenreText, WeightedText

KIND, OF, REGARDS, THE, SIZE = range(3, 8)


def sentences(words, copies):
    return np.tile(np.array([START_ID, *words, END_ID], np.int32), copies)


@pytest.fixture(scope="module")
def text():
    """Many books and one letter, for a writer of as much of each."""
    books, letter = sentences([THE, KIND, OF], 50_000), sentences([KIND, REGARDS], 1)
    target = np.concatenate([books[:5], letter])
    text = WeightedText([GenreText(books), GenreText(letter)], SIZE, (target, np.ones(len(target))))
    return text.weighted(text.fit_weights())


def test_a_phrase_used_once_in_a_heavy_genre_survives_and_wins_its_context(text):
    table = text.ngrams(NgramOptions(order=3, prune=(0, 2)), most=100)
    assert table.distribution([START_ID, KIND]).argmax() == REGARDS
    assert table.distribution([THE, KIND]).argmax() == OF


def test_a_sample_follows_the_weights_but_does_not_repeat_a_genre_without_end(text):
    counts = np.bincount(text.sample())
    assert counts[REGARDS] == 12
    assert counts[OF] == pytest.approx(50_000 * text.genres[0].weight, rel=0.1)
    assert counts[START_ID] == counts[END_ID]


def test_a_sample_of_runs_is_bounded_spread_out_and_keeps_documents_apart():
    documents = [[f"document {number}", "goes on here"] for number in range(1000)]
    sample = RunSample(most_words=500, run_words=20)
    assert list(sample.watching(documents)) == documents
    kept = joined(sample.runs())
    assert 250 <= sum(map(words_in, kept)) <= 500
    assert all(document in documents for document in kept)
    assert documents.index(kept[-1]) > 900
