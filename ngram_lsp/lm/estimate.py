"""From counts to a back-off table, one order and one block at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of
from ngram_lsp.lm.counting import Block, Counts, stretches
from ngram_lsp.lm.estimators import ESTIMATORS, TALLIED, Seen
from ngram_lsp.lm.file import Stream
from ngram_lsp.lm.fitting import HeldOut, fit
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.lm.table import NEVER, BackoffTable, fine_codes, spare_bits
from ngram_lsp.markers import START_ID

# An order with more n-grams than this keeps its probabilities in its keys, to within 0.03%.
EXACT_UP_TO = 1_000_000
_LOG10_E = np.float32(np.log10(np.e))


def estimate(
    ids: Ints, size: int, options: NgramOptions, progress: Progress = no_progress
) -> BackoffTable:
    """The table for a stream of ids below `size`, each sentence wrapped in `<s>` and `</s>`."""
    with Counts(ids, size, options, progress) as counts:
        return Estimation(counts, options).table(progress)


class Estimation:
    """One estimator applied to counts, at their order or a lower one."""

    def __init__(
        self, counts: Counts, options: NgramOptions, held_out: Callable[[], HeldOut] | None = None
    ) -> None:
        self._counts, self._options = counts, options
        self._estimator = ESTIMATORS[options.smoothing]
        self._sizes = np.array([block.sizes[: options.order] for block in counts.blocks])
        self.parameters = fit(options, held_out or partial(HeldOut.of, counts, None))
        if self._estimator.needs_tallies:
            longer = np.sum(list(counts.each_block(self._tallies)), axis=0)
            tallies = [_tally(self._word_counts()), *longer]
            self.parameters = replace(self.parameters, tallies=np.array(tallies))

    @property
    def ngrams(self) -> list[int]:
        """How many the table will hold of each order."""
        return self._sizes.sum(axis=0).tolist()  # type: ignore[no-any-return]

    def describe(self) -> dict[str, Any]:
        """The options and the fitted parameters, for a model's `meta`."""
        options, lambdas = self._options, self.parameters.lambdas.round(4)
        fitted: dict[str, dict[str, Any]] = {
            "add-k": {"k": self.parameters.k},
            "unigram-prior": {"m": self.parameters.m},
            "interpolation": {"lambdas": lambdas[:, 0].tolist()},
            "context-interpolation": {"lambdas": lambdas.tolist()},
        }
        return options.describe() | {
            "parameters": fitted.get(options.smoothing, {}),
            "tokens": len(self._counts.ids) - int(self._counts.words[START_ID]),
        }

    def table(self, progress: Progress = no_progress) -> BackoffTable:
        return BackoffTable.from_arrays(self.stream(progress).collect())

    def stream(self, progress: Progress = no_progress) -> Stream:
        """The table's arrays, computed as they are consumed, so that they need not fit memory."""
        floats, keys = np.dtype("<f4"), np.dtype("<i8")
        plan: dict[str, tuple[np.dtype[Any], tuple[int]]] = {"unseen_backoff": (floats, (1,))}
        for order, ngrams in enumerate(self.ngrams, 1):
            plan[f"{order}.keys"] = keys, (ngrams if order > 1 else 0,)
            plan[f"{order}.backoff"] = floats, (ngrams if order < self._options.order else 0,)
            if not self._is_coded(order):
                plan[f"{order}.log10"] = floats, (ngrams,)
        return Stream(plan, self._pieces(progress))

    def raw_counts(self) -> Stream:
        """How often each word, and each of the table's bigrams, occurred."""

        def bigram_counts(block: Block) -> tuple[str, Array]:
            first = np.flatnonzero(block.shared[:] < 2)
            lengths = np.diff(first, append=len(block.shared[:]))
            return "bigrams", lengths.compress(block.kept_length[:].take(first) >= 2)

        plan = {
            name: (np.dtype("<i4"), (length,))
            for name, length in zip(("words", "bigrams"), self.ngrams, strict=False)
        }
        bigrams = self._counts.each_block(bigram_counts) if "bigrams" in plan else []
        return Stream(plan, chain([("words", self._counts.words)], bigrams))

    def _pieces(self, progress: Progress) -> Iterator[tuple[str, Array]]:
        counts, top = self._counts, self._options.order
        yield "unseen_backoff", _log10(np.array([self._estimator.unseen_backoff]))
        unigrams = self._unigrams()
        log10 = _log10(unigrams)
        log10[START_ID] = NEVER
        yield "1.log10", log10
        # P(word | context) at each position of the text, under the last order estimated.
        latest = np.empty(len(counts.ids), np.float32)
        for part in stretches(len(latest)):
            unigrams.take(counts.ids[part], out=latest[part], mode="clip")
        for order in range(2, top + 1):
            firsts = (block.first_words.start for block in counts.blocks)
            offsets = dict(zip(firsts, bounds_of(self._sizes[:, order - 2]).tolist(), strict=False))
            work = partial(self._estimate_block, order, latest, offsets)
            for done, pieces in enumerate(counts.each_block(work), 1):
                yield from pieces.items()
                progress("Estimating", (order - 2 + done / len(counts.blocks)) / (top - 1))

    def _is_coded(self, order: int) -> bool:
        ngrams = self.ngrams
        is_large = order > 1 and ngrams[order - 1] > EXACT_UP_TO
        return is_large and spare_bits(ngrams[order - 2], self._counts.size) > 0

    def _word_counts(self) -> Ints:
        by_continuation = self._estimator.counts_continuations and self._options.order > 1
        counts = self._counts.distinct_predecessors if by_continuation else self._counts.words
        return np.where(np.arange(len(counts)) == START_ID, 0, counts)

    def _unigrams(self) -> Floats:
        counts = self._word_counts()
        words, vocabulary = np.flatnonzero(counts), len(counts) - 1
        uniform = np.full(len(words), 1 / vocabulary)
        is_top = self._options.order == 1
        seen = Seen(1, is_top, vocabulary, counts[words], np.zeros_like(words), uniform, None)
        probability, backoff = self._estimator.formula(seen, self.parameters)
        unigrams = np.full(len(counts), backoff[0] / vocabulary, np.float32)
        unigrams[words] = probability
        return unigrams

    def _is_longest(self, block: Block, order: int) -> bool:
        return order == self._options.order or block.opens_sentences

    def _count(self, block: Block, order: int, rows: Bools, first: Ints) -> Ints:
        """The count of the n-gram that begins at each `first` row, among some rows."""
        if self._estimator.counts_continuations and not self._is_longest(block, order):
            rows = rows & (block.shared_before[:] <= order)
        running = np.zeros(len(rows) + 1, np.int32)
        running[1:] = rows
        np.cumsum(running, out=running)
        return np.diff(running.take(first), append=running[-1])

    def _tallies(self, block: Block) -> Ints:
        shared, length = block.shared[:], block.length[:]
        tallies = np.zeros((self._options.order - 1, TALLIED), np.int64)
        for order, tally in enumerate(tallies, 2):
            rows = length >= order
            tally += _tally(
                self._count(block, order, rows, np.flatnonzero(rows & (shared < order)))
            )
        return tallies

    def _estimate_block(
        self, order: int, latest: Floats, offsets: dict[int, int], block: Block
    ) -> dict[str, Array]:
        size = self._counts.size
        shared, kept_length, positions = block.shared[:], block.kept_length[:], block.positions[:]
        has_context = kept_length >= order - 1
        rows = has_context & (block.length[:] >= order)
        is_first = rows & (shared < order)
        first = np.flatnonzero(is_first)
        opens_context = shared < order - 1
        context = opens_context.take(first).astype(np.intp)
        context[:1] = 0
        np.cumsum(context, out=context)
        kept = None if block.sizes[order - 1] == len(first) else kept_length.take(first) >= order
        ending = latest[order - 1 :]
        seen = Seen(
            order,
            self._is_longest(block, order),
            size - 1,
            self._count(block, order, rows, first),
            context,
            ending.take(positions.take(first)),
            kept,
        )
        probability, backoff = self._estimator.formula(seen, self.parameters)
        probability = probability.astype(np.float32)

        if not seen.is_longest:
            # The next order reads only where one of its own n-grams is first found.
            read = np.flatnonzero(rows & (block.shared_before[:] <= order))
            ngram = np.cumsum(is_first, dtype=np.int32).take(read) - 1
            ending[positions.take(read).astype(np.intp)] = probability.take(ngram)

        if order == 2:
            parents = block.last_words[0][:].astype(np.intp) - block.first_words.start
        else:
            parents = np.flatnonzero(rows.compress(has_context & opens_context))
        backoffs = np.full(block.sizes[order - 2], self._estimator.unseen_backoff, np.float32)
        backoffs[parents] = backoff
        if kept is not None:
            context, probability = context.compress(kept), probability.compress(kept)
        keys = ((parents + offsets[block.first_words.start]) * size).take(context)
        keys += block.last_words[order - 1][:]
        keys <<= spare_bits(self.ngrams[order - 2], size)
        pieces = {f"{order}.keys": keys, f"{order - 1}.backoff": _log10(backoffs)}
        if self._is_coded(order):
            keys |= fine_codes(_log10(probability))
        else:
            pieces[f"{order}.log10"] = _log10(probability)
        return pieces


def _tally(counts: Ints) -> Ints:
    return np.bincount(np.minimum(counts, TALLIED - 1), minlength=TALLIED)


def _log10(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values, dtype=np.float32) * _LOG10_E  # `log` is vectorised; `log10` is not
