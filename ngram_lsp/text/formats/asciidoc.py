"""AsciiDoc."""

import re
from functools import lru_cache

from ngram_lsp.text.formats.html import ENTITY
from ngram_lsp.text.formats.reader import (
    BLANK_LINE,
    Match,
    Pattern,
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
_PARAGRAPH_END = re.compile(
    rf"\n(?:[ \t]*+(?:$|{_ITEM})|{_DELIMITER}|```|//|\[.*\][ \t]*$|{_BLOCK_MACRO}|=++ |{_TERM})",
    re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_AUTHOR_AND_REVISION = re.compile(r"(?:\n[^\s:/\[].*){0,2}")
_UNDERLINE = re.compile(r"\n([-=~^+])\1++(?=[ \t]*$)", re.MULTILINE)
_CODE_STYLE = re.compile(r"\[(?:source|listing|literal|stem|latexmath|asciimath|pass|comment|,)")

_ADDRESS = r"(?:(?:https?|ftp|irc)://|link:|xref:|mailto:|\{[\w-]++\})[^\s\[\]]{0,500}+"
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
    (
        rf"{_ADDRESS}\[(?P<link>[^\[\]^=]+?)(?:\^?|, ?\w+=[^\[\]]*+)\]",
        inside("link", lambda: _INLINE),
    ),
    (rf"{_ADDRESS}\[[^\[\]]*+\]", gap),
    (r"(?:https?://|link:|xref:)[^\s\[\]]*[^\s\[\].,;:!?)]", gap),
    (
        r"(?:image|icon|kbd|btn|menu|pass|stem|latexmath|asciimath|anchor|indexterm2?|cite):"
        r"[^\s\[\]]{0,500}+\[[^\[\]]*+\]?",
        gap,
    ),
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
    (r"(?<!\S)[\d.+*<>^]{0,8}+[adehlms]?\|", split),
    (r"\|", split),
    ENTITY,
)


@lru_cache(maxsize=64)
def _closing(delimiter: str) -> Pattern:
    return re.compile(rf"^{re.escape(delimiter)}[ \t]*$", re.MULTILINE)


class AsciiDoc(Reader):
    boundary = re.compile(rf"{BLANK_LINE}|\n(?=\* )")
    escapes = {"<": "&lt;", "&": "&amp;", "|": r"\|"}

    def read(self, position: int) -> None:
        self._code_follows = False
        self.lines(_BLOCKS, position)

    def _attributes(self, match: Match) -> int:
        self._code_follows |= bool(_CODE_STYLE.match(match[0]))
        return match.end()

    def _delimiter(self, match: Match) -> int:
        delimiter, is_code = match[0].rstrip(), self._code_follows
        self._code_follows = False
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
        end = self.paragraph(_INLINE, start, self.find(_PARAGRAPH_END, start))
        # An old-style title's underline, which would otherwise open a listing.
        underline = _UNDERLINE.match(self.source, end)
        return (
            underline.end() if underline and abs(len(underline[0]) - 1 - (end - start)) < 2 else end
        )


_BLOCKS = Rules(
    (rf"(?:{_DELIMITER}|```.*)", AsciiDoc._delimiter),
    (r"//.*", comment),
    (r":!?[\w-]++!?:(?:.*\\[ \t]*\n)*+.*", skip),
    (r"\[.*\][ \t]*$", AsciiDoc._attributes),
    (rf"(?:{_BLOCK_MACRO}).*", skip),
    (r"(?:[=#]{1,6}[ \t]++|\.(?=[^\s.]))", AsciiDoc._title),
    (rf"[ \t]*+{_ITEM}(?:\[[ x*]\] )?", AsciiDoc._paragraph),
    (r"[ \t]", AsciiDoc._literal),
    (r"(?:(?:NOTE|TIP|IMPORTANT|CAUTION|WARNING): )?", AsciiDoc._paragraph),
)
