"""reStructuredText, with Sphinx's directives and roles."""

from functools import lru_cache
from typing import ClassVar, NamedTuple

from ngram_lsp.text.block import Piece
from ngram_lsp.text.formats import rst_fixes
from ngram_lsp.text.formats.patterns import Match, Pattern, names, regex
from ngram_lsp.text.formats.reader import (
    Reader,
    Rules,
    escaped,
    footnote_mark,
    gap,
    inside,
    skip,
    split,
)

# Directives whose first line is prose already, and those whose prose follows their arguments.
_ADMONITIONS = frozenset(
    names("""admonition attention card caution centered danger dropdown error hint important
        csv-table list-table note rubric seealso sidebar table tip todo topic warning""")
)
_VERSION_NOTES = frozenset(["deprecated", "versionadded", "versionchanged", "versionremoved"])
_CONTAINERS = frozenset(
    names("""attribute class classmethod compound confval container data decorator describe envvar
        epigraph exception figure function glossary grid grid-item grid-item-card highlights
        hlist method module object only option property pull-quote staticmethod tab tab-item
        tab-set tabs""")
)

_ADORNMENT = r"(?P<mark>[!-/:-@\[-`{-~])(?P=mark){2,}[ \t]*+$"
_BULLET = r"(?:[-*+•]|\(?(?:\d{1,3}|#|[a-z])\)|(?:\d{1,3}|#|[a-z])\.)(?:[ \t]++|$)"
_FIELD = r":[^\s:`][^:`\n]*+:(?:[ \t]++|$)"
_OPTIONS = regex(rf"(?:\n[ \t]++{_FIELD}.*)*+")
_ARGUMENTS = regex(r".*(?:\n[ \t]++\S.*)*+")
_INDENTATION = regex(r"[ \t]*")
_SPACE = regex(r"\s*")
_VERSION = regex(r"[ \t]*\S*")

_ROLE = r":(?:[\w.+-]++:){1,3}"
_WORDS = r"[^\s`<]++(?:\s++[^\s`<]++)*+"
_INLINE: Rules = Rules(
    (r"``(?:`*+(?:[^`]|`(?!`))*+``+|\S*)", gap),
    (rf"{_ROLE}`(?P<title>{_WORDS})\s++<[^`<>]*>`", inside("title", lambda: _INLINE)),
    (
        r":(?:emphasis|strong|dfn):`(?P<stressed>[^`]++)`",
        inside("stressed", lambda: _INLINE),
    ),
    (rf"{_ROLE}`(?:[^`]*+`|\S*)", gap),
    (rf"`(?P<link>{_WORDS})(?:\s++<[^`<>]*>)?`__?", inside("link", lambda: _INLINE)),
    (r"`(?:[^`]*+`(?:__?|:[\w:.+-]+:)?|\S*)", gap),
    (r"\[[\w#*.-]{1,40}\]_", footnote_mark),
    (r"\|(?<!\w\|)[^\s|][^|\n]*+(?<!\s)\|_{0,2}", gap),
    (r"\*(?<![\w*]\*)\*?(?=[^\s*])", skip),
    (r"\*(?<=[^\s*]\*)\*?(?![\w*])", skip),
    (r"_(?<=[^\W_]_)_?(?!\w)", skip),
    (r"_(?=`)", skip),
    (r"::(?<=\s::)(?=\s*+\Z)", skip),
    (r":(?<=::)(?=\s*+\Z)", skip),
    (r"\\\s", skip),
    (r"\\.", escaped),
)
_GRID_CELLS = Rules((r"\|(?<!\S\|)(?!\S)", split), *_INLINE.rules)
_SIMPLE_CELLS = Rules((r"  +", split), *_INLINE.rules)


@lru_cache(maxsize=64)
def _dedent(column: int) -> Pattern:
    return regex(rf"^(?= {{0,{column}}}\S)")


@lru_cache(maxsize=64)
def _paragraph_end(column: int) -> Pattern:
    """A line that is not flush with the paragraph, or that starts something else."""
    indent = rf"(?: {{{column}}}|\t++)" if column else ""
    return regex(rf"\n(?!{indent}(?!{_ADORNMENT}|\.\. )\S)")


_FIELD_END = regex(rf"\n(?![ \t]++(?!{_FIELD}|{_BULLET})\S)")


_CSV_CELLS = Rules(
    (r'"(?P<cell>(?:[^"]|"")*+)"', inside("cell", lambda: _INLINE)),
    (r"[,\n]", split),
    *_INLINE.rules,
)


class _Awaited(NamedTuple):
    """A block that may follow the next blank line, if it is indented beyond `column`."""

    column: int
    is_table: bool  # and otherwise it is literal


class Rst(Reader):
    escapes: ClassVar = {character: "\\" + character for character in "\\`*_|"}

    def read(self, position: int) -> None:
        self._in_table = bool(rst_fixes.COLUMNS.search(self.source))
        self.lines(_BLOCKS, self._awaited_block(position) if self.state else position)

    def _awaited_block(self, position: int) -> int:
        (column, is_table), line = self.state, _INDENTATION.match(self.source, position)
        if not line or self._indent(line) <= column:
            self.state = None
            return position
        if is_table:
            return self.paragraph(_CSV_CELLS, position, self.find(_dedent(column), position))
        self.state = None
        return self._skip_body(self._indent(line) - 1, position)

    def _indent(self, match: Match) -> int:
        return len(match[0].expandtabs()) - len(match[0].expandtabs().lstrip())

    def _skip_body(self, column: int, position: int) -> int:
        return self.skip_past(_dedent(column), min(self.line_end(position) + 1, len(self.source)))

    def _comment(self, match: Match) -> int:
        return self.comment(match.start(), self._skip_body(self._indent(match), match.end()))

    def _directive(self, match: Match) -> int:
        name, position = match["directive"].lower(), match.end()
        if name in _VERSION_NOTES:
            position = self.after(_VERSION, position)
        if name == "csv-table":
            self.state = _Awaited(self._indent(match), is_table=True)
        if name in _ADMONITIONS or name in _VERSION_NOTES:
            return self.after(_OPTIONS, self._prose(position, _FIELD_END, self._indent(match)))
        if name in _CONTAINERS or ":" in name:
            return self.after(_ARGUMENTS, position)
        return self._skip_body(self._indent(match), position)

    def _hanging(self, match: Match) -> int:
        """A field, a footnote or an option, whose further lines may be indented by any amount."""
        return self._prose(match.end(), _FIELD_END, self._indent(match) + 1)

    def _row(self, match: Match) -> int:
        return self.paragraph(_GRID_CELLS, match.end(), self.line_end(match.end()))

    def _paragraph(self, match: Match) -> int:
        start, column = match.end(), len(match[0].expandtabs())
        if self._in_table:
            return self.paragraph(_SIMPLE_CELLS, start, self.line_end(start))
        return self._prose(start, _paragraph_end(column), column)

    def _prose(self, start: int, ending: Pattern, column: int) -> int:
        end = self.paragraph(_INLINE, start, self.find(ending, start))
        if not self.source[start:end].rstrip().endswith("::"):
            return end
        if ending is _FIELD_END and self.after(_SPACE, end) == len(self.source):
            # How far the body of this note or field is indented is not known yet.
            self.state = _Awaited(column, is_table=False)
            return end
        return self._skip_body(column, end)

    @classmethod
    def protect(cls, source: str, edit: Piece) -> Piece | None:
        return rst_fixes.protect(source, edit)


_BLOCKS = Rules(
    (r"[ \t]*+\.\. ++(?P<directive>[\w.+-]++(?::[\w.+-]++)*+) ?::", Rst._directive),
    (r"[ \t]*+\.\. ++\[[\w#*.-]++\]", Rst._hanging),
    (r"[ \t]*+(?:\.\.|__)(?!\S)", Rst._comment),
    (rf"[ \t]*+(?:{_ADORNMENT}|[-=+][-=+ ]{{3,}}+$)", skip),
    (r"[ \t]*+>>>(?:.|\n(?![ \t]*$))*+", skip),
    (r"[ \t]*+:(?:r?type|vartype|default|meta)\b[^:`\n]*+:(?!\S).*", skip),
    (rf"[ \t]*+{_FIELD}", Rst._hanging),
    (r"[ \t]*+--?\w\S*+(?: \S++){0,3}?  +", Rst._hanging),
    (r"[ \t]*+\|(?!\S)", Rst._row),
    (rf"[ \t]*+(?:{_BULLET}){{0,4}}+", Rst._paragraph),
)
