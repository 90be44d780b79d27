"""Plain text: wrapped or one paragraph a line, with the lists and rules that people type."""

import re

from ngram_lsp.text.directives import DIRECTIVE
from ngram_lsp.text.formats.patterns import regex
from ngram_lsp.text.formats.reader import (
    BLANK_LINE,
    Reader,
    Rules,
    becomes,
    comment,
    gap,
    inside,
    split,
)

_UNWRAPPED = 130  # nobody wraps lines as long as this


def after_unwrapped_line(next_line: str) -> str:
    """A pattern for the end of a line that is a whole paragraph, if `next_line` follows it."""
    return "|".join(
        rf"{re.escape(mark)}(?=[ \t]*+\n{next_line})(?<=.{{{_UNWRAPPED}}})[ \t]*\n"
        for mark in '.!?"”'
    )


_ITEM = regex(r"^[ \t>]*+(?:[-*+•‣◦]|\d{1,3}[.)]|[a-z]\))[ \t]++(?:\[[ xX]\][ \t])?")
_MAY_HAVE_ITEM = regex(r"\n[ \t>]*+(?:[-*+•‣◦\d]|[a-z]\))")
_QUOTE_MARKS = regex(r"[ \t]*>[ \t>]*")
_TITLE = regex(rf"[^\n]{{0,50}}[^\s,;-][ \t]*\n(?=[ \t]*+[^\sa-z].{{{_UNWRAPPED}}}.*\S)")
_INLINE: Rules = Rules(
    (r"\n[ \t>]*+(?:[-=~*_#][ \t]*+){3,}+$", split),
    (r"\n[ \t]*+>[ \t>]*+$", split),
    (r"\n[ \t]*+>[ \t>]*", becomes("\n")),
    ("\u2029", split),
    (r"`(?<!``)[^`'’]{1,200}+`(?!`)", gap),
    (r"_(?<!\w_)(?P<italic>[^\W_][^_]{0,500}+)(?<=\S)_(?!\w)", inside("italic", lambda: _INLINE)),
    (
        r"\*(?<![\w*]\*)\*?(?P<bold>\w[^*]{0,500}+)(?<=\S)\*\*?(?![\w*])",
        inside("bold", lambda: _INLINE),
    ),
    (rf"\[{DIRECTIVE}\]", comment),
)


class Plain(Reader):
    boundary = regex(BLANK_LINE + "|" + after_unwrapped_line(r"[ \t]*+[^\sa-z]"))
    rules = _INLINE

    def read(self, position: int) -> None:
        self.prose(position, len(self.source))

    @classmethod
    def is_bare(cls, passage: str) -> bool:
        line = passage.rstrip()
        has_marks = any(map(line.__contains__, "\n\r`_*[\u2029"))
        return cls is Plain and line[:1].isalpha() and line[1:2] != ")" and not has_marks

    def prose(self, position: int, end: int) -> int:
        """Read whole lines with no blank one among them."""
        source = self.source
        if quote := _QUOTE_MARKS.match(source, position, end):
            position = quote.end()
        if first := _ITEM.match(source, quote.start() if quote else position, end):
            position = first.end()
        elif title := _TITLE.match(source, position, end):
            position = self.paragraph(self.rules, *title.span())
        if _MAY_HAVE_ITEM.search(source, position, end):
            items = list(_ITEM.finditer(source, position, end))
            # A lone dash or number is more likely to have been wrapped to the start of its line.
            if first or len(items) > 1 or (items and self._is_announced(items[0].start())):
                for item in items:
                    self.paragraph(self.rules, position, item.start())
                    position = item.end()
        return self.paragraph(self.rules, position, end)

    def _is_announced(self, position: int) -> bool:
        return self.source[max(position - 8, 0) : position].rstrip().endswith(":")
