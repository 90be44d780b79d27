"""Org mode."""

import re

from ngram_lsp.text.formats import maths
from ngram_lsp.text.formats.patterns import Match, regex
from ngram_lsp.text.formats.reader import (
    BLANK_LINE,
    Reader,
    Rules,
    comment,
    footnote_mark,
    gap,
    gap_until,
    inside,
    note,
    skip,
    split,
)

_ITEM = r"(?:[-+]|(?<=[ \t])\*|\d{1,3}[.)])(?:[ \t]++|$)"
_PLANNING = r"(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):"
_PARAGRAPH_END = regex(
    rf"\n(?:\*++ |[ \t]*+(?:$|{_ITEM}|#[+\s]|\||:(?:\s|[\w-]++:)|-----"
    rf"|\[fn:[\w-]++\]|{_PLANNING}))",
)
_TAGS = regex(r"[ \t]:[\w@#%:]++(?<=:)[ \t]*$")
# A heading ends any block, closed or not.
_BLOCK_END = regex(r"^[ \t]*#\+end_.*|^(?=\*+ )", re.IGNORECASE)
_DRAWER_END = regex(r"^[ \t]*:end:|^(?=\*+ )", re.IGNORECASE)


def _marked(mark: str, name: str) -> str:
    """Text between two marks, by Org's rule for what may stand on either side of them."""
    opening = rf"""{mark}(?<![^\s\-({{\['"“‘*/_+]{mark})(?=\S)"""
    closing = rf"""(?<=\S){mark}(?![^\s\-.,;:!?'"”’)}}\[\]\\*/_+])"""
    return rf"{opening}(?P<{name}>(?:[^{mark}]++|(?!{closing}|{opening}){mark})++){closing}"


_EMPHASIS = {"bold": r"\*", "italic": "/", "underlined": "_", "struck": r"\+"}
_INLINE: Rules = Rules(
    (r"\[\[[^\[\]]*+\]\[(?P<link>[^\[\]]*+)\]{0,2}", inside("link", lambda: _INLINE)),
    (r"\[\[[^\[\]\n]*+\]{0,2}", gap),
    (
        r"\[fn:[\w-]*+:(?P<note>(?:[^\[\]]++|\[\[[^\[\]]*+\](?:\[[^\[\]]*+\])?\])*+)\]",
        note("note", lambda: _INLINE),
    ),
    (r"\[fn:[\w-]*+\]", footnote_mark),
    (r"\[\d*[/%]\d*\]", skip),
    (r"#\+\w+:?", gap),
    (r"<[\w -]{1,40}>", gap),
    (r"\[(?:cite[/:]|\d{4}-\d\d-)[^\[\]]*+\]?", gap),
    (r"<(?:<[^<>\n]++>>|\d{4}-\d\d-[^<>\n]*+>|[a-z]++:[^<>\n]++>)", gap),
    (_marked("=", "verbatim"), gap),
    (_marked("~", "code"), gap),
    (r"=(?<!\S=)[^\s=]++", gap),
    (r"~(?<!\S~)[^\s\d~]\S*", gap),
    # A lone letter in bold or italics is a key or a variable.
    *((rf"{mark}(?<!\S{mark})[^\W_]{mark}(?!\w)", gap) for mark in (r"\*", "/")),
    (r"-\*-(?:[^\n*]|\*(?!-))*+\*-", gap),  # Emacs's file variables
    *((_marked(mark, name), inside(name, lambda: _INLINE)) for name, mark in _EMPHASIS.items()),
    (r"`[^\s`']++['`]", gap),
    (r"\{\{\{[^{}]*+\}\}\}", gap),
    (r"@@[\w-]++:(?:[^@]|@(?!@))*+@@", gap),
    (r"src_[\w-]{1,30}+(?:\[[^\[\]\n]*+\])?\{[^{}\n]*+\}", gap),
    (r"call_[\w-]{1,60}+(?:\[[^\[\]\n]*+\])?\([^()\n]*+\)", gap),
    (r":(?<!\S:)[a-z][\w-]*", gap),
    (r" ::(?!\S)", split),
    *maths.TEX,
    maths.DOLLARS,
    (r"\\\[", gap_until(r"\\\]|\n[ \t]*\n")),
    (r"\\\\", skip),
    maths.COMMAND,
    (r"\^\{[^{}]*+\}", gap),
    (r"_\{[^{}]*+\}", gap),
)
_CELLS = Rules((r"\|", split), *_INLINE.rules)


class Org(Reader):
    boundary = regex(rf"{BLANK_LINE}|\n(?=\*+ |- )")

    def read(self, position: int) -> None:
        self.lines(_BLOCKS, position)

    def _heading(self, match: Match) -> int:
        start, end = match.end(), self.line_end(match.end())
        tags = _TAGS.search(self.source, start, end)
        return max(end, self.paragraph(_INLINE, start, tags.start() if tags else end))

    def _row(self, match: Match) -> int:
        return self.paragraph(_CELLS, match.end(), self.line_end(match.end()))

    def _paragraph(self, match: Match) -> int:
        return self.paragraph(_INLINE, match.end(), self.find(_PARAGRAPH_END, match.end()))


_BLOCKS = Rules(
    (r"\*++ ++(?:(?:TODO|DONE|NEXT|WAITING|CANCELL?ED|COMMENT|\[#\w\]) ++)*+", Org._heading),
    (r"[ \t]*+#\+(?i:title|subtitle|caption|description):", Org._heading),
    (
        r"[ \t]*+#\+(?i:begin_(?:src|example|export|comment|html|latex)\b).*",
        lambda reader, match: reader.skip_past(_BLOCK_END, match.end()),
    ),
    (
        r"[ \t]*+:(?i:properties|logbook|results):[ \t]*$",
        lambda reader, match: reader.skip_past(_DRAWER_END, match.end()),
    ),
    (r"[ \t]*+#\+(?i:results)\b.*(?:\n[ \t]*+\|.*)*+", skip),
    (r"[ \t]*+#(?!\S).*", comment),
    (rf"[ \t]*+(?:#\+|:(?!\S)|:[\w-]++:(?!\S)|\|-|-----|{_PLANNING}).*", skip),
    (r"[ \t]*+\|", Org._row),
    (rf"[ \t]*+(?:{_ITEM}(?:\[[ X-]\] |\[@\d+\] )?|\[fn:[\w-]++\])?", Org._paragraph),
)
