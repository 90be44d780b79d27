"""Comments that silence findings, such as `ngram-lsp: disable-next-line misspelling`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_CODES = (
    *("misspelling", "confused-word", "improbable-phrase"),
    *("grammar", "capitals", "term", "consistency"),
)
DIRECTIVE = (
    r"ngram-lsp(?::[ \t]*|[ \t]+)(?P<verb>disable(?:-line|-next-line|-file)?|enable)(?![\w-])"
    rf"(?P<codes>(?:[ \t,]+(?:{'|'.join(_CODES)})\b)*)"
)
_DIRECTIVE = re.compile(DIRECTIVE)
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NEXT_LINE = re.compile(r"\s*[^\r\n]*")


class Directive(NamedTuple):
    start: int  # of the whole comment
    end: int
    verb: str
    codes: tuple[str, ...]


def find_directives(source: str, start: int, end: int) -> Iterator[Directive]:
    """The directives in the comment `source[start:end]`."""
    last = start + len(source[start:end].rstrip())
    for found in _DIRECTIVE.finditer(source, start, end):
        codes = tuple(found["codes"].replace(",", " ").split())
        yield Directive(start, last, found["verb"], codes or _CODES)


class Silences:
    """The parts of a document in which its directives turn each kind of finding off."""

    def __init__(self, source: str, directives: Iterable[Directive]) -> None:
        ranges: dict[str, list[tuple[int, int]]] = defaultdict(list)
        disabled_at: dict[str, int] = {}
        line = following = (0, 0)
        for start, end, verb, codes in directives:
            if end > line[1]:
                breaks = (source.rfind(mark, line[0], start) + 1 for mark in "\r\n")
                line = max(line[0], *breaks), _end(_REST_OF_LINE, source, end)
                following = line[1], _end(_NEXT_LINE, source, line[1])
            for code in codes:
                if verb == "disable":
                    disabled_at.setdefault(code, start)
                elif verb == "enable":
                    ranges[code].append((disabled_at.pop(code, end), end))
                elif verb == "disable-file":
                    ranges[code].append((0, len(source)))
                elif verb == "disable-line":
                    ranges[code].append(line)
                else:
                    ranges[code].append(following)
        for code, start in disabled_at.items():
            ranges[code].append((start, len(source)))
        self._edges = {code: _edges(spans) for code, spans in ranges.items()}

    def covers(self, offset: int, code: str) -> bool:
        return bisect_right(self._edges.get(code, ()), offset) % 2 == 1


def _end(pattern: re.Pattern[str], source: str, position: int) -> int:
    found = pattern.match(source, position)
    return found.end() if found else position


def _edges(ranges: list[tuple[int, int]]) -> list[int]:
    """The starts and ends, in turn, of the union of some ranges."""
    edges: list[int] = []
    for start, end in sorted(ranges):
        if edges and start <= edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return edges
