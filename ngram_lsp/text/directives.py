"""Comments that silence findings, such as `ngram-lsp: disable-next-line misspelling`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

DIRECTIVE = (
    r"ngram-lsp(?::[ \t]*|[ \t]+)(?P<verb>disable(?:-line|-next-line|-file)?|enable)(?![\w-])"
    r"(?P<codes>(?:[ \t,]+(?:misspelling|confused-word|improbable-phrase)\b)*)"
)
_DIRECTIVE = re.compile(DIRECTIVE)
_LINE_END = re.compile(r"\r\n?|\n")
_NEXT_LINE = re.compile(r"\s*[^\r\n]*")
_CODES = ("misspelling", "confused-word", "improbable-phrase")


class Directive(NamedTuple):
    start: int  # of the whole comment
    end: int
    verb: str
    codes: tuple[str, ...]


def find_directives(source: str, start: int, end: int) -> Iterator[Directive]:
    """The directives in the comment `source[start:end]`."""
    for found in _DIRECTIVE.finditer(source, start, end):
        codes = tuple(found["codes"].replace(",", " ").split())
        yield Directive(start, end, found["verb"], codes or _CODES)


class Silences:
    """The parts of a document in which its directives turn each kind of finding off."""

    def __init__(self, source: str, directives: Iterable[Directive]) -> None:
        ranges: dict[str, list[tuple[int, int]]] = defaultdict(list)
        disabled_at: dict[str, int] = {}
        lines: list[int] = []
        for start, end, verb, codes in directives:
            lines = lines or [
                0,
                *(found.end() for found in _LINE_END.finditer(source)),
                len(source),
            ]
            line_start = lines[bisect_right(lines, start, hi=len(lines) - 1) - 1]
            line_end = lines[bisect_right(lines, end - 1, hi=len(lines) - 1)]
            for code in codes:
                if verb == "disable":
                    disabled_at.setdefault(code, start)
                elif verb == "enable":
                    ranges[code].append((disabled_at.pop(code, end), end))
                elif verb == "disable-file":
                    ranges[code].append((0, len(source)))
                elif verb == "disable-line":
                    ranges[code].append((line_start, line_end))
                elif next_line := _NEXT_LINE.match(source, line_end):
                    ranges[code].append(next_line.span())
        for code, start in disabled_at.items():
            ranges[code].append((start, len(source)))
        self._edges = {code: _edges(spans) for code, spans in ranges.items()}

    def covers(self, offset: int, code: str) -> bool:
        return bisect_right(self._edges.get(code, ()), offset) % 2 == 1


def _edges(ranges: list[tuple[int, int]]) -> list[int]:
    """The starts and ends, in turn, of the union of some ranges."""
    edges: list[int] = []
    for start, end in sorted(ranges):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return edges
