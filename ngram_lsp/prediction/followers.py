"""What has followed each context before: in the base model, in the extras and in the draft."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats, Ints, ranges
from ngram_lsp.lm.table import ABSENT, BackoffTable, spare_bits
from ngram_lsp.markers import END_ID
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.sparse_rows import WORD_BITS, Tally

CONTEXTS = 3  # lengths of context that are components of their own, in the base and the extras
DRAFT_CONTEXTS = (1, 2, 3, 5)

_LATEST = 64  # uses of a context in the draft that count
_REACH = 1 << 15  # tokens in which to look for them
_LN10 = np.float32(np.log(10))


class Seen(NamedTuple):
    """The followers of one kind of context. Positions with the same context share a group."""

    tally: Tally
    groups: Ints  # of each position
    novelty: Floats  # at each position: about how likely it is that some other word follows

    @classmethod
    def nothing(cls, positions: int) -> "Seen":
        empty = Tally(np.zeros(0, np.int64), np.zeros(0, np.float32))
        return cls(empty, np.zeros(positions, np.int64), np.ones(positions, np.float32))


def in_table(table: BackoffTable, ids: Ints, positions: int) -> Iterator[Seen]:
    """For each length of context, at the positions that follow the last few of `ids`."""
    ending = ids
    for length in range(1, table.order):
        if length > 1:
            ending = table.find(length, np.concatenate([[ABSENT], ending[:-1]]), ids)
        contexts, groups = _distinct(ending[-positions:].astype(np.int64))
        if contexts[-1] == ABSENT:
            yield Seen.nothing(positions)
            continue
        level, lowest = table.levels[length], contexts * table.size
        shift = spare_bits(table.ngrams[length - 1], table.size)
        first = level.keys.searchsorted(lowest << shift)
        sizes = level.keys.searchsorted(lowest + table.size << shift) - first
        entries = ranges(first, sizes)
        keys = level.keys.take(entries) >> shift
        keys += np.repeat((np.arange(len(contexts)) << WORD_BITS) - lowest, sizes)
        backoff = np.where(contexts == ABSENT, 0, table.levels[length - 1].backoff[contexts])
        tally = Tally(keys, np.exp(level.log10[entries] * _LN10, dtype=np.float32))
        yield Seen(tally, groups, np.exp(backoff * _LN10, dtype=np.float32)[groups])


def in_extras(models: Models, ids: Ints, positions: int) -> list[Seen]:
    """As `in_table`, for all the extras as if they were one."""
    ids = ids[-positions - CONTEXTS :]
    tables = [
        (extra, in_table(extra.model.table, extra.to_own(ids), positions))
        for extra in models.extras
    ]
    if not tables:
        return [Seen.nothing(positions)] * CONTEXTS
    merged = []
    for _ in range(CONTEXTS):
        each = [(extra, next(table, Seen.nothing(positions))) for extra, table in tables]
        groups: Ints = np.zeros(positions, np.int64)
        for _, seen in each:
            distinct, groups = _distinct(groups * positions + seen.groups)
        examples = np.zeros(len(distinct), np.int64)
        examples[groups] = np.arange(positions)
        entries = []
        for extra, seen in each:
            group, words, weights = seen.tally.rows(seen.groups[examples])
            entries.append((group, extra.shared_ids[words], weights))
        tally = Tally.of(*map(np.concatenate, zip(*entries, strict=True)))
        merged.append(Seen(tally, groups, np.min([seen.novelty for _, seen in each], axis=0)))
    return merged


def in_draft(ids: Ints, first: int) -> Iterator[Seen]:
    """For each of `DRAFT_CONTEXTS`, at the positions from `first`.

    Each position sees only what precedes it, and recent uses weigh more.
    """
    skipped = max(first - _REACH - DRAFT_CONTEXTS[-1], 0)
    ids, first = ids[skipped:], first - skipped
    now = np.arange(first, len(ids) + 1)
    wanted = np.zeros(max(ids.max(), END_ID) + 1, bool)
    wanted[ids[first - 1 :]] = True
    wanted[END_ID] = False  # `<s>` follows it, which is never predicted
    earlier = np.flatnonzero(wanted.take(ids[:-1])) + 1
    context_now: Ints = np.zeros_like(now)
    context_then: Ints = np.zeros_like(earlier)
    for length in range(1, DRAFT_CONTEXTS[-1] + 1):
        if len(earlier):
            word_now, word_then = (ids.take(at - length, mode="clip") for at in (now, earlier))
            contexts, context_now = _distinct(context_now << WORD_BITS | word_now)
            keys = context_then << WORD_BITS | word_then
            context_then = contexts.searchsorted(keys)
            matches = contexts.take(context_then, mode="clip") == keys
            earlier, context_then = earlier[matches], context_then[matches]
        if length in DRAFT_CONTEXTS:
            yield _latest(ids, np.sort(context_then << 32 | earlier), context_now << 32, now)


def _latest(ids: Ints, uses: Ints, contexts: Ints, now: Ints) -> Seen:
    if not len(uses):
        return Seen.nothing(len(now))
    start, stop = uses.searchsorted(contexts | [np.maximum(now - _REACH, 0), now])
    sizes = np.minimum(stop - start, _LATEST)
    places = uses[ranges(stop - sizes, sizes)] & 0xFFFFFFFF
    groups = np.arange(len(now))
    rows = np.repeat(groups, sizes)
    recency = ((now[rows] - places) / 50 + 1) ** -0.35
    tally = Tally.of(rows, ids[places], recency)
    different = np.bincount(tally.keys >> WORD_BITS, minlength=len(now))
    return Seen(tally, groups, ((different + 1) / (different + 1 + sizes)).astype(np.float32))


def _distinct(values: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, at a tenth of the overhead for the single value of a menu."""
    distinct = np.unique(values) if len(values) > 1 else values
    return distinct, distinct.searchsorted(values)
