"""Which findings are shown, and as what."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from lsprotocol.types import DiagnosticSeverity

from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS
from ngram_lsp.server.connection import NAME
from ngram_lsp.server.positions import Json, LineIndex

MOST_SHOWN = 5000  # in one document; every keystroke sends them all again

_REST_OF_WORD = re.compile(r"[\w'’-]*")
_NEXT_WORD = re.compile(r"[\w'’-]*+[ \t]*+[\w'’-]*")
_REACH = 60  # characters from a finding to the caret, beyond which neither pattern is tried

_WARNING = DiagnosticSeverity.Warning.value
_INFORMATION = DiagnosticSeverity.Information.value  # a Hint is nearly invisible in VS Code


def diagnostics(issues: Sequence[Issue], lines: LineIndex) -> list[Json]:
    ranges = lines.ranges([(issue.start, issue.end) for issue in issues])
    return [
        {
            "range": where,
            "severity": _INFORMATION if issue.code in HINTS else _WARNING,
            "code": issue.code,
            "source": NAME,
            "message": issue.message,
        }
        for issue, where in zip(issues, ranges, strict=True)
    ]


def is_unfinished(issue: Issue, text: str, caret: int) -> bool:
    """A spelling is settled once its word ends; a finding from context, once the next one does."""
    if not issue.start <= caret <= issue.end + _REACH:
        return False
    pending = _REST_OF_WORD if issue.code == "misspelling" else _NEXT_WORD
    return caret <= issue.end or bool(pending.fullmatch(text, issue.end, caret))


def nearest(issues: list[Issue], offset: int) -> list[Issue]:
    middle = bisect_left(issues, offset, key=lambda issue: issue.start)
    first = max(0, min(middle - MOST_SHOWN // 2, len(issues) - MOST_SHOWN))
    return issues[first : first + MOST_SHOWN]
