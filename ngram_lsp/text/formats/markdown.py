"""Markdown. A CommonMark parser finds the text, and our rules read the extensions within it."""

from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

import pyromark

from ngram_lsp.text.block import Piece
from ngram_lsp.text.formats import markdown_extensions as extensions
from ngram_lsp.text.formats.markdown_extensions import CODE, LESS_THAN, MARKUP, NOTE_END, NOTE_START
from ngram_lsp.text.formats.patterns import regex
from ngram_lsp.text.formats.plain import after_unwrapped_line
from ngram_lsp.text.formats.reader import BLANK_LINE, Reader

_OPTIONS = pyromark.Options
_PARSER = pyromark.Markdown(
    options=_OPTIONS.ENABLE_TABLES | _OPTIONS.ENABLE_FOOTNOTES | _OPTIONS.ENABLE_TASKLISTS
)
_TEXT = {"Text", "SoftBreak", "HardBreak", "Html", "InlineHtml", "FootnoteReference"}
_SPANS = {"Emphasis", "Strong", "Link", "Image"}
_ONLY_WORDS = regex(r"(?:[^\W\d_][^\n*_`\[<|\\]*+(?:\n[ \t]*+)?)++\s*")
_FOREIGN_LETTER = regex(r"[^\W\0-\x7f]")
_ITEM = regex(r"\s*(?:[-*+]|\d+[.)]|\[\^.*?\]:)(?:[ \t]{1,4}(?=\S))?")
_NOT_A_TAG = regex(r"!|[^\s<>][^>]{0,200}>")  # unlike a tag that is still being typed


class _Open(NamedTuple):
    blocks: str = ""  # Markdown that opens the same items, footnote and code block again
    directives: tuple[str, ...] = ()  # the fences of MyST's directives that hold prose
    front_matter: bool = False


class Markdown(Reader):
    boundary = regex(rf"{BLANK_LINE}|\n(?=[-*+#] )|" + after_unwrapped_line(r"[A-Z“\"]"))
    escapes: ClassVar = {character: "\\" + character for character in "\\`*_[]<&$|~{@"}
    rules = extensions.INLINE

    def read(self, position: int) -> None:
        if self.state is None or self.state.front_matter:
            position, is_open = extensions.front_matter(self.source, bool(self.state))
            self.state = _Open(front_matter=is_open)
            self.comment(0, position)
        edges = [len(self.source)]
        if self.state.blocks or not _ONLY_WORDS.fullmatch(self.source, position):
            edges += self._mask_markup(position)
        for end in sorted(edges):
            if end > position:
                position = self.paragraph(self.rules, position, end)

    def stand_in(self, text: str) -> str:
        """Text of the same length for the parser, which counts bytes."""
        text = text if text.isascii() else _FOREIGN_LETTER.sub("x", text)
        return text.encode("ascii", "replace").decode()

    def _mask_markup(self, position: int) -> list[int]:
        """Leave only text in `source`, note what stays open, and give the edges of the blocks."""
        text, directives = extensions.as_commonmark(self.source[position:], self.state.directives)
        text = self.state.blocks + self.stand_in(text)
        shift, end = position - len(self.state.blocks), len(self.source.rstrip())
        masked = [*MARKUP * end, *self.source[end:]]
        edges: list[int] = []
        still_open, in_code = "", False
        for event, span in _PARSER.events_with_range(text):
            kind, content = _unwrap(event)
            first, last = span["start"] + shift, span["end"] + shift
            tag, details = _unwrap(content) if kind in ("Start", "End") else (None, None)
            if tag and tag not in _SPANS:
                edges += first, last
                in_code = kind == "Start" and tag == "CodeBlock"
                if kind == "Start" and last == len(self.source):
                    still_open += _opening(tag, details, text, span["start"])
            elif content == "<" and not in_code and _NOT_A_TAG.match(text, span["end"]):
                masked[first] = LESS_THAN
            elif kind in _TEXT and not in_code:
                first -= self.source.endswith("\\", 0, first)
                masked[first:last] = self.source[first:last]
            elif kind == "Code" or (tag and extensions.OPAQUE.fullmatch(self.source, first, last)):
                masked[first:last] = CODE * (last - first)
            elif tag == "Image":
                masked[first], masked[last - 1] = NOTE_START, NOTE_END
        self.source = "".join(masked)
        self.state = _Open(still_open, directives, self.state.front_matter)
        return edges

    @classmethod
    def protect(cls, source: str, edit: Piece) -> Piece | None:
        """The text of a link like `[this]` is also the key to its address."""
        start = source.rfind("[", max(edit[0] - 200, 0), edit[0])
        link = regex(r"\[([^\[\]]{0,400})\](?!\(|\[[^\]])").match(source, max(start, 0))
        is_key = link and link.end() > edit[0] and _key(link[1]) in _defined_keys(source)
        return None if is_key else edit


def _unwrap(variant: Any) -> tuple[str, Any]:
    """The name of one of the parser's events or tags, and what it holds."""
    return (variant, None) if isinstance(variant, str) else variant.popitem()


def _opening(block: str, details: object, text: str, start: int) -> str:
    """Markdown that opens this block again, if it is of a kind that outlasts a blank line."""
    if block in ("Item", "FootnoteDefinition") and (item := _ITEM.match(text, start)):
        line = text[text.rfind("\n", 0, item.end()) + 1 : item.end()]
        return line.ljust(len(line.rstrip()) + 1) + "#\n\n" if len(line) < 100 else ""
    is_fenced = block == "CodeBlock" and details != "Indented"
    return text[text.rfind("\n", 0, start) + 1 : text.find("\n", start) + 1] if is_fenced else ""


def _key(label: str) -> str:
    return " ".join(label.lower().split())


@lru_cache(maxsize=1)
def _defined_keys(source: str) -> set[str]:
    return set(map(_key, regex(r"^ {0,3}\[([^\[\]]+)\]:").findall(source)))
