"""Word classes, by the exchange algorithm: each word moves to the class where a bigram model of
classes explains the text best."""

from typing import Any

import numpy as np
from scipy import sparse

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import END_ID, START_ID

_MARKERS = 2  # <s> and </s>, which are classes of their own
_ROUNDS = 6
# A common word changes the class it joins, so these move one by one, by their exact gain.
_COMMON_WORDS = 5000
_TOKENS_AT_ONCE = 1 << 23
_WORDS_AT_ONCE = 1 << 14


def learn_classes(ids: Ints, size: int, count: int) -> Ints:
    """The class of each of `size` words, from a stream of sentences with their markers.

    Classes are numbered below `count`; a small text gets fewer, and none is empty.
    """
    frequency = np.zeros(size, np.int64)
    followers = sparse.csr_array((size, size), dtype=np.float64)
    for first in range(0, len(ids), _TOKENS_AT_ONCE):
        frequency += np.bincount(ids[first : first + _TOKENS_AT_ONCE], minlength=size)
        followers += _bigrams(ids[first : first + _TOKENS_AT_ONCE + 1], size)
    leaders = followers.T.tocsr()
    words = _MARKERS + np.argsort(-frequency[_MARKERS:], kind="stable")
    # With more classes than this, most pairs of them would never be seen.
    count = max(min(count, size, int(len(ids) ** 0.5) // 2), _MARKERS + 1)
    classes = np.full(size, count - 1)
    classes[[START_ID, END_ID]] = START_ID, END_ID
    seeds = words[: count - _MARKERS]
    classes[seeds] = _MARKERS + np.arange(len(seeds))
    common = words[: min(_COMMON_WORDS, 10 * count)]
    for turn in range(_ROUNDS):
        _move_together(followers, leaders, classes, words[len(common if turn else seeds) :], count)
        if turn < _ROUNDS - 1:
            _move_in_turn(followers, leaders, classes, common, count)
    return np.unique(classes, return_inverse=True)[1].astype(np.int16)


def _bigrams(ids: Ints, size: int) -> Any:
    pairs, counts = np.unique(ids[:-1].astype(np.int64) * size + ids[1:], return_counts=True)
    return sparse.csr_array((counts.astype(np.float64), np.divmod(pairs, size)), shape=(size, size))


def _membership(classes: Ints, count: int) -> Any:
    size = len(classes)
    return sparse.csr_array((np.ones(size), classes, np.arange(size + 1)), shape=(size, count))


def _move_together(followers: Any, leaders: Any, classes: Ints, words: Ints, count: int) -> None:
    """Give each word the class that best predicts its neighbours, the classes held fixed."""
    members = _membership(classes, count)
    after, before = followers @ members, leaders @ members
    pairs = (members.T @ after).toarray() + 0.5
    log_after = np.log(pairs / pairs.sum(1, keepdims=True)).T.astype(np.float32, order="C")
    log_before = np.log(pairs / pairs.sum(0, keepdims=True)).astype(np.float32)
    for first in range(0, len(words), _WORDS_AT_ONCE):
        some = words[first : first + _WORDS_AT_ONCE]
        fit = after[some].astype(np.float32) @ log_after
        fit += before[some].astype(np.float32) @ log_before
        classes[some] = _MARKERS + fit[:, _MARKERS:].argmax(1)


def _move_in_turn(followers: Any, leaders: Any, classes: Ints, words: Ints, count: int) -> None:
    members = _membership(classes, count)
    pairs = (members.T @ followers @ members).toarray()
    totals = pairs.sum(1)
    repeats = followers.diagonal()
    for word in words:
        after, before = (_neighbours(side, word, classes, count) for side in (followers, leaders))
        old, total, repeated = classes[word], after.sum(), repeats[word]
        after[old] -= repeated
        before[old] -= repeated
        pairs[old] -= after
        pairs[:, old] -= before
        pairs[old, old] -= repeated
        totals[old] -= total
        within = pairs.diagonal()
        gain = _joining(pairs.T, after) + _joining(pairs, before) - 2 * _growth(totals, total)
        # A class's pair with itself grows from both sides at once.
        gain += _growth(within, after + before + repeated)
        gain -= _growth(within, after) + _growth(within, before)
        new = classes[word] = _MARKERS + gain[_MARKERS:].argmax()
        pairs[new] += after
        pairs[:, new] += before
        pairs[new, new] += repeated
        totals[new] += total


def _neighbours(side: Any, word: int, classes: Ints, count: int) -> Floats:
    row = slice(side.indptr[word], side.indptr[word + 1])
    return np.bincount(classes[side.indices[row]], side.data[row], count).astype(np.float64)


def _joining(pairs: Floats, neighbours: Floats) -> Floats:
    seen = np.flatnonzero(neighbours)
    added = neighbours[seen, None].astype(np.float32)
    gain: Floats = _growth(pairs[seen].astype(np.float32), added).sum(0, dtype=np.float64)
    return gain


def _growth(counts: Floats, added: Floats) -> Floats:
    """How much n log n grows by, in a form that stays exact when little is added to much."""
    counts = counts + 1e-6
    growth: Floats = added * np.log(counts + added) + counts * np.log1p(added / counts)
    return growth
