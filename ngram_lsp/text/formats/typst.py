"""Typst, where markup and code nest within each other."""

from typing import ClassVar

from ngram_lsp.markers import GAP
from ngram_lsp.text.formats.patterns import Match, names, regex
from ngram_lsp.text.formats.reader import (
    Reader,
    Rules,
    becomes,
    comment,
    escaped,
    gap,
    keep,
    skip,
)

# What can be open. The first three hold markup and the others code.
_CONTENT, _INLINE_CONTENT, _BRACKETS = "[", "i", "b"
_GROUP, _STATEMENT, _CONDITION, _CALL, _INLINE_CALL = "(", "s", "c", "f", "e"
_COMMENT = "*"
_MARKUP = (_CONTENT, _INLINE_CONTENT, _BRACKETS)
_REMEMBERED = 64  # levels carried over a blank line

_KEYWORDS = {
    **dict.fromkeys(["let", "set", "show", "import", "include", "return"], _STATEMENT),
    **dict.fromkeys(["if", "for", "while", "context"], _CONDITION),
    **dict.fromkeys(
        names(
            "box emph highlight link lower overline smallcaps strike strong text underline upper"
        ),
        _INLINE_CALL,
    ),
}
_NAME = r"[^\W\d][\w-]*+"
_FIELDS = regex(rf"(?:\.{_NAME})*+")
_MARKER = regex(r"[ \t]*+(?:=++|[-+/]|\d{1,3}\.)[ \t]")
_CONDITION_GOES_ON = regex(r"(?<=\))|[ \t]*else\b")
_PROSE_START = regex(r"=+ |[A-Z][a-z]*,? [a-z]")
_COMMENT_MARK = regex(r"/\*|\*/")
# Maths may hold blank lines, but a dollar that is never closed gives up where prose starts.
_MATHS_END = regex(
    r"(?<!\\)\$|\A(?=#|(?:[-+] )?"
    r"(?:=+ [A-Z][a-z]|[A-Z][a-z]*,? [a-z]{2}|(?:[^\W\d_]{2,}+,? ){3}))"
)


class Typst(Reader):
    """`state` is what is open, outermost first."""

    escapes: ClassVar = {character: "\\" + character for character in "\\#$*_`<@[]~"}

    def read(self, position: int) -> None:
        self._open = list(self.state or "")
        if self._innermost() == _COMMENT:
            position = self._comment(position)
        elif self._in_code() and _PROSE_START.match(self.source):
            self._open = []  # a bracket was left open, and this is plainly no longer code
        source, self._in_heading = self.source, False
        if not position and not self._in_code():
            position = self._line_start(position)
        while position < len(source):
            in_code = self._in_code()
            rules = _CODE if in_code else _TEXT
            match = rules.pattern.search(source, position)
            if not in_code:
                self.text(position, match.start() if match else len(source))
            position = rules.actions[match.lastgroup](self, match) if match else len(source)
        self.state = "".join(self._open[-_REMEMBERED:])

    def _in_code(self) -> bool:
        return bool(self._open) and self._open[-1] not in _MARKUP

    def _innermost(self) -> str:
        return self._open[-1] if self._open else ""

    def _hash(self, match: Match) -> int:
        kind, end = _KEYWORDS.get(match["name"], _CALL), match.end()
        if kind == _INLINE_CALL and not self.source.startswith(("(", "["), end):
            kind = _CALL
        self._open.append(kind)
        if kind == _STATEMENT:
            self.end_paragraph()
        elif kind != _INLINE_CALL and match["name"] != "footnote":
            self.gap(*match.span())
        return end if kind in (_STATEMENT, _CONDITION) else self._go_on(end)

    def _go_on(self, position: int) -> int:
        """After a name or a closing bracket, end the expression unless more of it follows."""
        kind = self._innermost()
        if kind in (_CALL, _INLINE_CALL):
            position = self.after(_FIELDS, position)
            if not self.source.startswith(("(", "[", "{"), position):
                self._open.pop()
                if kind == _INLINE_CALL and self.source[position - 1] != "]":
                    self.gap(position, position)
                return position + self.source.startswith(";", position)
        elif kind == _CONDITION and not _CONDITION_GOES_ON.match(self.source, position):
            self._open.pop()
        return position

    def _content(self, match: Match) -> int:
        if self._innermost() == _INLINE_CALL:
            self._open.append(_INLINE_CONTENT)
        else:
            self.interrupt(match.start())
            self._open.append(_CONTENT)
        return match.end()

    def _bracket(self, match: Match) -> int:
        self._open.append(_BRACKETS)
        return keep(self, match)

    def _content_end(self, match: Match) -> int:
        kind = self._open.pop() if self._open else _BRACKETS
        if kind == _BRACKETS:
            return keep(self, match)
        if kind == _CONTENT:
            self.resume(match.start())
        return self._go_on(match.end())

    def _group(self, match: Match) -> int:
        self._open.append(_GROUP)
        return match.end()

    def _group_end(self, match: Match) -> int:
        if self._innermost() == _GROUP:
            self._open.pop()
        return self._go_on(match.end())

    def _code_end(self, match: Match) -> int:
        """A line's end closes a statement, and the end of its content closes any code."""
        if match[0] == "]" or self._innermost() != _GROUP:
            self._open.pop()
            return match.start()
        return match.end()

    def _line(self, match: Match) -> int:
        self.text(*match.span())
        return self._line_start(match.end())

    def _line_start(self, position: int) -> int:
        marker = _MARKER.match(self.source, position)
        if marker or self._in_heading:
            self.end_paragraph()
        self._in_heading = marker is not None and "=" in marker[0]
        return marker.end() if marker else position

    def _reference(self, match: Match) -> int:
        """A reference followed by the words to show for it."""
        self._open += [_INLINE_CALL, _INLINE_CONTENT]
        return match.end() + 1

    def _comment(self, start: int) -> int:
        for mark in _COMMENT_MARK.finditer(self.source, start):
            if mark[0] == "/*":
                self._open.append(_COMMENT)
            else:
                self._open.pop()
            if self._innermost() != _COMMENT:
                return self.comment(start, mark.end())
        return self.comment(start, len(self.source))

    def _maths(self, match: Match) -> int:
        end = self.skip_past(_MATHS_END, match.end())
        return end if self._in_code() else self.gap(match.start(), end)

    def _raw(self, match: Match) -> int:
        end = self.skip_past(regex(match[0]), match.end())
        if self._in_code():
            return end
        if "\n" not in self.source[match.start() : end]:
            return self.gap(match.start(), end)
        self.end_paragraph()
        return end

    def _character(self, match: Match) -> int:
        code = int(match["code"], 16)
        return self.put(*match.span(), chr(code) if code < 0xD800 else GAP)


_COMMENTS = (
    (r"//.*", comment),
    (r"/\*", lambda reader, match: reader._comment(match.start())),
    (r"```{1,18}", Typst._raw),
)
_TEXT = Rules(
    (r"https?://[^\s<>\[\]]*[^\s<>\[\].,;:!?)]", gap),
    *_COMMENTS,
    (r"`(?:[^`]*+`|\S*)", gap),
    (r"\$", Typst._maths),
    (rf"#(?:(?P<name>{_NAME})|(?=[(\[{{]))", Typst._hash),
    (r'#(?:"[^"\n]*+"?|[\d.]++\w*)', gap),
    (r"\[", Typst._bracket),
    (r"\]", Typst._content_end),
    (r"\n", Typst._line),
    (r"<[\w:.-]++>", skip),
    (r"@(?<!\w@)\w(?:[\w:.-]*\w)?(?=\[)", Typst._reference),
    (r"@(?<!\w@)\w(?:[\w:.-]*\w)?", gap),
    (r"\*(?:(?<![^\W_]\*)|(?![^\W_]))", skip),
    (r"_(?:(?<![^\W_]_)|(?![^\W_]))", skip),
    (r"\\u\{(?P<code>[\da-fA-F]{1,6})\}", Typst._character),
    (r"\\\S", escaped),
    (r"\\", skip),
    (r"~", becomes(" ")),
    (r"---", becomes("—")),
    (r"--", becomes("–")),
    (r"-\?", skip),
)
_CODE = Rules(
    *_COMMENTS,
    (r'"(?:[^"\\\n]|\\.)*+"?', skip),
    (r"`[^`]*+`", skip),
    (r"\$", Typst._maths),
    (r"\[", Typst._content),
    (r"[({]", Typst._group),
    (r"[)}]", Typst._group_end),
    (r"[\]\n;]", Typst._code_end),
)
