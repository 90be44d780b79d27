"""LaTeX. Only code environments outlast a blank line, so an open brace or `$` does little harm."""

import re
from functools import cached_property, lru_cache
from typing import ClassVar, NamedTuple

from ngram_lsp.markers import GAP
from ngram_lsp.text.formats import latex_commands as known
from ngram_lsp.text.formats.latex_commands import BLOCK, INLINE, NOTE, OPAQUE
from ngram_lsp.text.formats.patterns import NEVER, Match, Pattern, regex
from ngram_lsp.text.formats.reader import (
    Reader,
    Rules,
    becomes,
    comment,
    escaped,
    gap,
    gap_until,
    skip,
)

_THE_REST = "*"  # as a kind of argument: any that follow, all left out

_VERBATIM = r"\\(?:verb\*?|lstinline)(?P<bar>[^A-Za-z\s{\[])(?:(?!(?P=bar)).)*+.?"
_BRACKET = regex(_VERBATIM + r"|\\(?:url|href)\{[^{}\n]*+\}|\\.|%.*|[{}\[\]]")
_SPACE = regex(r"[ \t]*+(?:%.*)?\n?[ \t]*")
_OVERLAY = regex(r"<[\d+.,|@ -]{1,20}>")
_COMMAND = regex(r"\\[A-Za-z@]+")
_LENGTH = regex(r"(?:[ \t]*+(?:=|plus|minus|to)?[ \t]*+-?[\d.]++(?:pt|em|ex|cm|mm|in|bp|fil+)\b)*+")
_TITLE = regex(r"\[(?:[A-Z][a-z]|[a-z]++ [a-z]{2})[^\[\]=]*\]")
_LABEL = regex(r"[ \t]*\[(?=[^\[\]]*?[^\W\d_]{3})[^\[\]]*\]")
_SWITCH = regex(r"\{\s*\\([A-Za-z]+)")
_SHORTHAND = regex(
    r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\(?P<name>[A-Za-z]+)\}?\s*\{\s*"
    r"\\(?P<end>begin|end)\{(?P<environment>[A-Za-z]+)\*?\}\s*\}"
)
_CODE_DEFINITION = regex(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)\{(\w+)")
_SENTENCE = regex(r"(?:[^\W\d_]+,? ){2}")
_WORDS = regex(r"(?:\s++[a-z]++){5}")
_BODY_COMMAND = regex(r"\\(?:title|subtitle|begin\{(?:document|abstract)\})(?![a-z])|%.*")


@lru_cache(maxsize=64)
def _end_of(environment: str, or_blank_line: bool) -> Pattern:
    return regex(rf"\\end\s*\{{{re.escape(environment)}\}}" + r"|\n[ \t]*\n" * or_blank_line)


class _Document(NamedTuple):
    """What the passages before have settled."""

    in_preamble: bool = False
    maths_openers: frozenset[str] = known.MATHS_OPENERS
    maths_closers: frozenset[str] = known.MATHS_CLOSERS
    code_environments: frozenset[str] = frozenset()


class Latex(Reader):
    escapes: ClassVar = {
        **{character: "\\" + character for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
    }

    def read(self, position: int) -> None:
        self._pending: dict[int, str] = {}  # at a closing brace: its argument, and those to come
        self._in_table = False
        self.state = self._with_definitions(self.state or _Document(), position)
        if self.state.in_preamble and _SENTENCE.match(self.source, position):
            self.state = self.state._replace(in_preamble=False)
        if self.state.in_preamble:
            position = self._preamble(position)
        self.inline(_RULES, position, len(self.source))

    def _with_definitions(self, document: _Document, position: int) -> _Document:
        """Learn the author's own names for the ends of an equation, and for listings."""
        in_preamble, openers, closers, code = document
        for macro in _SHORTHAND.finditer(self.source, position):
            name, is_maths = {macro["name"]}, known.MATHS.fullmatch(macro["environment"])
            if not is_maths:
                openers -= name
            elif macro["end"] == "begin":
                openers |= name
            else:
                closers |= name
        code = code.union(_CODE_DEFINITION.findall(self.source, position))
        return _Document(in_preamble, openers, closers, code)

    def _preamble(self, position: int) -> int:
        """Pass over everything but the title."""
        while found := _BODY_COMMAND.search(self.source, position):
            if found[0].startswith("%"):
                position = self.comment(*found.span())
            elif found[0].startswith(r"\begin"):
                self.state = self.state._replace(in_preamble=False)
                return found.start()
            else:
                position = self._optional(found.end())
                if self.source.startswith("{", position):
                    position = self.paragraph(_RULES, position, self._group_end(position))
        return len(self.source)

    @cached_property
    def _partners(self) -> dict[int, int]:
        """The closing brace or bracket of each opening one that has any."""
        partners: dict[int, int] = {}
        groups: list[tuple[int, list[int]]] = [(-1, [])]  # each with its open square brackets
        for found in _BRACKET.finditer(self.source):
            mark, at = found[0], found.start()
            if mark == "{":
                groups.append((at, []))
            elif mark == "}" and len(groups) > 1:
                partners[groups.pop()[0]] = at
            elif mark == "[":
                groups[-1][1].append(at)
            elif mark == "]" and groups[-1][1]:
                partners[groups[-1][1].pop()] = at
        return partners

    def _group_end(self, position: int) -> int:
        closing = self._partners.get(position)
        return self.line_end(position) if closing is None else closing + 1

    def _optional(self, position: int) -> int:
        position = self.after(_OVERLAY, position)
        while self.source.startswith("[", position) and position in self._partners:
            position = self._partners[position] + 1
        return position

    def _all_arguments(self, position: int) -> int:
        while self.source.startswith("{", position := self._optional(position)):
            position = self._group_end(position)
        return position

    def _arguments(self, kinds: str, position: int) -> int:
        """Pass over arguments as far as the first that is prose; its closing brace carries on."""
        for index, kind in enumerate(kinds):
            if kind == _THE_REST:
                return self._all_arguments(position)
            position = self._optional(position)
            start = self.after(_SPACE, position)
            if kind == OPAQUE and (command := _COMMAND.match(self.source, start)):
                position = command.end()
            elif not self.source.startswith("{", start):
                break
            elif kind == OPAQUE:
                position = self._group_end(start)
            else:
                self._pending[self._partners.get(start, -1)] = kinds[index:]
                if kind == BLOCK:
                    self.end_paragraph()
                elif kind == NOTE:
                    self.interrupt(start)
                return start + 1
        return position

    def _closing(self, match: Match) -> int:
        kinds = self._pending.pop(match.start(), INLINE)
        if kinds[0] == BLOCK:
            self.end_paragraph()
        elif kinds[0] == NOTE:
            self.resume(match.start())
        elif INLINE in kinds[1:]:
            self.put(match.start(), match.start(), f" {GAP} ")
        return self._arguments(kinds[1:], match.end())

    def _command(self, match: Match) -> int:
        name, (start, end) = match["command"], match.span()
        if prose := self.macros.get(name):
            numbers = range(1, min(max(prose), 9) + 1)
            kinds = "".join(INLINE if number in prose else OPAQUE for number in numbers)
            return self._arguments(kinds + _THE_REST, end)
        if name in known.ARGUMENTS and prose is None:
            end = self._arguments(known.ARGUMENTS[name], end)
            if name == "documentclass" and not self.state.in_preamble:
                self.state = self.state._replace(in_preamble=True)
                return self._preamble(end)
            return end
        if name in known.SYMBOLS:
            return self.put(start, end + 2 * self.source.startswith("{}", end), known.SYMBOLS[name])
        if name in known.BREAKS:
            self.end_paragraph()
            return self._title(end, _LABEL if name == "item" else _TITLE)
        if name in self.state.maths_openers:
            closer = (
                rf"\\(?:{'|'.join(sorted(self.state.maths_closers))})\b|\\end\{{eq.*|\n[ \t]*\n"
            )
            return self.put(start, self.skip_past(regex(closer), end), f" {GAP} ")
        if prose is None and (kinds := self._guess_arguments(end)):
            self.put(start, end, " " + GAP)
            return self._arguments(kinds + _THE_REST, end)
        end = self.after(_LENGTH, self._all_arguments(end))
        # A citation is often set right against a word, but is never part of it.
        return self.put(start, end, " " + GAP if "cite" in name else GAP)

    def _guess_arguments(self, position: int) -> str:
        """An unknown command's argument is read only if several words in a row show it is prose."""
        kinds = ""
        while len(kinds) < 9 and self.source.startswith("{", position := self._optional(position)):
            start, position = position, self._group_end(position)
            is_prose = _WORDS.search(self.source, start, min(position, start + 200))
            kinds += NOTE if is_prose and start in self._partners else OPAQUE
        return kinds.rstrip(OPAQUE)

    def _title(self, position: int, pattern: Pattern = _TITLE) -> int:
        """An optional argument is prose if it reads like "[Main theorem]" and not like "[htb]"."""
        if title := pattern.match(self.source, position):
            start = self.source.index("[", position) + 1
            return max(title.end(), self.paragraph(_RULES, start, title.end() - 1))
        return self._optional(position)

    def _environment(self, match: Match) -> int:
        name, (start, end) = match["environment"], match.span()
        begins, family = match[0].startswith(r"\begin"), name.rstrip("*")
        if begins and known.MATHS.fullmatch(family):
            return self.put(start, self.skip_past(_end_of(name, True), end), f" {GAP} ")
        self.end_paragraph()
        if not begins:
            return self.skip_past(regex(NEVER), end) if name == "document" else end
        if known.CODE.fullmatch(family) or name in self.state.code_environments:
            return self.skip_past(_end_of(name, False), end)
        if family in known.TITLED:
            return self._arguments(BLOCK * 2, end)
        end = self._title(end)
        while family not in known.WITHOUT_ARGUMENTS and self._is_argument(end):
            end = self._optional(self._group_end(end))
        return end

    def _is_argument(self, position: int) -> bool:
        """Whether a group starts here that is not plainly text, as one with a font's switch is."""
        switch = _SWITCH.match(self.source, position)
        is_text = switch and switch[1] in known.SWITCHES
        return self.source.startswith("{", position) and not is_text

    def _definition(self, match: Match) -> int:
        return self._all_arguments(match.end())

    def _accent(self, match: Match) -> int:
        command = match[0].strip("{} ")
        return self.put(*match.span(), command[-1] + known.ACCENTS[command[1]])

    def _letter(self, match: Match) -> int:
        return self.put(*match.span(), known.LETTERS[match[0].strip("{}\\ ")])

    def _cell(self, match: Match) -> int:
        self._in_table = True
        self.end_paragraph()
        return match.end()

    def _line_break(self, match: Match) -> int:
        if self._in_table:
            self.end_paragraph()
        return self.put(*match.span(), " ")


_BASE = r"(?:[A-Za-z]|\\[ij](?![A-Za-z]) ?)"
_ACCENT = rf"""\\(?:[`'^~=."](?:{_BASE}|\{{{_BASE}\}})|[urHvdckb](?: {_BASE}|\{{{_BASE}\}}))"""
_LETTER = rf"\\(?:{'|'.join(known.LETTERS)})(?![A-Za-z@])"
_RULES = Rules(
    (r"%.*\n?[ \t]*", comment),
    # Maths that is still being typed takes the rest of its line.
    (r"\$\$(?:[^$\\]|\\[\s\S]|\$(?!\$))*+(?:\$\$)?", gap),
    (r"\$(?:(?:[^$\\%]|\\[\s\S]|%.*)++\$|.*)", gap),
    (r"\\\((?:(?:[^\\]|\\(?![()]))*+\\\)|.*)", gap),
    (r"\\\[", gap_until(r"\\\]|\n[ \t]*\n")),
    (r"\\\\\*?(?:\[-?[\d.]+\w*\])?", Latex._line_break),
    (r"\\(?:begin|end) ?\{(?P<environment>[^{}\n]{0,40})\}", Latex._environment),
    (_VERBATIM, gap),
    (r"\\(?:url|path|nolinkurl)\{[^{}\n]*+\}?", gap),
    (r"\\href\{[^{}\n]*+\}?", skip),
    (r"\\[gex]?def\s*+\\[A-Za-z@]++[^{}\n\\]*+", Latex._definition),
    (r"\\iffalse\b", gap_until(r"\\(?:fi|else)\b")),
    (r"<(?<![^\n]<)<[^<>\n]*>>=", gap_until(r"^@")),
    (_ACCENT, Latex._accent),
    (rf"\{{{_ACCENT}\}}", Latex._accent),
    (rf"{_LETTER}(?:\{{\}}| )?", Latex._letter),
    (rf"\{{{_LETTER}\}}", Latex._letter),
    (r"\{\\(?:tt|ttfamily)\b[^{}]*+\}", gap),
    (r"\\(?P<command>[A-Za-z@]++)\*?", Latex._command),
    (r"\\[#$%&_{}]", escaped),
    (r"\\[\s,;:]", becomes(" ")),
    (r"\\.?", skip),
    # Documents make shorthands of their own from punctuation, as in "!!{term}".
    (r"!!\^?[a-z]{0,2}\{[^{}]++\}", gap),
    (r"\{", skip),
    (r"\}", Latex._closing),
    (r"&", Latex._cell),
    (r"#\d", gap),
    (r"~", becomes(" ")),
    (r"---", becomes("—")),
    (r"--", becomes("–")),
    (r"``", becomes("“")),
    (r"''", becomes("”")),
    (r"`", becomes("‘")),
)
