"""The words that have followed a context before: in a back-off table, or in the text itself."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Floats, Ints, distinct, ranges
from ngram_lsp.lm.table import ABSENT, BackoffTable, spare_bits
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.triggers import Triggers
from ngram_lsp.prediction.sparse_rows import WORD_BITS, Entries, SparseRows

_LATEST = 64  # uses of a context in the text that count
_REACH = 1 << 15  # tokens in which to look for them
_FRESH_TOKENS, _FADING_POWER = 50, -0.35  # a use weighs (1 + its age / the first) ** the second
_TRIGGER_REACH, _TRIGGER_FADING, _SENTENCE_FADING = 24, 0.96, 0.5  # tokens; by token; by sentence
_NOTABLE = 0.004  # the share of a context's followers from which one may reach the shortlist
_LN10 = np.float32(np.log(10))


class Followers:
    """For one length of context, at a run of positions. Like contexts may share a row."""

    def __init__(self, rows: SparseRows, row_of: Ints, backoff: Floats) -> None:
        self.rows, self.row_of = rows, row_of
        self.backoff = backoff  # at each position: about how likely some other word is to follow

    @classmethod
    def none(cls, positions: int) -> "Followers":
        empty = SparseRows(np.zeros(0, np.int64), np.zeros(0, np.float32), 1)
        return cls(empty, np.zeros(positions, np.int64), np.ones(positions, np.float32))

    @classmethod
    def of_no_table(cls, positions: int, top: int) -> dict[int, "Followers"]:
        return dict.fromkeys(range(2, top + 1), cls.none(positions))

    @cached_property
    def row_totals(self) -> Floats:
        return self.rows.reduced(np.add)

    @cached_property
    def notable(self) -> Entries:
        """By position, the heaviest."""
        return self.rows.above(self.row_totals * _NOTABLE).entries(self.row_of)

    def weights(self, words: Ints) -> Floats:
        return self.rows.at(self.row_of, words)

    def first(self) -> tuple[Ints, Floats]:
        """The words and their weights at the first position."""
        return self.rows.row(self.row_of[0])


def in_table(table: BackoffTable, ids: Ints, positions: int, top: int) -> dict[int, Followers]:
    """By order, up to `top`, at the positions that follow the last few of `ids`."""
    found = Followers.of_no_table(positions, top)
    ending = ids = ids[-positions - top :]
    for order in range(2, min(table.order, top) + 1):
        if order > 2:
            ending = table.find(order - 1, np.concatenate([[ABSENT], ending[:-1]]), ids)
        contexts, row_of = _distinct(ending[-positions:].astype(np.int64))
        if contexts[-1] == ABSENT:
            continue
        level, lowest = table.levels[order - 1], contexts * table.size
        shift = spare_bits(table.ngrams[order - 2], table.size)
        first = level.keys.searchsorted(lowest << shift)
        sizes = level.keys.searchsorted(lowest + table.size << shift) - first
        entries = ranges(first, sizes) if positions > 1 else slice(first[0], first[0] + sizes[0])
        keys = level.keys[entries] >> shift
        keys += ((np.arange(len(contexts)) << WORD_BITS) - lowest).repeat(sizes)
        backoff = np.where(contexts == ABSENT, 0, table.levels[order - 2].backoff[contexts])
        rows = SparseRows(keys, _power_of_ten(level.log10[entries]), len(contexts))
        found[order] = Followers(rows, row_of, _power_of_ten(backoff)[row_of])
    return found


def triggered(triggers: Triggers, recent: Ints) -> SparseRows:
    """By position, what its latest tokens trigger. They are given the latest first."""
    recent = recent[:, :_TRIGGER_REACH]
    sentences_ago = (recent == START_ID).cumsum(axis=1)
    fading = _TRIGGER_FADING ** np.arange(recent.shape[1]) * _SENTENCE_FADING**sentences_ago
    places, words, strengths = triggers.of(recent.ravel())
    entries = Entries(places // recent.shape[1], words, strengths * fading.take(places))
    return SparseRows.summing(entries, len(recent))


def in_text(ids: Ints, first: int, orders: Sequence[int]) -> Iterator[Followers]:
    """For each order, at the positions from `first`. Each sees only what precedes it."""
    skipped = max(first - _REACH - max(orders) + 1, 0)
    ids, first = ids[skipped:], first - skipped
    now = np.arange(first, len(ids) + 1)
    wanted = np.zeros(max(ids.max(), END_ID) + 1, bool)
    wanted[ids[first - 1 :]] = True
    wanted[END_ID] = False  # `<s>` follows it, which is never predicted
    earlier = np.flatnonzero(wanted.take(ids[:-1])) + 1
    context_now: Ints = np.zeros_like(now)
    context_then: Ints = np.zeros_like(earlier)
    for length in range(1, max(orders)):
        if len(earlier):
            word_now, word_then = (ids.take(at - length, mode="clip") for at in (now, earlier))
            contexts, context_now = _distinct(context_now << WORD_BITS | word_now)
            keys = context_then << WORD_BITS | word_then
            context_then = contexts.searchsorted(keys)
            matches = contexts.take(context_then, mode="clip") == keys
            earlier, context_then = earlier[matches], context_then[matches]
        if length + 1 in orders:
            yield _latest(ids, np.sort(context_then << 32 | earlier), context_now << 32, now)


def _latest(ids: Ints, uses: Ints, contexts: Ints, now: Ints) -> Followers:
    """`uses` are sorted, with a context in their high bits and a position in the low."""
    if not len(uses):
        return Followers.none(len(now))
    start, stop = uses.searchsorted(contexts | [np.maximum(now - _REACH, 0), now])
    sizes = np.minimum(stop - start, _LATEST)
    places = uses[ranges(stop - sizes, sizes)] & 0xFFFFFFFF
    row_of = np.arange(len(now))
    asking = row_of.repeat(sizes)
    recency = ((now[asking] - places) / _FRESH_TOKENS + 1) ** _FADING_POWER
    rows = SparseRows.summing(Entries(asking, ids[places], recency), len(now))
    witten_bell = (rows.sizes + 1) / (rows.sizes + 1 + sizes)
    return Followers(rows, row_of, witten_bell.astype(np.float32))


def _power_of_ten(log10: Floats) -> Floats:
    powers: Floats = np.exp(log10 * _LN10, dtype=np.float32)
    return powers


def _distinct(values: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, at a tenth of the overhead for the single value of a menu."""
    firsts = distinct(values) if len(values) > 1 else values
    return firsts, firsts.searchsorted(values)
