"""One paragraph of prose, and the way back from its characters to the source."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ngram_lsp.markers import GAP

# A source range and the text that it stands for. Whatever lies between pieces is markup.
Piece = tuple[int, int, str]

_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_INVISIBLES = re.compile(f"[{_INVISIBLE}]")
_UNEVEN_SPACE = re.compile(rf"[\s{_INVISIBLE}]{{2,}}|[{_INVISIBLE}]|\A\s|\s\Z")
# Wrapping breaks "well-known" after its hyphen, and that break is not a space.
_WRAP_AT_HYPHEN = re.compile(r"-(?<=[^\W\d_]-)[ \t]*\n\s*(?=[^\W_])")
_LETTER = r"[^\W\d_]"
_FALSE_APOSTROPHE = rf"[´`‘′](?<={_LETTER}.)(?=(?i:[stdm]|ll|re|ve)\b)"
# Stars that hide letters, as in "b*stard" and "d***", but not those of "a*b" or "size*count".
_STARS = (
    rf"\*(?<={_LETTER}.)(?=\*|{_LETTER}{{2}}|(?<={_LETTER}{{2}}.){_LETTER})"
    rf"(?!(?<={_LETTER}{{2}}[aeiou].)\**+{_LETTER}{{3}})\*{{0,6}}+(?!\*)"
)
# As in "categor(ies)" and "(s)he", but not "file(s)" or "f(x)".
_BRACKETS = (
    rf"[(\[](?:(?<={_LETTER}{{2}}.)(?!s\)(?!\w)){_LETTER}{{1,4}}[)\]]|{_LETTER}{{1,4}}[)\]][a-z])"
)
_BANG = r"!(?<=[a-z].)(?:(?<!\w{3}.)[a-z]|[a-z]\b)"  # as in "sh!t", but not "stop!now"
_MARK = f"{_STARS}|{_BRACKETS}|{_BANG}"
_MARKS = "*!([´`‘′"
# A far quicker search, which rules out most paragraphs.
_INNER_MARK = re.compile(rf"[{re.escape(_MARKS)}](?:(?<=\w.)[\w*]|\w{{1,4}}[)\]][a-z])")
_MARKED_WORD = re.compile(
    rf"(?P<apostrophe>{_FALSE_APOSTROPHE})|(?<!\w){_LETTER}*+(?:(?:{_MARK}){_LETTER}*+)+"
)
_BEYOND_ASCII = re.compile(r"(?s).?[^\x00-\x7f]+")


class Cursor(NamedTuple):
    """A place where prose is being typed."""

    paragraph: int  # if not `in_paragraph`, the index that the new paragraph would take
    before: str  # the paragraph's prose up to the cursor, with any trailing space
    in_paragraph: bool


def tidy(text: str) -> str:
    """Join wrapped lines, leave single spaces, drop invisible characters and compose accents.

    A word with marks in it becomes a gap, as its fragments are no words.
    """
    text = text.strip()
    if "\n" in text:
        text = _WRAP_AT_HYPHEN.sub("-", text).replace("\n", " ")
    if "  " in text or not text.isprintable():
        text = " ".join(_INVISIBLES.sub("", text).split())
    text = unicodedata.normalize("NFC", text)
    changes = list(_mark_changes(text))
    return Alignment([(0, len(text), text)]).rewrite(changes).text if changes else text


class Alignment:
    """Maps offsets in the joined text of some pieces to the ranges that the pieces came from."""

    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.pieces = [piece for piece in pieces if piece[2]]
        self.text = "".join([text for _, _, text in self.pieces])
        self._offsets = [0]
        for _, _, text in self.pieces:
            self._offsets.append(self._offsets[-1] + len(text))

    def rewrite(self, changes: Iterable[Piece]) -> "Alignment":
        """Align with this text what it becomes after the changes."""
        pieces, position = [], 0
        for change in changes:
            pieces += [(position, change[0], self.text[position : change[0]]), change]
            position = change[1]
        return Alignment([*pieces, (position, len(self.text), self.text[position:])])

    def origin(self, first: int, last: int) -> tuple[int, int]:
        """Where the character at `first` starts, and where the one before `last` ends."""
        return self._character(first)[0], self._character(last - 1)[1]

    def offset_of(self, origin: int) -> int:
        """How much of the text comes from before this place."""
        index = bisect_right(self.pieces, origin, key=lambda piece: piece[0]) - 1
        start, _, text = self.pieces[index]
        return self._offsets[index] + min(origin - start, len(text))

    def slice(self, first: int, last: int) -> Iterator[Piece]:
        """The pieces of `text[first:last]`."""
        while first < last:
            end = min(self._offsets[bisect_right(self._offsets, first)], last)
            yield *self.origin(first, end), self.text[first:end]
            first = end

    def trace(self, piece: Piece) -> Iterable[Piece]:
        """What a piece of this text is in terms of the text's own origin."""
        start, end, text = piece
        if start == end:
            edge = self._character(start - 1)[1] if start else self._character(0)[0]
            return [(edge, edge, text)]
        is_literal = end - start == len(text) and self.text.startswith(text, start)
        return self.slice(start, end) if is_literal else [(*self.origin(start, end), text)]

    def _character(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self._offsets, offset) - 1
        start, end, text = self.pieces[index]
        if end - start != len(text):
            return start, end
        start += offset - self._offsets[index]
        return start, start + 1


class Block:
    """A paragraph, heading, item or cell. The map to the source is only made when asked for."""

    def __init__(self, text: str, pieces: list[Piece]) -> None:
        self.text = text
        self.pieces = pieces

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """The source of `text[start:end]`. An empty range sits right after what precedes it."""
        if start == end:
            edge = self.source_range(start - 1, start)[1] if start else self.source_range(0, 1)[0]
            return edge, edge
        for stage in self._stages:
            start, end = stage.origin(start, end)
        return start, end

    def has_markup(self, start: int, end: int) -> bool:
        """Whether some of this source range stands for nothing in the text."""
        index = max(bisect_right(self.pieces, start, key=lambda piece: piece[0]) - 1, 0)
        while start < end and index < len(self.pieces) and self.pieces[index][0] <= start:
            start = max(start, self.pieces[index][1])
            index += 1
        return start < end

    def before(self, offset: int) -> str | None:
        """The text up to and with the source character at `offset`, if that is literal prose."""
        for index, (start, end, text) in enumerate(self.pieces):
            if start <= offset < end and end - start == len(text):
                earlier = "".join([piece[2] for piece in self.pieces[:index]])
                return tidy(earlier + text[: offset - start + 1])
        return None

    @cached_property
    def _stages(self) -> list[Alignment]:
        """The steps of `tidy`, last first."""
        stages = [Alignment(self.pieces)]
        for changes in (_hyphen_changes, _space_changes, _accent_changes, _mark_changes):
            if found := list(changes(stages[0].text)):
                stages.insert(0, stages[0].rewrite(found))
        return stages


def _hyphen_changes(text: str) -> Iterator[Piece]:
    return ((wrap.start() + 1, wrap.end(), "") for wrap in _WRAP_AT_HYPHEN.finditer(text))


def _space_changes(text: str) -> Iterator[Piece]:
    for run in _UNEVEN_SPACE.finditer(text):
        separates = run.start() > 0 and run.end() < len(text) and run[0].strip(_INVISIBLE)
        yield run.start(), run.end(), " " if separates else ""


def _accent_changes(text: str) -> Iterator[Piece]:
    if unicodedata.is_normalized("NFC", text):
        return
    for run in _BEYOND_ASCII.finditer(text):
        start = run.start()
        for end in range(start + 1, run.end() + 1):
            if end == run.end() or not _joins(text, start, end):
                if not unicodedata.is_normalized("NFC", text[start:end]):
                    yield start, end, unicodedata.normalize("NFC", text[start:end])
                start = end


def _mark_changes(text: str) -> Iterator[Piece]:
    if any(map(text.__contains__, _MARKS)) and _INNER_MARK.search(text):
        for word in _MARKED_WORD.finditer(text):
            yield *word.span(), "’" if word["apostrophe"] else GAP


def _joins(text: str, start: int, end: int) -> bool:
    """Whether `text[end]` is an accent on `text[start:end]`, or otherwise merges with it."""
    if unicodedata.combining(unicodedata.normalize("NFD", text[end])[0]):
        return True
    apart = unicodedata.normalize("NFC", text[start:end]) + unicodedata.normalize("NFC", text[end])
    return not unicodedata.is_normalized("NFC", apart)
