"""The paragraphs of Word and OpenDocument files, as they read with tracked changes accepted."""

import re
from pathlib import Path
from typing import ClassVar

from ngram_lsp.markers import GAP
from ngram_lsp.sources.archive import open_archive

_CODE_STYLE = re.compile(r"verbatim|preformatted|teletype|source.{0,4}text|code|^toc\d", re.I)
_WORD_BODY = re.compile(r"word/document\d*\.xml")  # Word on the web adds a number
_WORD_NOTES = "word/footnotes.xml", "word/endnotes.xml"


def read_docx(path: Path) -> list[str]:
    collector = _Word()
    with open_archive(path) as archive:
        archive.parse(next(filter(_WORD_BODY.fullmatch, archive.names), ""), collector)
        for name in _WORD_NOTES:
            if name in archive.names:
                archive.parse(name, collector)
    return collector.paragraphs


def read_odt(path: Path) -> list[str]:
    collector = _OpenDocument()
    with open_archive(path) as archive:
        archive.parse("content.xml", collector)
    return collector.paragraphs


class _Collector:
    """Gathers paragraphs, which may nest: a footnote or a text box is one of its own."""

    _PARAGRAPHS = frozenset({"p", "h"})
    _UNSEEN: frozenset[str]
    _OPAQUE: frozenset[str]
    _CHARACTERS: ClassVar[dict[str, str]]

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._tags: list[str] = []
        self._open: list[list[str]] = []
        self._muted_at = 0  # the depth of the element whose contents are left out, if any

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._tags.append(tag)
        if tag in self._PARAGRAPHS:
            self._open.append([])
        if tag in self._UNSEEN:
            self._mute("")
        elif tag in self._OPAQUE:
            self._mute(GAP)
        elif tag in self._CHARACTERS:
            self._add(self._CHARACTERS[tag])

    def end(self, tag: str) -> None:
        if tag in self._PARAGRAPHS and (text := "".join(self._open.pop())).strip(GAP + " "):
            self.paragraphs.append(text)
        if self._muted_at == len(self._tags):
            self._muted_at = 0
        self._tags.pop()

    def _add(self, text: str) -> None:
        if self._open and not self._muted_at:
            pieces = self._open[-1]
            if text and not (text == GAP and pieces[-1:] == [GAP]):
                pieces.append(text)

    def _mute(self, stand_in: str, levels_up: int = 0) -> None:
        """Leave out the rest of the current element, or of one around it."""
        self._add(stand_in)
        self._muted_at = self._muted_at or max(len(self._tags) - levels_up, 1)


class _Word(_Collector):
    # `Fallback` repeats a text box for old readers, and the `Change`s hold former styles.
    _UNSEEN = frozenset({"del", "moveFrom", "Fallback", "pPrChange", "rPrChange", "rt"})
    _OPAQUE = frozenset({"oMath", "object", "sym"})
    _CHARACTERS: ClassVar = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        super().start(tag, attributes)
        # Properties sit two levels inside the run or the paragraph that they describe.
        value = attributes.get("val", "")
        if tag in ("pStyle", "rStyle") and _CODE_STYLE.search(value):
            self._mute(GAP, levels_up=2)
        elif tag == "vanish" and value not in ("0", "false", "off"):
            self._mute("", levels_up=2)

    def text(self, text: str) -> None:
        if self._tags[-1] == "t":
            self._add(text)


class _OpenDocument(_Collector):
    _UNSEEN = frozenset(
        {"annotation", "tracked-changes", "note-citation", "table-of-content", "binary-data"}
        | {"hidden-text", "title", "desc"}
    )
    _OPAQUE = frozenset({"object", "bibliography-mark"})
    _CHARACTERS: ClassVar = {"s": " ", "tab": " ", "line-break": " "}

    def __init__(self) -> None:
        super().__init__()
        self._parent_styles: dict[str, str] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        super().start(tag, attributes)
        style = attributes.get("style-name")
        if tag == "style" and "parent-style-name" in attributes:
            self._parent_styles[attributes["name"]] = attributes["parent-style-name"]
        elif style and _CODE_STYLE.search(self._parent_styles.get(style, style)):
            self._mute(GAP)

    def text(self, text: str) -> None:
        self._add(text)
