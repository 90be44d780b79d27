"""Checking a draft as it changes, examining each passage only once."""

from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from time import sleep
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints, bounds_of
from ngram_lsp.checking.classifier import Classifier, Thresholds
from ngram_lsp.checking.decoding import Detection, decode
from ngram_lsp.checking.examination import Examiner
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.messages import Messages
from ngram_lsp.checking.own_words import OwnWords
from ngram_lsp.checking.records import CANDIDATE, WEIGHED, without_features
from ngram_lsp.checking.rules import by_rule
from ngram_lsp.checking.usage import Usage
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.lm.resources import CORES, in_parallel
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.tokens import fold

T = TypeVar("T")
_Steps = Generator[None, None, T]  # work that yields wherever it may pause

_LONGEST_PASSAGE = 400  # tokens; a longer paragraph is examined sentence by sentence
_NEAR_TOKENS = 1200  # on each side of a place: more than an editor shows
_SLICE_CANDIDATES, _SLICE_FINDINGS = 3000, 100
_POLL_SECONDS = 0.03  # while the second pass is at work


class _Pace(NamedTuple):
    """How much is examined in one step. Its batches run side by side."""

    batch_tokens: int
    batches: int

    @classmethod
    def after(cls, quiet_seconds: float) -> "_Pace":
        """Long steps are quicker in all, but hold up a keystroke. They grow during a pause."""
        # The most is set by memory: each core's thread keeps what its largest batch took.
        tokens = int(np.clip(20_000 * (quiet_seconds - 0.05), 250, 4500))
        return cls(tokens, CORES if tokens > 1500 else 1)


_WITHOUT_PAUSE = _Pace(17_000, 100)


class SecondPass(Protocol):
    def lowered(self, thresholds: Thresholds) -> Thresholds:
        """From which it wants to see the candidates."""

    def rescore(
        self, draft: Draft, candidates: Array, odds: Floats, thresholds: Thresholds
    ) -> Iterator[float]:
        """Changes `odds` in place. Never waits, but yields the share that is done."""


class Checker:
    def __init__(
        self,
        draft: Draft,
        preferences: Preferences,
        classifier: Classifier,
        second_pass: SecondPass | None = None,
    ) -> None:
        self._draft, self._second_pass = draft, second_pass
        self.rescored = 1.0  # the share of the second pass that is done
        self._preferences, self._classifier = preferences, classifier
        self._accepted = frozenset(map(fold, preferences.accepted))
        self._thresholds = classifier.thresholds[preferences.sensitivity]
        kinds = [k for k in classifier.kinds if k.suits_terse_text or not preferences.is_terse]
        least = second_pass.lowered(self._thresholds) if second_pass else self._thresholds
        self._examiner = Examiner(classifier, kinds, least, self._accepted)
        self._own_words, self._messages = OwnWords(draft.models), Messages(draft, preferences)
        self._candidates: dict[str, bytes] = {}  # of each passage; bytes are the quickest to join
        self._version = -1
        self._steps: Iterator[None] = iter(())
        self._pace = _WITHOUT_PAUSE
        self.is_ready = False  # once the tables that every check needs are loaded
        self._detections: list[Detection] = []
        self._findings: list[Finding] = []

    def advance(self, quiet_seconds: float = 0) -> bool:
        """Do some outstanding work, so long after the latest edit. True when none is left."""
        return self._step(_Pace.after(quiet_seconds))

    def findings(self, progress: Progress = no_progress) -> list[Finding]:
        """All of them, in order."""
        while not self._step(_WITHOUT_PAUSE):
            if self.rescored < 1:
                progress("Rescoring", self.rescored)
                sleep(_POLL_SECONDS)
        return self._findings

    def findings_near(self, paragraph: int) -> list[Finding]:
        """Those of `findings` that are around a paragraph, without examining the others."""
        draft = self._draft
        reach = draft.bounds[paragraph] + [-_NEAR_TOKENS, _NEAR_TOKENS]
        first, stop = draft.bounds.searchsorted(reach.clip(0, len(draft.ids))).tolist()
        passages, bounds = _cut_into_passages(draft)
        near = range(*bounds.searchsorted(draft.bounds[[first, stop]]))
        self._pace = _WITHOUT_PAUSE
        _finish(self._examine(passages, bounds, near))
        _, findings = _finish(self._conclude(passages, bounds, near))
        return [finding for finding in findings if first <= finding.paragraph < stop]

    def detections(self) -> list[Detection]:
        self.findings()
        return self._detections

    @staticmethod
    def examine_together(checkers: Sequence["Checker"], all_their_text: Draft) -> None:
        """Quicker for many small drafts. Their models and preferences must agree."""
        first = checkers[0]
        joint = Checker(all_their_text, first._preferences, first._classifier, first._second_pass)
        passages, bounds = _cut_into_passages(all_their_text)
        _finish(joint._examine(passages, bounds, range(len(passages))))
        for checker in checkers:
            passages, _ = _cut_into_passages(checker._draft)
            checker._candidates = {text: joint._candidates[text] for text in passages}

    def _step(self, pace: _Pace) -> bool:
        self._pace = pace
        if self._version != self._draft.version:
            self._version, self._steps, self.rescored = self._draft.version, self._work(), 1.0
        return next(self._steps, True) is True

    def _work(self) -> _Steps[None]:
        """It is dropped if the draft changes meanwhile."""
        if not self.is_ready:
            yield from _load_tables(self._draft.models)
            self.is_ready = True
            yield
        passages, bounds = _cut_into_passages(self._draft)
        for gone in self._candidates.keys() - passages:
            del self._candidates[gone]
        every = range(len(passages))
        yield from self._examine(passages, bounds, every)
        self._detections, self._findings = yield from self._conclude(passages, bounds, every)

    def _examine(self, passages: list[str], bounds: Ints, wanted: range) -> _Steps[None]:
        def candidates_of(batch: Ints) -> list[Array]:
            return self._examiner.examine(self._draft, bounds[batch], bounds[batch + 1])

        known = self._candidates
        unknown = {passages[i]: i for i in wanted if passages[i] not in known}
        waiting = np.array(list(unknown.values()), np.int64)
        while len(waiting):
            ends = _batch_ends(bounds[waiting + 1] - bounds[waiting], self._pace.batch_tokens)
            *batches, waiting = np.split(waiting, ends[: self._pace.batches])
            # All of a step ends before the pause, in which the draft may change.
            run = in_parallel if len(batches) > 1 else map
            for batch, found in zip(batches, run(candidates_of, batches), strict=True):
                known.update(zip((passages[i] for i in batch), map(bytes, found), strict=True))
            yield

    def _weigh(
        self, passages: list[str], bounds: Ints, wanted: range, usage: Usage
    ) -> _Steps[tuple[Array, Floats]]:
        """Their candidates, without the features, which are most of the memory; and the odds."""
        stored = [self._candidates[text] for text in passages[wanted.start : wanted.stop]]
        sizes = np.fromiter(map(len, stored), np.int64, len(stored)) // CANDIDATE.itemsize
        weighed = [np.empty(0, WEIGHED)]
        odds: list[Floats] = [np.empty(0)]
        for first, stop in pairwise([0, *_batch_ends(sizes, _SLICE_CANDIDATES)]):
            if len(some := np.frombuffer(bytearray().join(stored[first:stop]), CANDIDATE)):
                some["position"] += bounds[wanted.start :][first:stop].repeat(sizes[first:stop])
                some = self._own_words.resolve(some, usage)
                odds.append(self._classifier.odds(some, usage))
                weighed.append(without_features(some))
                yield
        return np.concatenate(weighed), np.concatenate(odds)

    def _conclude(
        self, passages: list[str], bounds: Ints, wanted: range
    ) -> _Steps[tuple[list[Detection], list[Finding]]]:
        """The part that depends on the whole draft, and so is redone after every edit."""
        usage, disabled = Usage(self._draft), self._preferences.disabled
        candidates, odds = yield from self._weigh(passages, bounds, wanted, usage)
        if self._second_pass:
            for done in self._second_pass.rescore(self._draft, candidates, odds, self._thresholds):
                self.rescored = done
                yield
            self.rescored = 1.0
        if len(candidates) and usage.is_lower_case:
            disabled |= {"capitals"}
        detections = decode(candidates, odds, self._thresholds)
        detections = [each for each in detections if each.code not in disabled]
        findings = []
        for finding in self._messages.findings(detections, candidates, passages, bounds):
            findings.append(finding)
            if len(findings) % _SLICE_FINDINGS == 0:
                yield
        ruled = by_rule(usage, self._preferences, self._accepted, detections, bounds)
        findings += (finding for finding in ruled if finding.code not in disabled)
        return detections, sorted(findings)


def _batch_ends(sizes: Ints, batch_size: int) -> list[int]:
    """Where to cut a run of items into batches of about that size. The last cut is at its end."""
    batch_of = bounds_of(sizes)[:-1] // batch_size
    ends: list[int] = (np.flatnonzero(batch_of[1:] != batch_of[:-1]) + 1).tolist()
    return [*ends, len(sizes)]


def _finish(steps: _Steps[T]) -> T:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: T = end.value
        return result


def _load_tables(models: Models) -> Iterator[None]:
    """With a pause after each, so that none holds up the first keystrokes for long."""
    for load in lambda: models.scorers, lambda: models.speller, lambda: models.speller.used_words:
        load()
        yield


def _cut_into_passages(draft: Draft) -> tuple[list[str], Ints]:
    """The text of each, and their bounds among the draft's tokens."""
    passages, cuts = list(draft.paragraphs), [draft.bounds]
    for paragraph in np.flatnonzero(np.diff(draft.bounds) > _LONGEST_PASSAGE)[::-1].tolist():
        first, stop = draft.bounds[paragraph : paragraph + 2]
        sentences = first + np.flatnonzero(draft.ids[first:stop] == START_ID)
        text = passages[paragraph]
        offsets = [*draft.starts[sentences].tolist(), len(text)]
        passages[paragraph : paragraph + 1] = [text[start:end] for start, end in pairwise(offsets)]
        cuts.append(sentences[1:])
    return passages, np.sort(np.concatenate(cuts)) if len(cuts) > 1 else draft.bounds
