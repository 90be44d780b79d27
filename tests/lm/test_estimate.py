"""Counting, pruning, fitting and quantising."""

import itertools
from collections import Counter
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.errors import UserError
from ngram_lsp.lm import counting, resources
from ngram_lsp.lm import estimate as estimating
from ngram_lsp.lm import table as tables
from ngram_lsp.lm.counting import Counts, sorted_rows
from ngram_lsp.lm.estimate import Estimation, estimate
from ngram_lsp.lm.fitting import HeldOut, split_off
from ngram_lsp.lm.links import count_contexts
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.lm.search import SortedKeys
from ngram_lsp.lm.vocabulary import Vocabulary
from tests.lm.textbook import Textbook, stream, zipfian

SIZE = 200


def phrases(seed, sentences):
    """Text with context worth learning: each sentence is a few stock phrases."""
    stock = zipfian(0, 300, SIZE)
    return [[w for i in chosen[:3] for w in stock[i]] for chosen in zipfian(seed, sentences, 300)]


IDS, TEST = stream(phrases(1, 600)), stream(phrases(2, 100))


def likelihood(table):
    return table.score(TEST).log10.sum()


def ngrams_in(table, order):
    words = table.words_of(order, np.arange(table.ngrams[order - 1]))
    return set(zip(*(column.tolist() for column in words), strict=True))


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 77, 2**31 - 1])] * 5), min_size=1))
def test_rows_sort_as_tuples_do(rows):
    assert [rows[i] for i in sorted_rows(list(np.array(rows, np.int32).T))] == sorted(rows)


def test_count_pruning_keeps_exactly_the_frequent_ngrams():
    table = estimate(IDS, SIZE, NgramOptions(4, prune=(0, 1, 3)))
    for order, threshold in (2, 1), (3, 3), (4, 3):
        windows = np.lib.stride_tricks.sliding_window_view(IDS, order).tolist()
        counts = Counter(tuple(window) for window in windows if 0 not in window[1:])
        assert ngrams_in(table, order) == {gram for gram, n in counts.items() if n > threshold}


@pytest.mark.parametrize("prune", [(), (0, 1)])
def test_spilling_and_small_blocks_give_the_same_model(monkeypatch, tmp_path, prune):
    options = NgramOptions(4, prune=prune)
    expected = estimate(IDS, SIZE, options).to_arrays()
    monkeypatch.setattr(counting, "BLOCK_ROWS", 300)
    monkeypatch.setattr(counting, "_STRETCH_BITS", 10)
    monkeypatch.setattr(resources.Budget, "room", lambda self, needed=0: 10_000)
    with Counts(IDS, SIZE, options, spill_folder=tmp_path) as counts:
        arrays = Estimation(counts, options).table().to_arrays()
        assert counts.scratch.spilled > IDS.nbytes
    assert all(np.array_equal(arrays[name], expected[name]) for name in expected)
    assert not list(tmp_path.iterdir())


def test_a_budget_that_cannot_be_kept_is_refused():
    with pytest.raises(UserError, match=r"at least \d+M .* budget is 1M"):
        estimate(IDS, SIZE, NgramOptions(memory=1 << 20))


def test_large_orders_round_their_probabilities_finely(monkeypatch):
    exact = estimate(IDS, SIZE, NgramOptions())
    monkeypatch.setattr(estimating, "EXACT_UP_TO", 10)
    coded = estimate(IDS, SIZE, NgramOptions())
    assert "4.log10" not in coded.to_arrays()
    assert coded.score(TEST).log10 == pytest.approx(exact.score(TEST).log10, abs=1.3e-4)


def test_keys_with_no_spare_bits_score_alike(monkeypatch):
    expected = estimate(IDS, SIZE, NgramOptions()).score(TEST).log10
    monkeypatch.setattr(estimating, "EXACT_UP_TO", 10)
    monkeypatch.setattr(tables, "SPARE_BITS", 62)
    table = estimate(IDS, SIZE, NgramOptions())
    assert table.levels[1].keys.max() < SIZE**2
    assert np.array_equal(table.score(TEST).log10, expected)
    assert table.distribution(IDS[:3].tolist()).sum() == pytest.approx(1, abs=1e-4)


def test_scoring_other_words_in_place_matches_the_distribution():
    table, ids = estimate(IDS, SIZE, NgramOptions()), TEST[:40]
    scores = table.score(ids, np.full_like(ids, 3)).log10
    for place in np.flatnonzero(ids):
        expected = table.distribution(ids[:place].tolist())[3]
        assert 10 ** scores[place] == pytest.approx(expected, rel=1e-4)


def test_pruning_to_a_size_sums_to_one_and_beats_pruning_by_count():
    by_count = estimate(IDS, SIZE, NgramOptions(prune=(0, 3)))
    whole = estimate(IDS, SIZE, NgramOptions())
    pruned = prune_to(whole, sum(by_count.ngrams), count_contexts(whole, IDS))
    assert 0.95 < sum(pruned.ngrams) / sum(by_count.ngrams) <= 1
    assert likelihood(pruned) > likelihood(by_count)
    for end in range(1, 40):
        assert pruned.distribution(TEST[:end].tolist()).sum() == pytest.approx(1, abs=1e-4)


def test_quantising_takes_eight_bytes_an_ngram_and_changes_little():
    table = estimate(IDS, SIZE, NgramOptions())
    small = quantise(table)
    stored = sum(array.nbytes for array in small.to_arrays().values())
    assert stored <= 8 * sum(table.ngrams) + 7 * 1024
    assert small.score(TEST).log10 == pytest.approx(table.score(TEST).log10, abs=0.04)


def test_an_automatic_split_takes_its_sentences_out_of_the_counts():
    held = split_off(IDS, 10**6)
    assert 0.05 < len(held) / len(IDS) < 0.15
    with Counts(IDS, SIZE, NgramOptions()) as whole:
        automatic = HeldOut.of(whole, None)
    with Counts(np.delete(IDS, held), SIZE, NgramOptions()) as rest:
        explicit = HeldOut.of(rest, IDS[held])
    assert np.array_equal(automatic.count, explicit.count)
    assert np.array_equal(automatic.total, explicit.total)


def test_held_out_counts_are_those_of_the_training_text():
    textbook = Textbook(phrases(1, 600), SIZE, 3, None)
    with Counts(IDS, SIZE, NgramOptions(3)) as counts:
        count, total = HeldOut.of(counts, TEST).longest(3)
    sentences = [(0, *words, 1) for words in phrases(2, 100)]
    asked = [(s[max(i - 2, 0) : i], s[i]) for s in sentences for i in range(1, len(s))]
    assert count.tolist() == [textbook.c(h, w) for h, w in asked]
    assert total.tolist() == [textbook.c(h) for h, _ in asked]


@pytest.fixture(scope="module")
def fitted():
    with Counts(IDS, SIZE, NgramOptions(3)) as counts:
        held_out = partial(HeldOut.of, counts, TEST)
        yield lambda name, **given: Estimation(counts, NgramOptions(3, name, **given), held_out)


@pytest.mark.parametrize(("smoothing", "name"), [("add-k", "k"), ("unigram-prior", "m")])
def test_a_fitted_parameter_is_the_best_for_the_held_out_text(fitted, smoothing, name):
    best = fitted(smoothing)
    for factor in 0.8, 1.25:
        value = factor * getattr(best.parameters, name)
        other = fitted(smoothing, **{name: value})
        assert other.describe()["parameters"] == {name: value}
        assert likelihood(other.table()) < likelihood(best.table())


def test_fitted_lambdas_are_the_best_and_buckets_do_better_still(fitted):
    best = fitted("interpolation")
    reached = likelihood(best.table())
    for order, step in itertools.product(range(3), (-0.1, 0.1)):
        lambdas = best.parameters.lambdas[:, 0] + step * (np.arange(3) == order)
        other = fitted("interpolation", lambdas=tuple(lambdas.clip(0, 0.999)))
        assert likelihood(other.table()) < reached
    assert likelihood(fitted("context-interpolation").table()) > reached


@pytest.mark.parametrize(
    "wrong",
    [
        {"order": 0},
        {"smoothing": "none"},
        {"min_count": 0},
        {"prune": (1, 1)},
        {"prune": (0, 2, 1)},
        {"k": 0.5},
        {"smoothing": "add-k", "k": float("nan")},
        {"smoothing": "interpolation", "lambdas": (0.5,)},
    ],
)
def test_wrong_options_are_refused(wrong):
    with pytest.raises(UserError):
        NgramOptions(**wrong)


@pytest.mark.parametrize("length", [1, 1000, 12_287, 12_288, 12_289, 20_005])
def test_searching_in_bulk_is_searchsorted(length):
    random = np.random.default_rng(length)
    keys, wanted = np.sort(random.integers(9, 30_000, length)), random.permutation(30_100)
    assert np.array_equal(SortedKeys(keys).search(wanted), keys.searchsorted(wanted))


@pytest.mark.parametrize("count", [2, 200])
def test_a_small_vocabulary_is_numbered_in_a_larger_one(count):
    larger = Vocabulary.of(f"w{number}" for number in range(0, 1000, 2))
    smaller = Vocabulary.of(f"w{number}" for number in range(count))
    assert smaller.ids_in(larger).tolist() == list(map(larger.id, smaller.words))
