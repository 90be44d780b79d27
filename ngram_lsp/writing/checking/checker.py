"""Checking a draft as it changes, examining each passage only once."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Array, Bools, Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.text.tokens import fold
from ngram_lsp.writing.checking.examination import examine
from ngram_lsp.writing.checking.finding import Finding
from ngram_lsp.writing.checking.habits import Habits
from ngram_lsp.writing.checking.highlight import highlights
from ngram_lsp.writing.checking.judge import Judge
from ngram_lsp.writing.checking.repairs import REMOVED
from ngram_lsp.writing.checking.suspects import SUSPECT
from ngram_lsp.writing.checking.verdicts import THRESHOLDS, decide
from ngram_lsp.writing.checking.wording import Wording
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.language import foreign_tokens
from ngram_lsp.writing.lexicon import Shape
from ngram_lsp.writing.preferences import Preferences

_LONGEST_PASSAGE = 600  # tokens; a longer paragraph is examined sentence by sentence
_SLICE_TOKENS, _BATCH_TOKENS = 700, 12_000


class Checker:
    def __init__(self, draft: Draft, preferences: Preferences | None = None) -> None:
        self._draft = draft
        self._preferences = preferences = preferences or Preferences()
        self._accepted = frozenset(map(fold, preferences.accepted))
        self._blocked = frozenset(map(fold, preferences.blocked))
        self._habits = Habits(draft)
        self._version = -1
        self._passages: list[str] = []
        self._bounds: Ints = draft.bounds
        self._suspects: dict[str, bytes] = {}  # of each passage; bytes are the quickest to join
        self._waiting: list[int] = []
        self._findings: list[Finding] | None = None

    def advance(self, tokens: int = _SLICE_TOKENS) -> bool:
        """Examine about this many more tokens. True when none are left."""
        self._follow_the_draft()
        batch: dict[str, int] = {}
        while self._waiting and tokens > 0:
            index = self._waiting.pop()
            if (text := self._passages[index]) not in self._suspects and text not in batch:
                batch[text] = index
                tokens -= self._bounds[index + 1] - self._bounds[index]
        if batch:
            chosen = np.array(list(batch.values()))
            spans = self._bounds[chosen], self._bounds[chosen + 1]
            found = examine(self._draft, *spans, self._accepted)
            self._suspects.update(zip(batch, (rows.tobytes() for rows in found), strict=True))
        return not self._waiting

    def findings(self) -> list[Finding]:
        """All of them, in order."""
        while not self.advance(_BATCH_TOKENS):
            pass
        if self._findings is None:
            found = (
                each for each in self._conclude() if each.code not in self._preferences.disabled
            )
            self._findings = sorted(found, key=lambda finding: finding[:2])
        return self._findings

    def _follow_the_draft(self) -> None:
        if self._version == self._draft.version:
            return
        self._version, self._findings = self._draft.version, None
        self._passages, self._bounds = _cut_into_passages(self._draft)
        for gone in self._suspects.keys() - self._passages:
            del self._suspects[gone]
        known = self._suspects
        self._waiting = [i for i, text in enumerate(self._passages) if text not in known][::-1]

    def _all_suspects(self) -> Array:
        parts = [self._suspects[text] for text in self._passages]
        suspects = np.frombuffer(bytearray().join(parts), SUSPECT)
        sizes = np.fromiter(map(len, parts), np.int64, len(parts)) // SUSPECT.itemsize
        suspects["position"] += np.repeat(self._bounds[:-1], sizes)
        return self._habits.with_own_words(suspects)

    def _conclude(self) -> Iterator[Finding]:
        """The part that depends on the whole draft, and so is redone after every edit."""
        draft, preferences = self._draft, self._preferences
        suspects = self._all_suspects()
        odds = draft.models.part(Judge).odds(suspects, self._habits.evidence(suspects))
        wording = Wording(draft, preferences, self._blocked)
        is_free = np.ones(len(draft.ids), bool)
        for verdict in decide(suspects, odds, THRESHOLDS[preferences.sensitivity]):
            yield wording.finding(verdict, suspects, odds)
            if verdict.code not in preferences.disabled:
                is_free[verdict.position :][: REMOVED[suspects["kind"][verdict.best]]] = False
        if preferences.dialect == "any" and not preferences.highlight_below:
            return
        is_free &= self._is_checked()
        # With capitals inside a sentence it is a name, as in the Labor Party or Pearl Harbor.
        is_plain = (draft.shapes == Shape.LOWER) | (np.roll(draft.ids, 1) == START_ID)
        wrong, _ = draft.models.lexicon.respellings(preferences.dialect)
        misspelt = np.isin(draft.ids, wrong) & is_free & is_plain
        yield from map(wording.dialect_finding, np.flatnonzero(misspelt).tolist())
        if preferences.highlight_below:
            yield from highlights(draft, preferences.highlight_below, is_free & ~misspelt)

    def _is_checked(self) -> Bools:
        draft = self._draft
        is_accepted = np.isin(draft.ids, [draft.id(word) for word in self._accepted])
        return ~(is_accepted | foreign_tokens(draft, draft.ids, draft.shapes, self._bounds))


def _cut_into_passages(draft: Draft) -> tuple[list[str], Ints]:
    """The text of each, and their bounds among the draft's tokens."""
    passages, cuts = list(draft.paragraphs), [draft.bounds]
    for paragraph in np.flatnonzero(np.diff(draft.bounds) > _LONGEST_PASSAGE)[::-1].tolist():
        first, stop = draft.bounds[paragraph : paragraph + 2]
        sentences = first + np.flatnonzero(draft.ids[first:stop] == START_ID)
        offsets = draft.starts[sentences].tolist()
        text = passages[paragraph]
        passages[paragraph : paragraph + 1] = map(
            text.__getitem__, map(slice, offsets, [*offsets[1:], None])
        )
        cuts.append(sentences[1:])
    return passages, np.sort(np.concatenate(cuts)) if len(cuts) > 1 else draft.bounds
