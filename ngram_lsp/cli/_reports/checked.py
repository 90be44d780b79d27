"""What every report is made from."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ngram_lsp.cli._terminal import counted
from ngram_lsp.config.paths import name_within
from ngram_lsp.document import Document
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS


@dataclass(frozen=True)
class Checked:
    name: str
    document: Document
    issues: list[Issue]

    @cached_property
    def local_name(self) -> str:
        """From the current folder however it was named, as Git and CI services need it."""
        return name_within(Path.cwd(), Path(self.name))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1, in code points."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        ends = re.finditer(r"\r\n?|\n", self.document.prose.source)
        return [0, *(match.end() for match in ends)]


def tally(codes: Counter[str]) -> str:
    """Such as "2 mistakes and 1 hint"."""
    hints = sum(codes[code] for code in HINTS)
    numbers = {"mistake": codes.total() - hints, "hint": hints}
    return " and ".join(counted(n, noun) for noun, n in numbers.items() if n) or "no findings"
