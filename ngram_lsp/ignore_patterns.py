"""The `ignore-patterns` setting: regular expressions for text that is never checked.

A project may be a stranger's, so they run on RE2, which does not backtrack.
"""

import time
from collections.abc import Callable, Iterable
from typing import Any

import re2

from ngram_lsp.issue import Issue
from ngram_lsp.spans import Spans

# One search takes linear time, but a pattern can be written so that every search reads to the end.
_SECONDS, _SECONDS_A_CHARACTER = 0.5, 2e-6


class IgnorePatterns:
    """One that is not valid, or proves too slow, is reported and left out."""

    def __init__(self, patterns: Iterable[str], report: Callable[[str], None]) -> None:
        self._report = report
        self._compiled: dict[str, Any] = {}
        options = re2.Options()
        options.log_errors, options.never_capture = False, True
        for pattern in patterns:
            try:
                self._compiled[pattern] = re2.compile(f"(?m){_encodable(pattern)}", options)
            except re2.error as error:
                cause = error.args[0].decode(errors="replace")
                self._refuse(pattern, f"is not in RE2's syntax, which has no look-around: {cause}")

    def unmatched(self, issues: list[Issue], source: str) -> list[Issue]:
        """The prose is searched as well as the source, so that a line break defeats no pattern."""
        found: dict[str, list[tuple[int, int]]] = {source: []}
        found |= {issue.paragraph: [] for issue in issues}
        deadline = time.thread_time() + _SECONDS + _SECONDS_A_CHARACTER * len(source)
        for pattern in list(self._compiled):
            if time.thread_time() > deadline or not self._search(pattern, found, deadline):
                del self._compiled[pattern]
                self._refuse(pattern, "is not used, as the patterns take too long")
        matches = {text: Spans(spans) for text, spans in found.items()}
        return [
            issue
            for issue in issues
            if not matches[source].overlap(issue.start, issue.end)
            and not matches[issue.paragraph].overlap(issue.finding.start, issue.finding.end)
        ]

    def _search(
        self, pattern: str, found: dict[str, list[tuple[int, int]]], deadline: float
    ) -> bool:
        """Add the pattern's matches in each text. False if the time ran out."""
        for text, spans in found.items():
            for match in self._compiled[pattern].finditer(_encodable(text)):
                spans.append(match.span())
                if time.thread_time() > deadline:
                    return False
        return time.thread_time() <= deadline

    def _refuse(self, pattern: str, reason: str) -> None:
        self._report(f'"ignore-patterns": {pattern!r:.80} {reason:.200}.')


def _encodable(text: str) -> str:
    """With "?" for each lone surrogate, so that offsets stay the same."""
    return text.encode(errors="replace").decode()
