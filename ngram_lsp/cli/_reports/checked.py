"""What every report is made from."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ngram_lsp.cli._terminal import counted
from ngram_lsp.config.paths import name_within
from ngram_lsp.document import Document
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS
from ngram_lsp.text.formats import format_for

if TYPE_CHECKING:
    from ngram_lsp.text.formats.notebook import Cells


class Place(NamedTuple):
    """Where a reader would look for a finding."""

    part: str  # such as "cell 2" or "page 3"; empty in a file that is simply lines
    line: int
    column: int
    cell: int | None = None


@dataclass(frozen=True)
class Checked:
    name: str
    document: Document
    issues: list[Issue]
    # If the document was unpacked from the file, where each of its paragraphs came from.
    parts: tuple[str, ...] = ()

    @cached_property
    def local_name(self) -> str:
        """From the current folder however it was named, as Git and CI services need it."""
        return name_within(Path.cwd(), Path(self.name))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1, in code points."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def place(self, issue: Issue) -> Place:
        if self._cells:
            found = self._cells.locate(issue.start)
            return Place(f"cell {found.cell}", found.line, found.column, found.cell)
        line, column = self.position(issue.start)
        if self.parts:
            paragraph = line // 2  # a blank line follows each
            return Place(self.parts[paragraph], paragraph + 1, column)
        return Place("", line, column)

    def label(self, issue: Issue) -> str:
        """Such as "3:7", "cell 2:3:7" or "page 4"."""
        part, line, column, _ = self.place(issue)
        return part if self.parts else f"{part}:{line}:{column}".removeprefix(":")

    def readable(self, issue: Issue) -> tuple[str, int, int]:
        """Text that holds the issue, without a notebook's JSON, and the issue's range in it."""
        if not self._cells:
            return self.document.prose.source, issue.start, issue.end
        first, last = self._cells.locate(issue.start), self._cells.locate(issue.end)
        end = last.column - 1 if last.line == first.line else len(first.text)
        return first.text, first.column - 1, end

    @cached_property
    def _cells(self) -> "Cells | None":
        if not is_notebook(self.document):
            return None
        from ngram_lsp.text.formats.notebook import Cells

        return Cells(self.document.prose.source)

    @cached_property
    def _line_starts(self) -> list[int]:
        ends = re.finditer(r"\r\n?|\n", self.document.prose.source)
        return [0, *(match.end() for match in ends)]


def is_notebook(document: Document) -> bool:
    return document.prose.format is format_for("any.ipynb")


def tally(codes: Counter[str]) -> str:
    """Such as "2 mistakes and 1 hint"."""
    hints = sum(codes[code] for code in HINTS)
    numbers = {"mistake": codes.total() - hints, "hint": hints}
    return " and ".join(counted(n, noun) for noun, n in numbers.items() if n) or "no findings"
