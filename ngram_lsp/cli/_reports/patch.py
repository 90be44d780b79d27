"""Fixes as a unified diff. The edits are known, so no search for differences is needed."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ngram_lsp.autofix import apply
from ngram_lsp.issue import Fix

_CONTEXT = 3
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # as `git apply` and `patch` see them


class _Change(NamedTuple):
    first: int  # the lines that it replaces
    stop: int
    fixes: list[Fix]


def header(name: str) -> str:
    return f"--- {_quoted('a/' + name)}\n+++ {_quoted('b/' + name)}\n"


def hunks(source: str, fixes: Sequence[Fix]) -> Iterator[str]:
    """The lines after the header, with the source's own line ends. Fixes come in order."""
    lines = _LINE.findall(source)
    starts = [0, *accumulate(map(len, lines))]
    growth = 0
    for changes in _grouped(fixes, starts[:-1]):
        first = done = max(changes[0].first - _CONTEXT, 0)
        stop = min(changes[-1].stop + _CONTEXT, len(lines))
        body: list[str] = []
        for change in changes:
            old = lines[change.first : change.stop]
            new = _LINE.findall(apply("".join(old), change.fixes, starts[change.first]))
            body += [" " + line for line in lines[done : change.first]]
            body += ["-" + line for line in old] + ["+" + line for line in new]
            done = change.stop
        body += [" " + line for line in lines[done:stop]]
        size = sum(line[0] != "-" for line in body)
        yield f"@@ -{first + 1},{stop - first} +{first + growth + bool(size)},{size} @@\n"
        growth += size - (stop - first)
        for line in body:
            yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def _grouped(fixes: Sequence[Fix], starts: list[int]) -> list[list[_Change]]:
    """A list of changes for each hunk."""
    groups: list[list[_Change]] = []
    for fix in fixes:
        first, stop = bisect_right(starts, fix.start) - 1, bisect_right(starts, fix.end)
        if not groups or first > groups[-1][-1].stop + 2 * _CONTEXT:
            groups.append([_Change(first, stop, [fix])])
        elif first > groups[-1][-1].stop:
            groups[-1].append(_Change(first, stop, [fix]))
        else:
            groups[-1][-1].fixes.append(fix)
            groups[-1][-1] = groups[-1][-1]._replace(stop=stop)
    return groups


def _quoted(name: str) -> str:
    """As Git writes a file's name: ASCII, in C's notation if need be."""
    escaped = "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(name)
    )
    if escaped != name:
        return f'"{escaped}"'
    return name + "\t" if " " in name else name
