"""Jupyter notebooks, read in their JSON, so that offsets and fixes are those of the file."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.text import passages
from ngram_lsp.text.block import Alignment, Piece
from ngram_lsp.text.formats import CODE_LANGUAGE_IDS, format_for
from ngram_lsp.text.formats.jargon import JARGON
from ngram_lsp.text.formats.patterns import NEVER, Match, regex
from ngram_lsp.text.formats.reader import Reader

_STRING = regex(r'"((?:[^"\\]++|\\.)*+)"')
_CHARACTERS = regex(r"[^\\]++|(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.")
_CELL_MAGIC = regex(r"%%(\w+)")
_TRANSPARENT_MAGICS = ("time", "timeit", "capture", "prun")


class Cell(NamedTuple):
    language: str | None  # None if it is one whose prose we cannot read
    start: int  # in the JSON
    text: Alignment


class CellPosition(NamedTuple):
    """Each counts from 1."""

    cell: int
    line: int
    column: int
    text: str  # of the whole line


class Cells(list[Cell]):
    """Every cell of a notebook, in order. Raises UserError if the source is not a notebook."""

    def __init__(self, source: str) -> None:
        try:
            super().__init__(_cells(source))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f": {error}" if isinstance(error, json.JSONDecodeError) else " of format 4"
            raise UserError(f"this is not a Jupyter notebook{cause}") from error

    def locate(self, offset: int) -> CellPosition:
        """Where an offset of the JSON is in the notebook."""
        number = bisect_right(self, offset, key=lambda cell: cell.start)
        text = self[number - 1].text
        lines = text.text[: text.offset_of(offset)].split("\n")
        whole = text.text.split("\n")[len(lines) - 1].rstrip("\r")
        return CellPosition(number, len(lines), len(lines[-1]) + 1, whole)


class Notebook(Reader):
    boundary = regex(NEVER)

    def read(self, position: int) -> None:
        for cell in Cells(self.source) if self.source.strip() else []:
            if cell.language:
                offset, format = 0, format_for(None, cell.language)
                for passage in passages.read_all(cell.text.text, format, self.macros, mapped=True):
                    self.adopt(passage.blocks or [], passage.directives, cell.text, offset)
                    self.names |= passage.names
                    offset += len(passage.text)

    @classmethod
    def is_jargon(cls, word: str) -> bool:
        return word in JARGON

    @classmethod
    def escape(cls, text: str) -> str:
        return json.dumps(text, ensure_ascii=False)[1:-1]


def _cells(source: str) -> Iterator[Cell]:
    metadata = json.loads(source.removeprefix("\ufeff")).get("metadata", {})
    kernel = metadata.get("kernelspec", {}).get("language")
    kernel = (kernel or metadata.get("language_info", {}).get("name") or "python").lower()
    for kind, strings in _sources(source):
        text = Alignment(piece for span in strings for piece in _decoded(source, *span))
        language = kernel
        if (magic := _CELL_MAGIC.match(text.text)) and magic[1] not in _TRANSPARENT_MAGICS:
            language = magic[1]
        readable = language if kind == "code" and language in CODE_LANGUAGE_IDS else None
        yield Cell("markdown" if kind == "markdown" else readable, strings[0][0], text)


def _sources(source: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each cell's type and the ranges of its strings.

    The parser gives no offsets, so it is shown a copy in which each string is its own number.
    """
    spans: list[tuple[int, int]] = []

    def number(string: Match) -> str:
        spans.append(string.span(1))
        return f'"{len(spans) - 1}"'

    def text(number: str) -> str:
        return source[slice(*spans[int(number)])]

    def with_names(fields: dict[str, Any]) -> dict[str, Any]:
        return {text(name): value for name, value in fields.items()}

    numbered = _STRING.sub(number, source).removeprefix("\ufeff")
    for cell in json.loads(numbered, object_hook=with_names)["cells"]:
        lines = [cell["source"]] if isinstance(cell["source"], str) else cell["source"]
        # An empty cell has no string to show where it is, but its type has.
        strings = [spans[int(line)] for line in lines] or [(spans[int(cell["cell_type"])][0],) * 2]
        yield text(cell["cell_type"]), strings


def _decoded(source: str, start: int, end: int) -> Iterator[Piece]:
    for run in _CHARACTERS.finditer(source, start, end):
        yield *run.span(), json.loads(f'"{run[0]}"') if run[0][0] == "\\" else run[0]
