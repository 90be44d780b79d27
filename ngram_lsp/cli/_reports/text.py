"""For people: where and why, then the source line with the fix under it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from click import style

from ngram_lsp.cli._reports.checked import Checked
from ngram_lsp.cli._terminal import safe
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS

_MARGIN = 40  # characters shown on each side in a long line
_LINE_END = re.compile("[\r\n]")


def render(files: Iterable[Checked]) -> Iterator[str]:
    for file in files:
        yield "".join(_entry(file, issue) for issue in file.issues)


def _entry(file: Checked, issue: Issue) -> str:
    colour = "cyan" if issue.code in HINTS else "yellow"
    before, flagged, after = _excerpt(*file.readable(issue))
    fixes = ", ".join(safe(new) if new.strip() else "(delete)" for new in issue.suggestions[:3])
    place = style(f"{safe(file.name)}:{file.label(issue)}:", bold=True)
    gutter = f"{'' if file.parts else file.place(issue).line:>5} |"
    carets = " " * _width(before) + style("^" * max(_width(flagged), 1), colour)
    return (
        f"{place} {style(issue.code + ':', colour)} {safe(issue.message)}\n"
        f"{style(gutter, dim=True)} {before}{style(flagged, colour)}{after}\n"
        f"{style('|'.rjust(len(gutter)), dim=True)} {carets}"
        f"{style(' ' + fixes, 'green') if fixes else ''}\n"
    )


def _excerpt(source: str, start: int, end: int) -> tuple[str, str, str]:
    """The issue's line in three parts. An issue that is wrapped over lines is shown on one."""
    before = _LINE_END.split(source[max(start - _MARGIN - 1, 0) : start])[-1]
    after = _LINE_END.split(source[end : end + _MARGIN + 1])[0]
    if len(before) > _MARGIN:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) > _MARGIN:
        after = after.rsplit(" ", 1)[0] + "…"
    flagged = re.sub(r"[\r\n]\s*", " ", source[start:end])
    before, flagged, after = (safe(part.replace("\t", " ")) for part in (before, flagged, after))
    return before, flagged, after


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
