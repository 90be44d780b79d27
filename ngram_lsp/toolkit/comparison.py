"""Every estimator at every order, from one count, judged on the same held-out text."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.errors import UserError
from ngram_lsp.lm.counting import Counts, count_words
from ngram_lsp.lm.estimate import Estimation
from ngram_lsp.lm.fitting import HeldOut, split_off
from ngram_lsp.lm.options import NgramOptions, Progress, Smoothing
from ngram_lsp.lm.resources import Budget
from ngram_lsp.markers import RESERVED, START_ID, UNKNOWN_ID
from ngram_lsp.toolkit.scores import Totals
from ngram_lsp.training.ngrams import Corpus

_MOST_TEST_TOKENS = 500_000
_BYTES_PER_NGRAM = 16


class Result(NamedTuple):
    smoothing: Smoothing
    order: int
    totals: Totals
    parameters: dict[str, Any]


def compare(
    corpus: Corpus, options: NgramOptions, smoothings: Sequence[Smoothing], progress: Progress
) -> list[Result]:
    """Parameters are fitted within the training text, never on the text that judges them."""
    if corpus.held_out is None:
        training, test, size = _split(corpus, options.min_count)
    else:
        training, test, size = corpus.ids, corpus.held_out, len(corpus.vocabulary)
    sentences, unknown = (int(np.count_nonzero(test == word)) for word in (START_ID, UNKNOWN_ID))
    results: list[Result] = []
    with Counts(training, size, options, progress) as counts:
        for_fitting = cache(partial(HeldOut.of, counts, None))
        for smoothing, order in product(smoothings, range(1, options.order + 1)):
            progress("Comparing", len(results) / len(smoothings) / options.order)
            estimation = Estimation(counts, NgramOptions(order, smoothing), for_fitting)
            Budget(options.memory).room(_BYTES_PER_NGRAM * sum(estimation.ngrams))
            log10 = float(estimation.table().score(test).log10.sum(dtype=np.float64))
            totals = Totals(log10, len(test) - sentences, sentences, unknown)
            results.append(Result(smoothing, order, totals, estimation.describe()["parameters"]))
    return results


def _split(corpus: Corpus, min_count: int) -> tuple[Ints, Ints, int]:
    """Training and test text, renumbered so that the test adds nothing to the vocabulary."""
    held = split_off(corpus.ids, _MOST_TEST_TOKENS)
    if not len(held):
        raise UserError("One sentence cannot be split; name more text, or a --held-out file.")
    training = np.delete(corpus.ids, held)
    known = count_words(training, len(corpus.vocabulary)) >= min_count
    known[: len(RESERVED)] = True
    new_ids = np.where(known, np.cumsum(known) - 1, UNKNOWN_ID).astype(np.int32)
    return new_ids[training], new_ids[corpus.ids[held]], int(known.sum())
