"""The markup within a Markdown paragraph."""

from ngram_lsp.text.formats import maths
from ngram_lsp.text.formats.html import TAGS
from ngram_lsp.text.formats.patterns import Match
from ngram_lsp.text.formats.reader import (
    Reader,
    Rules,
    becomes,
    comment,
    escaped,
    footnote_mark,
    gap,
    gap_until,
    keep,
    note,
    skip,
    split,
)

_TARGET = r"""\((?:[^()\s]++|\([^()\s]*+\)|\s++(?:"[^"()]*+(?:\([^"()]*+\)[^"()]*+)*+")?)*+\)"""
_LINK_END = rf"\](?:{_TARGET}|\[[^\[\]]*+\]|\([^\s()]*+)"
JSX_COMMENT = (r"\{/\*(?:[^*{]|\*(?!/)|\{(?!/\*))*+\*/\}", comment)
_ATTRIBUTES = r"\{(?:[:#.=]|[\w-]++=|-\})[^{}]*+\}?"


def _stars(reader: Reader, match: Match) -> int:
    """Stars between two letters are emphasis only if they have a partner."""
    source, (start, end) = reader.source, match.span()
    paired = "*" in source[max(start - 200, 0) : start] or "*" in source[end : end + 200]
    return end if paired else reader.text(start, end)


def _maths_or_brackets(reader: Reader, match: Match) -> int:
    """Escaped brackets look the same as display maths, but hug their words."""
    start = match.start()
    return gap(reader, match) if match[0][2].isspace() else reader.put(start, start + 2, "[")


def _display_maths(reader: Reader, match: Match) -> int:
    line_start = reader.source[max(match.start() - 16, 0) : match.start()].rstrip(" \t>")
    if line_start and not line_start.endswith("\n"):
        return keep(reader, match)
    return _OPEN_MATHS(reader, match)


_OPEN_MATHS = gap_until(r"\$\$|\n[ \t]*\n")

PROSE: Rules = Rules(
    (r"\n[ \t]*+>[ \t>]*", becomes("\n")),
    # Code, with the role that MyST or Sphinx may put before it.
    (r"`(?<!``)(?P<ticks>`{0,9}+)(?!`)(?:[^`]++|(?!`(?P=ticks)(?!`))`++)*+`(?P=ticks)", gap),
    (r"``*+[^\s`]*", gap),
    (r":[a-z_]{1,20}:`[^`]*+`", gap),
    (r"\{[a-z:-]{1,20}\}`[^`]*+`", gap),
    # Emphasis. A lone letter in italics is a variable.
    (r"\*(?<![\w*]\*)[^\W_]\*(?![\w*])", gap),
    (r"_(?<!\w_)[^\W_]_(?!\w)", gap),
    (r"\*(?<!\S\*)\**+(?!\S)", keep),
    (r"\*(?<=[^\W_]\*)\**+(?=[^\W_])", _stars),
    (r"\*\**", skip),
    (r"_(?<=[^\W_]_)_*+(?=[^\W_])", keep),
    (r"_(?<!\S_)_*+(?!\S)", gap),
    (r"__*", skip),
    (r"~~+", skip),
    (r"==(?:(?<![\w=]==)(?=\w)|(?<=[\w.!?]==)(?![\w=]))", skip),
    # Links, notes and citations.
    (r"!\[\[[^\[\]]*+\]\]", gap),
    (rf"!\[[^\[\]\s]*+{_LINK_END}", gap),  # a description of one word is most likely a file name
    (rf"!\[(?P<description>[^\[\]]*+){_LINK_END}", note("description", lambda: PROSE)),
    (r"\^\[(?P<note>[^\[\]]*+)\]", note("note", lambda: PROSE)),
    (r"\[\[[^\[\]|\n]*+\|", skip),
    (r"\[\[[^\[\]\n]*+\]{0,2}", gap),
    (r"\[\^[^\[\]\s]*+\]?", footnote_mark),
    (r"\[![\w-]++\][-+]?", split),
    (r"\[(?:[^\[\]@]*[\s;])?-?@[^\[\]]*+\](?![(\[])", gap),
    (r"\[(?<=\w\[)[^\[\]]*+\](?![(\[])", gap),
    (r"\[[\d, –-]++\](?![(\[])", gap),
    (r"\[\[*", skip),
    (_LINK_END, skip),
    (r"\]", skip),
    (r"@(?<![\w/]@)\w(?:[\w:./-]*\w)?", gap),
    (r"#(?<!\S#)[^\W\d][\w/-]*", gap),
    (r"<[\w.+-]++[:@][^\s<>]*+>", gap),
    *TAGS,
    JSX_COMMENT,
    (_ATTRIBUTES, skip),
    (r"%%(?:[^%]|%(?!%))*+%%", comment),
    (r":(?<![\w:]:)[a-z_+-][\w+-]*+:(?!\w)", gap),
    *maths.TEX,
    (r"\$\$", _display_maths),
    maths.DOLLARS,
    (r"\$[A-Za-z\\{][^\s$]*", gap),
    (maths.DISPLAY, _maths_or_brackets),
    maths.COMMAND,
    (r"\\[!-/:-@\[-`{-~]", escaped),
    (r"\\(?=[ \t]*$)", skip),
)
CELLS = Rules((r"\|", split), (r"\n(?:[ \t>|:-]*+$|[ \t>]*)", split), *PROSE.rules)
