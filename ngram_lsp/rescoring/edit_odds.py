"""Checking: the model's gain for each edit joins the classifier's odds."""

from collections import OrderedDict, deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from itertools import islice

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.checking.classifier import Thresholds
from ngram_lsp.checking.decoding import per_candidate
from ngram_lsp.model.draft import Draft
from ngram_lsp.preferences import Code
from ngram_lsp.rescoring.doubts import Comparison, Doubt, doubts
from ngram_lsp.rescoring.fitted import EditWeights
from ngram_lsp.rescoring.processes import ModelProcess
from ngram_lsp.rescoring.runner import CHECKING_PROCESSES, Runner

# Of the first pass's thresholds: furthest where the model most often overturns the n-grams.
_LOWERING: dict[Code, float] = {"confused-word": 0.01, "grammar": 0.025, "improbable-phrase": 0.05}
RESCORED_CODES = tuple(_LOWERING)  # not misspellings: to the model, a rare name is like a typo
_AHEAD = 2 * CHECKING_PROCESSES  # jobs under way, which an edit may make pointless
_SLICE_DOUBTS = 40
_REMEMBERED = 50_000  # comparisons


class EditRescorer:
    """The checker's `SecondPass`. One serves all documents, which share what it has learned."""

    def __init__(self, runner: Runner, weights: Mapping[Code, EditWeights]) -> None:
        self._runner, self._weights = runner, weights
        self._answers: OrderedDict[Comparison, list[float]] = OrderedDict()  # last used, last
        self._jobs: dict[Comparison, Future[list[float]]] = {}

    def lowered(self, thresholds: Thresholds) -> Thresholds:
        return {code: least * _LOWERING.get(code, 1) for code, least in thresholds.items()}

    def rescore(
        self, draft: Draft, candidates: Array, odds: Floats, thresholds: Thresholds
    ) -> Iterator[float]:
        found = []
        for doubt in doubts(draft, candidates, odds, self.lowered(thresholds), RESCORED_CODES):
            found.append(doubt)
            if len(found) % _SLICE_DOUBTS == 0:
                yield 1.0  # nothing is known to be outstanding yet
        gains = yield from self.gains(found, len(odds))
        for code, weights in self._weights.items():
            rows = per_candidate(candidates, code.__eq__) & ~np.isnan(gains)
            odds[rows] = weights.rescored(odds[rows], gains[rows])

    def gains(self, found: list[Doubt], candidates: int) -> Generator[float, None, Floats]:
        """For each candidate; NaN where it was not in doubt, and everywhere after a failure."""
        gains = np.full(candidates, np.nan)
        waiting = deque(doubt for doubt in found if not self._fill(doubt, gains))
        total = len(waiting)
        while waiting and self._runner.is_working:
            self._collect()
            while waiting and self._fill(waiting[0], gains):
                waiting.popleft()
            for doubt in islice(waiting, _AHEAD):
                self._ask(doubt.comparison)
            yield 1 - len(waiting) / total
        return gains if self._runner.is_working else np.full(candidates, np.nan)

    def _fill(self, doubt: Doubt, gains: Floats) -> bool:
        """False if the model has not answered yet."""
        if answer := self._answers.get(doubt.comparison):
            self._answers.move_to_end(doubt.comparison)
            gains[doubt.rows], gains[doubt.fainter_rows] = answer, min(answer)
        return bool(answer)

    def _ask(self, comparison: Comparison) -> None:
        is_new = comparison not in self._answers and comparison not in self._jobs
        if is_new and len(self._jobs) < _AHEAD:
            self._jobs[comparison] = self._runner.for_checking.submit(partial(_compare, comparison))

    def _collect(self) -> None:
        """Also what was asked for a text that has changed since."""
        for comparison in [each for each, job in self._jobs.items() if job.done()]:
            if gains := self._runner.result(self._jobs.pop(comparison)):
                self._answers[comparison] = gains
        while len(self._answers) > _REMEMBERED:
            self._answers.popitem(last=False)


def _compare(comparison: Comparison, model: ModelProcess) -> list[float]:
    return list(model.call("gains", *comparison))
