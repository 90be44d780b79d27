"""The text of a comment or a docstring, once its comment marks are gone.

Real files mix the markups of documentation freely, so one reader knows them all: Markdown,
reStructuredText, Google's and NumPy's sections, JSDoc, Javadoc, Doxygen, YARD, LuaDoc and XML.
"""

from typing import ClassVar

from ngram_lsp.markers import GAP
from ngram_lsp.text.directives import DIRECTIVE
from ngram_lsp.text.formats import not_prose
from ngram_lsp.text.formats.html import ENTITY
from ngram_lsp.text.formats.patterns import Match, Pattern, regex
from ngram_lsp.text.formats.reader import Action, Reader, Rules, comment, gap, inside, skip, split

_CODE_INDENT = 4
_FIRST_LINE = regex(r"^[^\S\n]*+\S")
_BULLET = regex(r"[-*+](?= )")
_TYPE = r"(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}|\[[^\[\]\n]*+\](?=\s))"
_LUA_TYPE = r"(?:(?:integer|string|boolean|number|table|any)\b[?\[\]|\w]*+(?! of\b)(?=\s))"
_NAME = r"(?:\[[^\n\]]*+\]++|\S++)"
_TAG = r"[@\\]"
_NAMED_TAGS = (
    "t?param|arg|argument|prop|property|template|typeParam|throws?|exception|retval|option|field"
)
_PROSE_TAGS = """returns?|yields?|raise|brief|details|summary|desc|description|remarks?|note|warning
    |deprecated|todo|file|fileoverview|classdesc|pre|post|apiNote|implNote|implSpec|internal"""
_BLOCK_ELEMENTS = """p|li|[uod]l|d[dt]|t[dhr]|h\\d|para|summary|remarks|returns|value|(?:type)?param
    |exception|example|item|list|term|description|blockquote|table"""


def _one_of(names: str) -> str:
    return f"(?:{''.join(names.split())})\\b"


_INLINE: Rules = Rules(
    (rf"\[?{DIRECTIVE}\]?", comment),
    (r"(?::[\w:.-]{1,30}:)?`(?:[^\s`']++'(?![\w`])|`*+[^`]{1,400}+`++\w*|\S*)", gap),
    (r"\{@\w+(?:[^{}]|\{[^{}]*+\})*+\}?\w*", gap),
    (rf"{_TAG}(?<!\S.)(?:[acp]|ref)\s++[\w:.#()]*[\w)]", gap),
    (r"<(?:c|code|tt|kbd|var)\b[^<>]*+>(?:[^<]++|<(?![/ctkv]))*+</\w+>\w*", gap),
    (rf"</?{_one_of(_BLOCK_ELEMENTS)}(?:\s[^<>]*+)?/?>", split),
    (r"</?(?:[abiu]|em|strong|br)(?:\s[^<>]*+|/)?>", skip),
    (
        r"\[(?P<link>[^\[\]\s]++\s[^\[\]]*+)\](?:\([^\s()]*+\)|\[[^\[\]]*+\])",
        inside("link", lambda: _INLINE),
    ),
    (
        r"\*(?<![\w*]\*)\*?(?P<stressed>\w++\s[^*]{0,200}+)(?<=\S)\*\*?(?![\w*])",
        inside("stressed", lambda: _INLINE),
    ),
    (r":(?<=::)(?=\s*+\Z)", skip),
    ENTITY,
    *((pattern, gap) for pattern in not_prose.WITHIN_A_SENTENCE),
)


def _indent(line: str) -> int:
    line = line.expandtabs()
    return len(line) - len(line.lstrip())


class CommentText(Reader):
    """`state` is the indentation of the comment's first line."""

    has_indented_code: ClassVar[bool] = True

    def read(self, position: int) -> None:
        self._code_end = -1
        if first := _FIRST_LINE.search(self.source):
            self.state = _indent(first[0]) if self.state is None else self.state
            self.lines(_BLOCKS, position)

    def _paragraph(self, match: Match) -> int:
        source, start = self.source, match.end()
        end = self.line_end(start)
        line = self._line_at(start)
        follows_code = match.start() == self._code_end and not not_prose.has_words(line)
        if follows_code or not_prose.is_code(line) or not_prose.is_code(source[start:end]):
            self._code_end = end + 1
            return end
        is_set_off = not match[0].strip() and _indent(line) >= self.state + _CODE_INDENT
        if is_set_off and not (match.start() and self._line_at(match.start() - 1).strip()):
            if self.has_indented_code:
                return self.skip_past(_dedent(_indent(line) - 1), end)
            if not not_prose.has_words(line):
                return end
        while end < len(source) and self._goes_on(end + 1):
            end = self.line_end(end + 1)
        if not_prose.is_legal(source[start:end]):
            return self.comment(start, end)
        self.inline(_INLINE, start, end)
        if end < len(source) and not_prose.is_code(self._line_at(end + 1)):
            self.put(end, end, f" {GAP}")  # the sentence may go on in the code
        self.end_paragraph()
        if source[start:end].rstrip().endswith("::"):
            column = _indent(_BULLET.sub(" ", self._line_at(end)))
            return self.skip_past(_dedent(column), min(end + 1, len(source)))
        return end

    def _line_at(self, position: int) -> str:
        return self.source[self.source.rfind("\n", 0, position) + 1 : self.line_end(position)]

    def _goes_on(self, position: int) -> bool:
        """Whether the line that starts here belongs to the paragraph above it."""
        line = self._line_at(position)
        block = _BLOCKS.pattern.match(self.source, position)
        starts_block = block and block[0].strip()
        return bool(line.strip()) and not starts_block and not not_prose.is_code(line)

    def _skip_indented(self, match: Match) -> int:
        return self.skip_past(_dedent(_indent(match[0])), min(match.end() + 1, len(self.source)))


class DocstringText(CommentText):
    """Here indentation also sets off the descriptions of parameters."""

    has_indented_code = False


def _dedent(column: int) -> Pattern:
    return regex(rf"^(?= {{0,{column}}}\S)")


def _until(closer: str) -> Action:
    pattern = regex(closer)
    return lambda reader, match: reader.skip_past(pattern, match.end())


_LINE_STARTS = (
    (rf"{DIRECTIVE}.*", comment),
    # Examples.
    (r"(?:```|~~~(?!~)).*", _until(r"^[ \t]*(?:```|~~~).*")),
    (r">>>.*", _until(r"\n[ \t]*+(?=\n)")),
    (r"@example\b.*", _until(r"^(?=[ \t]*@\w)")),
    (rf"{_TAG}(?:code|verbatim)\b", _until(rf"{_TAG}end(?:code|verbatim)")),
    (r"(?:<\w+>)?<pre\b", _until("</pre>.*")),
    (r"<code\b[^<>]*+>[ \t]*$", _until("</code>")),
    (r"\.\. (?:code|sourcecode|math|doctest|test\w+|code-block)::.*", CommentText._skip_indented),
    # Lines for tools, rules and banners, link targets, types and other fields that hold no prose.
    (not_prose.FOR_TOOLS + ".*", comment),
    (r"(?:[-=~*#/+_^|:][ \t]*+){3,}+$", skip),
    (r"\[[^\[\]\n]++\]:[ \t].*|\.\. _.*|:(?:r?type|vartype|meta)\b.*", skip),
    (r"\*{0,2}\w++(?:, \*{0,2}\w++)*+ : .*", skip),
    # What comes before the prose of a parameter, a field, an item or a heading.
    (
        rf"{_TAG}{_one_of(_NAMED_TAGS)}(?:\[[a-z, ]++\])?(?:[ \t]++{_TYPE})?(?:[ \t]++{_NAME})?"
        rf"(?:[ \t]++(?:{_TYPE}|{_LUA_TYPE}))?(?:[ \t]++-(?!\S))?",
        CommentText._paragraph,
    ),
    (rf"@return {_LUA_TYPE}(?: (?!(?:an?|the)\b)\w++)?", CommentText._paragraph),
    (
        rf"{_TAG}{_one_of(_PROSE_TAGS)}:?(?:[ \t]++{_TYPE})?(?:[ \t]++-(?!\S))?",
        CommentText._paragraph,
    ),
    (rf"{_TAG}[\w-]{{3}}.*", comment),
    (r":\w[^:`\n]*+:(?!\S)|\.\. [\w-]++::", CommentText._paragraph),
    (r"(?:TODO|FIXME|XXX|HACK|NOTE|BUG|SAFETY)\b(?:\([^()\n]*+\))?:?", CommentText._paragraph),
    (
        r"(?:[-*+•][ \t]++)?\*{0,2}[\w.]++(?:[ \t]*+\([^()\n]*+\))?(?::|[ \t]++--?)[ \t]++(?=\S)",
        CommentText._paragraph,
    ),
    (r"(?:[-*+•]|\(?\d{1,2}[.)]|\(?[a-z]\)|#{1,6}|={1,6})[ \t]", CommentText._paragraph),
    (
        r"[A-Z]\w++(?: \w++)?:[ \t]*+$",
        lambda reader, match: reader.paragraph(_INLINE, *match.span()),
    ),
    ("", CommentText._paragraph),
)
_BLOCKS = Rules(*((rf"[ \t]*+(?:{pattern})", action) for pattern, action in _LINE_STARTS))
