"""Checking a draft as it changes, examining each passage only once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Array, Ints, bounds_of
from ngram_lsp.checking.classifier import Judge
from ngram_lsp.checking.decoding import THRESHOLDS, decide
from ngram_lsp.checking.examination import examine, prepare
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.habits import Habits
from ngram_lsp.checking.messages import Wording
from ngram_lsp.checking.rules import by_rule
from ngram_lsp.checking.suspects import SUSPECT
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.tokens import fold

_LONGEST_PASSAGE = 400  # tokens; a longer paragraph is examined sentence by sentence
# Tokens examined in one step: while the writer types, before they start, and with no editor.
_TYPING_TOKENS, _OPENING_TOKENS, _BATCH_TOKENS = 250, 1200, 10_000
_SLICE_SUSPECTS, _SLICE_VERDICTS = 3000, 100


class Checker:
    def __init__(self, draft: Draft, preferences: Preferences | None = None) -> None:
        self._draft = draft
        self._preferences = preferences = preferences or Preferences()
        self._accepted = frozenset(map(fold, preferences.accepted))
        self._thresholds = THRESHOLDS[preferences.sensitivity]
        self._habits, self._wording = Habits(draft), Wording(draft, preferences)
        self._suspects: dict[str, bytes] = {}  # of each passage; bytes are the quickest to join
        self._version = -1
        self._steps: Iterator[None] = iter(())
        self._opened_at, self._is_hurried = draft.version, False
        self._findings: list[Finding] = []

    def advance(self) -> bool:
        """Do a few milliseconds of the outstanding work. True when none is left."""
        if self._version != self._draft.version:
            self._version, self._steps = self._draft.version, self._work()
        return next(self._steps, True) is True

    def findings(self) -> list[Finding]:
        """All of them, in order."""
        self._is_hurried = True
        while not self.advance():
            pass
        self._is_hurried = False
        return self._findings

    @staticmethod
    def examine_together(checkers: Sequence["Checker"]) -> None:
        """Quicker for many small drafts. Their models and preferences must agree."""
        paragraphs = [text for checker in checkers for text in checker._draft.paragraphs]
        joint = Checker(Draft(checkers[0]._draft.models, paragraphs), checkers[0]._preferences)
        joint._is_hurried = True
        for _ in joint._examine(*_cut_into_passages(joint._draft)):
            pass
        for checker in checkers:
            passages, _ = _cut_into_passages(checker._draft)
            checker._suspects = {text: joint._suspects[text] for text in passages}

    def _work(self) -> Iterator[None]:
        """Yields wherever it may pause. It is dropped if the draft changes meanwhile."""
        if not self._suspects:
            yield from prepare(self._draft.models)
        passages, bounds = _cut_into_passages(self._draft)
        yield from self._examine(passages, bounds)
        yield from self._conclude(passages, bounds)

    def _examine(self, passages: list[str], bounds: Ints) -> Iterator[None]:
        known = self._suspects
        for gone in known.keys() - passages:
            del known[gone]
        waiting = {text: i for i, text in enumerate(passages) if text not in known}
        indexes = np.array(list(waiting.values()), np.int64)
        step = _OPENING_TOKENS if self._draft.version == self._opened_at else _TYPING_TOKENS
        step = _BATCH_TOKENS if self._is_hurried else step
        shares = bounds_of(bounds[indexes + 1] - bounds[indexes])[:-1] // step
        batches = np.split(indexes, np.flatnonzero(np.diff(shares)) + 1) if waiting else []

        def suspects_of(batch: Ints) -> list[Array]:
            spans = bounds[batch], bounds[batch + 1]
            return examine(self._draft, *spans, self._accepted, self._thresholds)

        # With no editor to answer between the steps, they may run side by side.
        run = in_parallel if self._is_hurried and len(batches) > 1 else map
        for batch, found in zip(batches, run(suspects_of, batches), strict=True):
            known.update(zip((passages[i] for i in batch), map(bytes, found), strict=True))
            yield

    def _gather(self, passages: list[str], bounds: Ints) -> Array:
        parts = [self._suspects[text] for text in passages]
        suspects = np.frombuffer(bytearray().join(parts), SUSPECT)
        sizes = np.fromiter(map(len, parts), np.int64, len(parts)) // SUSPECT.itemsize
        suspects["position"] += np.repeat(bounds[:-1], sizes)
        return suspects

    def _conclude(self, passages: list[str], bounds: Ints) -> Iterator[None]:
        """The part that depends on the whole draft, and so is redone after every edit."""
        draft, preferences = self._draft, self._preferences
        suspects = self._habits.with_own_words(self._gather(passages, bounds))
        odds, judge = np.empty(len(suspects)), draft.models.part(Judge)
        for first in range(0, len(suspects), _SLICE_SUSPECTS):
            some = suspects[first : first + _SLICE_SUSPECTS]
            odds[first : first + _SLICE_SUSPECTS] = judge.odds(some, self._habits.evidence(some))
            yield
        verdicts = decide(suspects, odds, self._thresholds)
        verdicts = [verdict for verdict in verdicts if verdict.code not in preferences.disabled]
        findings = []
        for finding in self._wording.findings(verdicts, suspects, passages, bounds):
            findings.append(finding)
            if len(findings) % _SLICE_VERDICTS == 0:
                yield
        ruled = by_rule(draft, preferences, self._accepted, verdicts, bounds, self._wording)
        findings += (finding for finding in ruled if finding.code not in preferences.disabled)
        self._findings = sorted(findings)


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
