"""Counting every order at once, by sorting the text's positions on the words that follow them.

Equal n-grams then lie in adjacent rows, and a count is the length of a run. Rows are divided into
blocks by their first word. A block holds all the n-grams of its contexts, so blocks are worked on
independently: in cache, on several cores, and from disk when memory is short.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from ngram_lsp.arrays import Array, Bools, Ints, bounds_of
from ngram_lsp.errors import UserError
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.lm.resources import CORES, Budget, Scratch, Spilled, in_parallel
from ngram_lsp.markers import END_ID, START_ID

_Result = TypeVar("_Result")

MAX_TOKENS = 2**31 - 1
BLOCK_ROWS = 1 << 16
_STRETCH_BITS = 20  # the text is read in stretches this long
_MAX_BLOCKS = 1 << 32 - _STRETCH_BITS
_BYTES_PER_ROW = 90  # that work on a block takes, apart from its columns of words


def stretches(length: int) -> list[slice]:
    """Parts of a long array, each short enough to be copied."""
    step = 1 << _STRETCH_BITS
    return [slice(start, start + step) for start in range(0, length, step)]


def count_words(ids: Ints, size: int) -> Ints:
    counts = np.zeros(size, np.int64)
    for part in stretches(len(ids)):
        counts += np.bincount(ids[part], minlength=size)
    return counts


@dataclass(frozen=True)
class Block:
    """The sorted rows whose first word is in a range. Slice a field to read it."""

    first_words: range
    positions: Array | Spilled  # in the text
    shared: Array | Spilled  # how many words the row has in common with the row above
    length: Array | Spilled  # of the row's longest n-gram; none goes on past `</s>`
    kept_length: Array | Spilled  # of its longest n-gram that survives pruning
    shared_before: Array | Spilled  # `shared` of the row that starts one word earlier in the text
    last_words: Sequence[Array | Spilled]  # for each order, of the n-grams kept
    sizes: Sequence[int]  # for each order, the table entries that the block fills

    @property
    def opens_sentences(self) -> bool:
        return START_ID in self.first_words


class Counts:
    """The n-grams of a text up to some order. Close it to give back its disk space."""

    def __init__(
        self,
        ids: Ints,
        size: int,
        options: NgramOptions,
        progress: Progress = no_progress,
        spill_folder: Path | None = None,
    ) -> None:
        if not len(ids):
            raise UserError("There is no text to train on.")
        if len(ids) > MAX_TOKENS:
            raise UserError(f"A model can count at most {MAX_TOKENS:,} tokens; train on less.")
        self.ids, self.size, self.order = ids, size, options.order
        prune = options.prune or (0,)
        self._prune = [*prune, *prune[-1:] * self.order][: self.order]
        self._offsets = [min(offset, len(ids) - 1) for offset in range(self.order)]
        self.words = count_words(ids, size)
        self._edges = _block_edges(self.words)
        self.threads, allowance = self._plan(Budget(options.memory))
        self.scratch = Scratch(allowance, spill_folder)
        try:
            self._count(progress)
        except BaseException:
            self.scratch.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.scratch.close()

    def each_block(self, work: Callable[[Block], _Result]) -> Iterator[_Result]:
        return in_parallel(work, self.blocks, self.threads)

    def _plan(self, budget: Budget) -> tuple[int, int]:
        """How many threads fit the budget, and the bytes left for arrays that could spill."""
        largest = int(np.add.reduceat(self.words, self._edges[:-1])[1:].max(initial=0))
        rows = max(largest, int(self.words[START_ID]), min(len(self.ids), 1 << 18))
        per_thread = rows * (_BYTES_PER_ROW + 4 * self.order)
        # Estimating holds a probability for each position, and several arrays over the vocabulary.
        room = budget.room(4 * len(self.ids) + 80 * self.size + per_thread)
        helpers = min(CORES - 1, room // per_thread)
        return 1 + helpers, (room - helpers * per_thread) * 2 // 3

    def _count(self, progress: Progress) -> None:
        numbers = range(len(self._edges) - 1)
        block_of = np.repeat(np.array(numbers, np.uint32), np.diff(self._edges))
        block_of[END_ID] = len(numbers)  # no n-gram starts there
        block_of <<= _STRETCH_BITS
        parts = stretches(len(self.ids))
        dealt = list(in_parallel(lambda part: self._deal(part, block_of), parts, self.threads))
        shared_at = np.zeros(len(self.ids), np.uint8)

        def sort(number: int) -> Block:
            pieces = [rows[bounds[number] : bounds[number + 1]] for rows, bounds in dealt]
            first_words = range(self._edges[number], self._edges[number + 1])
            return self._sort(first_words, np.concatenate(pieces, dtype=np.intp), shared_at)

        def link(block: Block) -> Block:
            before = shared_at.take(block.positions[:] - 1)
            return replace(block, shared_before=self.scratch.keep(before))

        self.blocks: list[Block] = []
        for block in in_parallel(sort, numbers, self.threads):
            self.blocks.append(block)
            progress("Counting", len(self.blocks) / len(numbers))
        self.blocks = list(self.each_block(link))
        self.distinct_predecessors = np.zeros(self.size, np.int64)
        for part in parts:
            after_new_bigram = self.ids[1:][part].compress(shared_at[:-1][part] < 2)
            self.distinct_predecessors += np.bincount(after_new_bigram, minlength=self.size)

    def _deal(self, part: slice, block_of: Ints) -> tuple[Array | Spilled, list[int]]:
        """The positions of a stretch in order of their blocks, and where each block's begin."""
        keys = block_of.take(self.ids[part])
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        bounds = keys.searchsorted(np.arange(len(self._edges), dtype=np.uint32) << _STRETCH_BITS)
        keys &= (1 << _STRETCH_BITS) - 1
        keys += part.start
        return self.scratch.keep(keys), bounds.tolist()

    def _sort(self, first_words: range, positions: Ints, shared_at: Ints) -> Block:
        columns = [self.ids[offset:].take(positions, mode="clip") for offset in self._offsets]
        ascending = sorted_rows(columns)
        positions = positions.take(ascending, mode="clip")
        shared, length, kept_length = (np.zeros(len(positions), np.uint8) for _ in range(3))
        same, goes_on = np.ones((2, len(positions)), bool)
        same[:1] = False
        last_words = []
        for threshold in self._prune:
            words = columns.pop(0).take(ascending, mode="clip")
            same[1:] &= words[1:] == words[:-1]
            kept = goes_on & _in_runs_over(threshold, same) if threshold else goes_on
            last_words.append(words.compress(kept & ~same))
            shared += same
            length += goes_on
            kept_length += kept
            goes_on &= words != END_ID
        shared_at[positions] = shared
        keep = self.scratch.keep
        kept_lengths = keep(kept_length)
        return Block(
            first_words,
            keep(positions.astype(np.int32)),
            keep(shared),
            keep(length) if any(self._prune) else kept_lengths,
            kept_lengths,
            np.empty(0, np.uint8),
            [keep(words) for words in last_words],
            [len(first_words), *map(len, last_words[1:])],
        )


def sorted_rows(columns: Sequence[Ints]) -> Ints:
    """Like `lexsort` with the first column leading, but many times faster.

    As many columns as fit are packed with the row number into each key, last columns first,
    because sorting plain integers is vectorised and sorting indexes is not.
    """
    rows = np.arange(len(columns[0]))
    row_bits = len(rows).bit_length()
    ascending = rows
    waiting = [*columns]
    waiting[0] = waiting[0] - waiting[0].min(initial=np.iinfo(np.int32).max)
    widths = [int(column.max(initial=0)).bit_length() for column in waiting]
    while waiting:
        keys, bits = np.zeros(len(rows), np.int64), row_bits
        while waiting and bits + widths[-1] < 64:
            keys |= np.left_shift(waiting.pop(), bits, dtype=np.int64)
            bits += widths.pop()
        if ascending is not rows:
            keys = keys.take(ascending, mode="clip")
        keys |= rows
        keys.sort()
        keys &= (1 << row_bits) - 1
        ascending = keys if ascending is rows else ascending.take(keys, mode="clip")
    return ascending


def _in_runs_over(threshold: int, same: Bools) -> Bools:
    lengths = np.diff(np.flatnonzero(~same), append=len(same))
    return np.repeat(lengths > threshold, lengths)


def _block_edges(words: Ints) -> list[int]:
    """The first word of each block. `<s>` has a block to itself, as has any very common word."""
    bounds = bounds_of(words)
    step = max(BLOCK_ROWS, 3 * int(bounds[-1]) // _MAX_BLOCKS)
    crossing = bounds.searchsorted(np.arange(step, bounds[-1], step)) - 1
    common = np.flatnonzero(words > step)
    edges = {*crossing.tolist(), *(common + 1).tolist(), START_ID, END_ID + 1, len(words)}
    return sorted(edges - {END_ID})
