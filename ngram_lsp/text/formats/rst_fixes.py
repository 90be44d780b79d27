"""In reStructuredText, markup can depend on the spelling and the length of the prose."""

import re

from ngram_lsp.text.block import Piece
from ngram_lsp.text.formats.patterns import regex

COLUMNS = regex(r"^[ \t]*+=++(?: ++=++)++[ \t]*$")

_RULE = r"(?P<rule>(?P<mark>[!-/:-@\[-`{-~])(?P=mark)+)"
_LINE_SO_FAR = regex(rf"^(?:{_RULE}[ \t]*\r?\n)?(?P<line>.*)\Z")
_REST_OF_LINE = regex(rf"(?P<line>[^\r\n]{{0,400}})(?:\r?\n{_RULE}(?!\S))?")
_REFERENCE = regex(r"(?:[^`<]{0,200}`|[\w-]{0,40})(?<=[^\s>])_(?!\w)")
_PADDING = regex(r" {2,}| \|")


def protect(source: str, edit: Piece) -> Piece | None:
    """Keep a reference's name, a table's columns and a title's underline right."""
    start, end, new = edit
    if _REFERENCE.match(source, end):
        return None
    growth = len(new) - (end - start)
    above = _LINE_SO_FAR.search(source, max(start - 400, 0), start)
    below = _REST_OF_LINE.match(source, end)
    if not growth or not above or not below:
        return edit
    row = above["line"].lstrip().startswith("|") and below["line"].rstrip().endswith("|")
    if row or _in_simple_table(source, start):
        return _keep_width(source, edit, growth, below["line"], row)
    width = len(above["line"] + new + below["line"].rstrip())
    rule = below["rule"]
    if not rule or not width - growth <= len(rule) < width:
        return edit
    longer = new + source[end : below.end()] + rule[0] * (width - len(rule))
    if above["rule"] != rule:
        return start, below.end(), longer
    return above.start(), below.end(), rule[0] * width + source[above.end("rule") : start] + longer


def _in_simple_table(source: str, position: int) -> bool:
    lines = re.split(r"\n\s*\n", source[max(position - 4000, 0) : position])[-1]
    return bool(COLUMNS.search(lines.replace("\r", "")))


def _keep_width(source: str, edit: Piece, growth: int, rest: str, bounded: bool) -> Piece | None:
    """Take the change in length out of the spaces at the end of the cell."""
    start, end, new = edit
    padding = _PADDING.search(rest)
    if not padding:
        return edit
    spaces = padding[0].count(" ")
    if spaces - growth < (1 if bounded else 2):
        return None
    stop = end + padding.start()
    return start, stop + spaces, new + source[end:stop] + " " * (spaces - growth)
