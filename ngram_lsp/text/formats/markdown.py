"""Markdown's blocks: CommonMark and GFM, with what Pandoc, Quarto, MkDocs, MyST and MDX add."""

import re
from functools import lru_cache
from typing import ClassVar

from ngram_lsp.text.block import Piece
from ngram_lsp.text.formats import markdown_inline as inline
from ngram_lsp.text.formats.patterns import Match, Pattern, regex
from ngram_lsp.text.formats.plain import after_unwrapped_line
from ngram_lsp.text.formats.reader import BLANK_LINE, Reader, Rules

_FRONT_MATTER = regex(r"(?:---|\+\+\+)[ \t]*\n(?![ \t]*\n)")
_FRONT_MATTER_END = regex(r"^(?:---|\+\+\+|\.\.\.)[ \t]*$")
_SETTING = regex(r"""[ \t#\[-]|\+\+\+|\.\.\.|["']?[\w.-]+["']?[ \t]*[:=]""")
_IN_FRONT_MATTER = -1

_RULE = r"(?:[-*_=][ \t]*+){3,}+$"
_FENCE = r"(?:`{3,}+(?=[^`\n]*+$)|~{3,}+)"
_LINE = regex(
    rf"""
    (?P<quote>(?:[ \t]*+>[ ]?)*+) (?P<indent>[ \t]*+)
    (?P<item>(?:(?!{_RULE})(?:[-*+:]|\d{{1,9}}[.)]|\[\^[^\]\s]++\]:)
                (?:[ \t]++|$)(?:>[ ]?)*+){{0,9}}+)
    (?:\[[ xX]\](?=\s))?
    (?: (?P<blank>$) | (?P<word>(?=[^\W_])) | (?P<fence>{_FENCE}) | (?P<heading>\#{{1,6}}(?=\s|$))
      | (?P<rule>{_RULE}|[=-]++[ \t]*$|:::.*|\[(?i:toc)\][ \t]*$)
      | (?P<definition>\*?\[[^\[\]\n]++\]:[ \t]*+(?:\S*+[ \t]*+(?:["'(].*)?$|(?<=\]:[ ])\#.*))
      | (?P<admonition>(?:!!!|\?\?\?\+?)[ ].*|===[ ]".*)
      | (?P<other>) )
    """,
    re.VERBOSE,
)
_INTERRUPTION = rf"$|[-*+:][ \t]|\#{{1,6}}\s|{_FENCE}|{_RULE}|[=-]++[ \t]*$|:::|\[\^[^\]\s]++\]:"
# Outside a list only "1." starts one, so that a year wrapped to the start of a line does not.
_PARAGRAPH_END = {
    (in_list, in_quote): regex(
        rf"\n[ \t{'>' * in_quote}]*+(?:{_INTERRUPTION}|>|\||{number}[.)][ \t])"
    )
    for in_list, number in ((False, "1"), (True, r"\d{1,9}"))
    for in_quote in (False, True)
}
_TABLE_RULE = regex(r"\n[ \t>]*+(?=[-: \t]*+\|)(?=[|: \t]*+-)[-|: \t]++$")
_HEADING_END = regex(r"[ \t]#++[ \t]*$")
_ADMONITION = regex(r"\{(?:note|tip|hint|warning|caution|important|danger|seealso)\}")
_LABEL_START = regex(r"\[([^\[\]]*)\Z")
_LABEL_END = regex(r"([^\[\]]{0,200})\](?!\(|\[[^\]])")
_DEFINITION = regex(r"^ {0,3}\[([^\[\]]+)\]:")


@lru_cache(maxsize=64)
def _fence_end(fence: str, column: int, in_quote: bool) -> Pattern:
    if in_quote:
        return regex(rf"^[ \t>]*+{fence}+[ \t]*$|^(?![ \t]*>|\Z)")
    return regex(rf"^[ \t]{{0,{column + 3}}}{fence}+[ \t]*$")


@lru_cache(maxsize=1)
def _defined_labels(source: str) -> set[str]:
    return {" ".join(label.lower().split()) for label in _DEFINITION.findall(source)}


class Markdown(Reader):
    """`state` is the column at which the text of the innermost list item starts."""

    boundary = regex(rf"{BLANK_LINE}|\n(?=[-*+#] )|" + after_unwrapped_line(r"[A-Z“\"]"))
    escapes: ClassVar = {character: "\\" + character for character in "\\`*_[]<&$|~{@"}
    prose: ClassVar[Rules] = inline.PROSE
    cells: ClassVar[Rules] = inline.CELLS
    code_indent: ClassVar[float] = 4

    def read(self, position: int) -> None:
        if self.state is None or self.state == _IN_FRONT_MATTER:
            position = self._front_matter()
        source = self.source
        while position < len(source) and (line := _LINE.match(source, position)):
            position = line.end() + 1 if line.lastgroup == "blank" else self.block(line)

    def _front_matter(self) -> int:
        # If it is never closed, it ends at the first paragraph that does not look like settings.
        opening = (_SETTING if self.state else _FRONT_MATTER).match(self.source)
        start = opening.end() if opening and not self.state else 0
        closing = opening and _FRONT_MATTER_END.search(self.source, start)
        self.state = _IN_FRONT_MATTER if opening and not closing else 0
        return self.comment(0, closing.end() if closing else len(self.source)) if opening else 0

    def block(self, line: Match) -> int:
        """Read the block that starts on this line, and say where it ends."""
        kind, start = line.lastgroup, line.end()
        quote, spaces, item = line.group("quote", "indent", "item")
        indent = len(spaces.expandtabs(4))
        if indent >= self.state + self.code_indent:
            return self.line_end(start) + 1
        self.state = len((spaces + item).expandtabs(4)) if item else min(self.state, indent)
        if kind == "word" or kind == "other":
            return self._text(start, bool(quote) or ">" in item)
        end = self.line_end(start)
        if kind == "heading":
            closing = _HEADING_END.search(self.source, start, end)
            return max(end, self.paragraph(self.prose, start, closing.start() if closing else end))
        if kind == "fence" and not _ADMONITION.match(self.source, start):
            return self.skip_past(
                _fence_end(line["fence"], max(self.state, indent), bool(quote)), end
            )
        if kind == "fence":
            return self._admonition(line["fence"], end)
        if kind == "admonition":
            self.state = indent + 4
        return self.comment(line.start(), end) + 1

    def _admonition(self, fence: str, start: int) -> int:
        """MyST fences prose as well as code. Only its first paragraph can be told from code."""
        closer = _fence_end(fence, self.state, False)
        end = min(self.find(closer, start), self.find(_PARAGRAPH_END[False, False], start))
        return self.skip_past(closer, self.paragraph(self.prose, start, end))

    def _text(self, start: int, in_quote: bool) -> int:
        ending = _PARAGRAPH_END[self.state > 0, in_quote]
        end, rules = self.find(ending, start), self.prose
        if self.source.find("|", start, end) >= 0 and (
            self.source[start] == "|" or _TABLE_RULE.match(self.source, self.line_end(start))
        ):
            rules = self.cells
            if rule := _TABLE_RULE.match(self.source, end):
                end = self.find(ending, rule.end())
        reached = self.paragraph(rules, start, end)
        return end + 1 if reached == end else reached

    @classmethod
    def protect(cls, source: str, edit: Piece) -> Piece | None:
        """The text of a link like `[this]` is also the key to its address."""
        start = edit[0]
        head = _LABEL_START.search(source, max(start - 200, 0), start)
        if head and (tail := _LABEL_END.match(source, start)):
            label = " ".join((head[1] + tail[1]).lower().split())
            return None if label in _defined_labels(source) else edit
        return edit
