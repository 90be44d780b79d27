import numpy as np
import pytest

from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.links import Links, count_contexts
from ngram_lsp.lm.merging import Component, Trial, fit_merging, merge
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.markers import END_ID, START_ID

SIZE = 30


def text(seed, sentences, sample_seed=0):
    """From a random bigram model."""
    followers = np.random.default_rng(seed).integers(3, SIZE, (SIZE, 3))
    rng, ids = np.random.default_rng(sample_seed), []
    for _ in range(sentences):
        ids.append(START_ID)
        for _ in range(6):
            ids.append(followers[ids[-1], rng.integers(3)])
        ids.append(END_ID)
    return np.array(ids, np.int32)


LARGE, SMALL, HELD_OUT = text(1, 1000), text(2, 30), text(2, 50, sample_seed=1)
POOL = estimate(np.concatenate([LARGE, SMALL]), SIZE, NgramOptions(order=3, prune=(0, 0, 1)))
LINKS = Links.of(POOL)
COMPONENTS = [
    Component.of(estimate(ids, SIZE, NgramOptions(order=3)), count_contexts(POOL, ids), LINKS)
    for ids in (LARGE, SMALL)
]
ARGUMENTS = POOL, LINKS, COMPONENTS, HELD_OUT, np.ones(len(HELD_OUT))


def cross_entropy(table):
    return -np.log(10) * table.score(HELD_OUT).log10[HELD_OUT != START_ID].mean()


def test_a_small_text_like_the_held_out_one_outweighs_a_large_one():
    assert cross_entropy(merge(*ARGUMENTS)) < 0.8 * cross_entropy(POOL)


def test_the_merged_table_sums_to_one_and_is_the_model_that_was_fitted():
    table, trial = merge(*ARGUMENTS), Trial(*ARGUMENTS)
    for end in range(1, 30):
        assert table.distribution(HELD_OUT[:end].tolist()).sum() == pytest.approx(1, abs=1e-4)
    assert cross_entropy(table) == pytest.approx(trial.loss(fit_merging(trial))[0], rel=1e-4)


def test_the_gradient_matches_finite_differences():
    trial = Trial(*ARGUMENTS)
    at = np.random.default_rng(0).normal(0, 0.5, trial.shape)
    for place in np.ndindex(trial.shape):
        step = np.zeros(trial.shape)
        step[place] = 0.01
        slope = (trial.loss(at + step)[0] - trial.loss(at - step)[0]) / 0.02
        assert trial.loss(at)[1][place] == pytest.approx(slope, rel=0.01, abs=1e-4)
