import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_lsp.lm import counting
from ngram_lsp.lm.counting import Counts
from ngram_lsp.lm.estimate import Estimation, estimate
from ngram_lsp.lm.options import SMOOTHINGS, NgramOptions
from ngram_lsp.markers import END_ID, START_ID
from tests.lm.textbook import Textbook, stream, zipfian

SIZE = 7
words = st.lists(st.integers(2, SIZE - 1), max_size=6)


@pytest.mark.parametrize("order", [1, 2, 3, 6])
@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_agrees_with_the_textbook(smoothing, order, monkeypatch):
    monkeypatch.setattr(counting, "BLOCK_ROWS", 200)
    training, size = zipfian(1, 300, 120), 125
    with Counts(stream(training), size, NgramOptions(order=6)) as counts:
        estimation = Estimation(counts, NgramOptions(order, smoothing))
        table = estimation.table()
    textbook = Textbook(training, size, order, estimation.parameters)
    for sentence in training[:15] + zipfian(2, 25, size):
        tokens = [START_ID, *sentence, END_ID]
        ends = range(1, len(tokens))
        expected = [textbook.probability(smoothing, tokens[end], tokens[:end]) for end in ends]
        assert 10 ** table.score(np.array(tokens)).log10[1:] == pytest.approx(expected, rel=1e-4)
        dense = [table.distribution(tokens[:end])[tokens[end]] for end in ends]
        assert dense == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("smoothing", [name for name in SMOOTHINGS if name != "backoff"])
@settings(max_examples=25)
@given(
    sentences=st.lists(words, min_size=1, max_size=12),
    context=words,
    order=st.integers(1, 4),
    prune=st.sampled_from([(), (0, 1), (0, 0, 2)]),
)
def test_distributions_sum_to_one(smoothing, sentences, context, order, prune):
    is_mle = smoothing == "mle"
    options = NgramOptions(order, smoothing, prune=() if is_mle else prune)
    table = estimate(stream(sentences), SIZE, options)
    seen = [[START_ID, *sentences[0][:end]] for end in range(len(sentences[0]) + 1)]
    for history in seen if is_mle else [*seen, context, [START_ID, *context]]:
        distribution = table.distribution(history)
        assert distribution.sum() == pytest.approx(1, abs=1e-4)
        assert distribution[START_ID] == 0
        assert is_mle or (distribution[1:] > 0).all()
