"""AsciiDoc."""

import re
from functools import lru_cache
from typing import ClassVar

from ngram_lsp.text.formats.html import ENTITY
from ngram_lsp.text.formats.patterns import Match, Pattern, names, regex
from ngram_lsp.text.formats.reader import (
    BLANK_LINE,
    Reader,
    Rules,
    becomes,
    comment,
    escaped,
    gap,
    inside,
    note,
    skip,
    split,
)

_ITEM = r"(?:\*{1,5}|-|\.{1,5}|\d{1,3}\.|<(?:\d{1,3}|\.)>)[ \t]++"
_DELIMITER = r"(?:[-.+/=*_~^]{4,}+|--|\+|[|,:!]===+|'''|<<<)[ \t]*+$"
_BLOCK_MACRO = r"[a-z]++::\S[^\[\n]*+\[|[a-z]++::\["
_TERM = r"[^\n:]{1,200}+:{2,4}(?!\S)"
_PARAGRAPH_END = regex(
    rf"\n(?:[ \t]*+(?:$|{_ITEM})|{_DELIMITER}|```|//|\[.*\][ \t]*$|{_BLOCK_MACRO}|=++ |{_TERM})",
)
_BLANK_LINE = regex(r"\n[ \t]*\n")
_DESCRIPTION = regex(r"(?=\S)")
_AUTHOR_AND_REVISION = regex(r"(?:\n[^\s:/\[].*){0,2}")
_UNDERLINE = regex(r"\n([-=~^+])\1++(?=[ \t]*$)")
_COLUMNS = regex(r"""cols=(?:"([^"]*)|([^,\]]*))""")
_COLUMN = regex(r"(?:(\d{1,2})\*)?.*?([a-z]?)\s*")
_CELL = regex(
    r"(?:(?<!\S)(?:(?P<span>\d{1,2})\+|[\d.+*]{1,6})?[<>^.]{0,3}(?P<style>[a-z])?)?(?<!\\)\|"
)
_CODE_STYLE = regex(r"\[(?:source|listing|literal|stem|latexmath|asciimath|pass|comment|,)")

_SCHEMES = ("https?://", "ftp://", "irc://", "link:", "xref:", "mailto:", r"\{[\w-]++\}")
_MACROS = names("anchor asciimath btn cite icon image indexterm2? kbd latexmath menu pass stem")
_TARGET = r"[^\s\[\]]{0,500}+"
_LINK_TEXT = regex(r"\[([^=^\]]+?)(?:\^?\]|, ?\w+=)")


def _link(reader: Reader, match: Match) -> int:
    text = _LINK_TEXT.match(reader.source, match.start() + match[0].index("["), match.end())
    if not text:
        return gap(reader, match)
    return max(reader.inline(_INLINE, *text.span(1)), match.end())


_INLINE: Rules = Rules(
    (r"\\[*_`#+^~{\[<|]", escaped),
    (r"``[^`]*+``", gap),
    (r'"`', becomes("“")),
    (r'`"', becomes("”")),
    (r"`(?<=\w`)'", becomes("’")),
    (r"`(?:[^`]*+`|\S*)", gap),
    (r"\+\+\+?[^+]*+\+\+\+?", gap),
    (r"\+(?<![\w+]\+)[^\s+][^+\n]*+\+(?!\w)", gap),
    (r"\+(?<=\s\+)[ \t]*$", skip),
    (
        r"footnote:[\w-]{0,60}+\[(?P<note>(?:[^\[\]]++|\[[^\[\]]*+\])*+)\]",
        note("note", lambda: _INLINE),
    ),
    *((scheme + _TARGET + r"\[[^\[\]]*+\]", _link) for scheme in _SCHEMES),
    *((scheme + r"[^\s\[\]]*[^\s\[\].,;:!?)]", gap) for scheme in _SCHEMES[:-1]),
    *((rf"{name}:{_TARGET}\[[^\[\]]*+\]?", gap) for name in _MACROS),
    (r"\{[\w:-]++\}", gap),
    (r"<<[^<>,]*+,(?P<reference>[^<>]*+)>>", inside("reference", lambda: _INLINE)),
    (r"<<(?:[^<>]*+>>|\S*)", gap),
    (r"\(\(\([^()]*+\)\)\)", skip),
    (r"\(\((?P<term>[^()]*+)\)\)", inside("term", lambda: _INLINE)),
    (r"\((?:C|R|TM)\)", skip),
    (r"\[\[[^\[\]]*+\]\]", skip),
    (r"\[[\w.#% -]{1,60}+\](?=[#*_`+])", skip),
    (r"\^[^\s^]++\^", gap),
    (r"~[^\s~]++~", gap),
    (r"\*\*", skip),
    (r"__", skip),
    (r"##", skip),
    *((rf"{mark}(?:(?<!\w{mark})(?=\S)|(?<=\S{mark})(?!\w))", skip) for mark in (r"\*", "_")),
    (r"#(?<![\w&]#)(?P<marked>[^\s#][^#]*+)(?<=\S)#(?!\w)", inside("marked", lambda: _INLINE)),
    (r"::{1,3}(?!\S)", split),
    (r":(?<!\S:)[\w-]++:", gap),
    ENTITY,
)


@lru_cache(maxsize=64)
def _closing(delimiter: str) -> Pattern:
    return regex(rf"^{re.escape(delimiter)}[ \t]*$")


class AsciiDoc(Reader):
    """In a table, `state` is the style of each column, beginning with the current cell's."""

    boundary = regex(rf"{BLANK_LINE}|\n(?=\* )")
    escapes: ClassVar = {"<": "&lt;", "&": "&amp;"}

    def read(self, position: int) -> None:
        self._code_follows = False
        self._columns = "d"
        self.lines(_BLOCKS, position)

    def _attributes(self, match: Match) -> int:
        self._code_follows |= bool(_CODE_STYLE.match(match[0]))
        if columns := _COLUMNS.search(match[0]):
            specs = map(_COLUMN.fullmatch, re.split("[,;]", columns[1] or columns[2] or "")[:100])
            self._columns = "".join((spec[2] or "d") * int(spec[1] or 1) for spec in specs if spec)
        return match.end()

    def _delimiter(self, match: Match) -> int:
        delimiter, is_code = match[0].rstrip(), self._code_follows
        self._code_follows = False
        if delimiter.startswith("|"):
            self.state = None if self.state else self._columns[-1:] + self._columns[:-1]
            return match.end()
        if delimiter.startswith("```"):
            delimiter = "```"
        elif not (is_code or delimiter.startswith(("----", "....", "++++", "////", ",=", ":="))):
            return match.end()
        end = self.skip_past(_closing(delimiter), match.end())
        return self.comment(match.start(), end) if delimiter.startswith("/") else end

    def _title(self, match: Match) -> int:
        end = self.paragraph(_INLINE, match.end(), self.line_end(match.end()))
        return self.after(_AUTHOR_AND_REVISION, end) if match[0].rstrip() == "=" else end

    def _literal(self, match: Match) -> int:
        self._code_follows = False
        return self.find(_BLANK_LINE, match.start())

    def _paragraph(self, match: Match) -> int:
        if self._code_follows:
            return self._literal(match)
        start = match.end()
        if self.state:
            return self._cells(start, self.find(_PARAGRAPH_END, start))
        end = self.paragraph(_INLINE, start, self.find(_PARAGRAPH_END, start))
        if self.source[start:end].rstrip().endswith("::"):
            return self.skip_past(_DESCRIPTION, end)  # which is no literal block, if indented
        # An old-style title's underline, which would otherwise open a listing.
        underline = _UNDERLINE.match(self.source, end)
        return (
            underline.end() if underline and abs(len(underline[0]) - 1 - (end - start)) < 2 else end
        )

    def _cells(self, start: int, end: int) -> int:
        style = self.state[0]
        for cell in [*_CELL.finditer(self.source, start, end), None]:
            if style not in "ml":  # monospaced and literal cells hold code
                self.paragraph(_INLINE, start, cell.start() if cell else end)
            if cell:
                turn = int(cell["span"] or 1) % len(self.state)
                self.state = self.state[turn:] + self.state[:turn]
                start, style = cell.end(), cell["style"] or self.state[0]
        return end


_BLOCKS = Rules(
    (rf"(?:{_DELIMITER}|```.*)", AsciiDoc._delimiter),
    (r"//.*", comment),
    (r":!?[\w-]++!?:(?:.*\\[ \t]*\n)*+.*", skip),
    (r"\[.*\][ \t]*$", AsciiDoc._attributes),
    (rf"(?:{_BLOCK_MACRO}).*", skip),
    (r"(?:[=#]{1,6}[ \t]++|\.(?=[^\s.]))", AsciiDoc._title),
    (rf"[ \t]*+{_ITEM}(?:\[[ x*]\] )?", AsciiDoc._paragraph),
    (r"[ \t]++(?=\w[\w ]{0,60}+:{2,4}(?!\S))", AsciiDoc._paragraph),
    (r"[ \t](?![ \t]*+\|)", AsciiDoc._literal),
    (r"(?:(?:NOTE|TIP|IMPORTANT|CAUTION|WARNING): )?", AsciiDoc._paragraph),
)
