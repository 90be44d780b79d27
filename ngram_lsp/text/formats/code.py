"""Source code: its comments and docstrings, and the names that it uses."""

from collections.abc import Iterator
from typing import ClassVar, NamedTuple

from pygments.token import Comment, String

from ngram_lsp.text.block import Piece
from ngram_lsp.text.formats.comment import CommentText, DocstringText
from ngram_lsp.text.formats.jargon import JARGON
from ngram_lsp.text.formats.lexing import Place, Syntax, Token, is_built_in, lex
from ngram_lsp.text.formats.patterns import regex
from ngram_lsp.text.formats.reader import BLANK_LINE, NOTHING_OPEN, Carry, Reader

_LONGEST_LINE = 10_000  # anything longer was minified, and can take a lexer minutes
_LINE_COMMENTS = (Comment.Single, String.Doc)
_BLOCK_COMMENTS = (Comment.Multiline, String.Doc)
_LINE_MARKER = regex(r"(?<!\w:)(?://+!?|#+:?|--+)<?")
_OPENING = regex(r"""/\*[*!]*<?|--\[=*\[|=begin.*|(?P<docstring>\"\"\"|''')""")
_CLOSING = regex(r"""(?:\*(?<!\*\*)\**/|\]=*\]|^=end.*|\"\"\"|''')\Z""")
_MARGIN = regex(r"^[ \t]*+\*++(?!\S)")
_NEXT_LINE = regex(r"[ \t]*+\n[ \t]*+")
_LINE = regex(r".+\n?|\n")
_NAME = regex(r"[^\W\d]\w*")
# Shorter words within a name are too often English, unless they have no vowel.
_WORD_IN_NAME = regex(
    r"[A-Za-z][a-z]{4,}|[A-Z]{5,}(?![a-z])|(?<![A-Za-z])[b-df-hj-np-tv-xz]{2,}+(?![a-z])"
)
_BEFORE_VALUE = tuple("([{,=+%\\")


class _Open(NamedTuple):
    lexer: Place = Place()
    comment: type[CommentText] | None = None  # the reader of an unfinished block comment
    within_comment: Carry = NOTHING_OPEN
    expects_value: bool = False  # so that a string which comes next is no docstring


class _Comment(NamedTuple):
    """A block comment, a docstring or a line comment, without the marks around it."""

    start: int
    end: int
    reader: type[CommentText] = CommentText
    marker: str = ""  # of a line comment


class Code(Reader):
    is_code = True
    # Besides blank lines: before a doc comment, after a closing brace, and between rows of data.
    boundary = regex(
        rf"{BLANK_LINE}|\n(?=[ \t]*+/\*\*)|\}}(?:(?<![^\n\t]\}})|(?<=  \}}))[,;]?\n(?=[ \t]*+\S)"
        r"""|,(?<=[)\]}"'\d],)\n(?=[ \t]*+["'(\[{\d])"""
    )
    syntax: ClassVar[Syntax]

    def read(self, position: int) -> None:
        entry = self.state = self.state or _Open()
        if max(map(len, self.source.split("\n"))) > _LONGEST_LINE:
            return
        tokens, place = lex(self.source, self.syntax, entry.lexer)
        comments = list(self._comments(tokens))
        carry = entry.within_comment
        for run in self._runs(comments):
            reader = run[0].reader
            left_open = self.embed(
                reader, [line for one in run for line in self._lines(one)], carry
            )
            carry = NOTHING_OPEN
        self.state = _Open(place, expects_value=self.state.expects_value)
        if comments and comments[-1].end > len(self.source) and not comments[-1].marker:
            self.state = self.state._replace(comment=reader, within_comment=left_open)

    @classmethod
    def is_jargon(cls, word: str) -> bool:
        return word in JARGON or is_built_in(word, cls.syntax)

    def _comments(self, tokens: list[Token]) -> Iterator[_Comment]:
        """Also collects the names."""
        source, expects_value, code = self.source, self.state.expects_value, set()
        for start, end, kind in _whole_comments(tokens, source):
            closing = kind in _BLOCK_COMMENTS and _CLOSING.search(source, start, end)
            inner_end = closing.start() if closing and end <= len(source) else end
            if start == 0 and self.state.lexer.token:
                if self.state.comment:
                    yield _Comment(start, inner_end, self.state.comment)
            elif kind in _BLOCK_COMMENTS and (opening := _OPENING.match(source, start)):
                if not opening["docstring"]:
                    yield _Comment(opening.end(), inner_end)
                elif not expects_value:
                    yield _Comment(opening.end(), inner_end, DocstringText)
            elif kind in _LINE_COMMENTS and (marker := _LINE_MARKER.match(source, start)):
                yield _Comment(marker.end(), self.line_end(start), marker=marker[0])
            elif text := source[start:end].strip():
                if " " not in text or kind is Comment.Preproc:
                    code.add(text)
                if kind not in String and text != ":":
                    expects_value = text.endswith(_BEFORE_VALUE)
        self.state = self.state._replace(expects_value=expects_value)
        self.names = _names_in(" ".join(code))

    def _runs(self, comments: list[_Comment]) -> Iterator[list[_Comment]]:
        """Line comments belong together if each stands right below the last."""
        run: list[_Comment] = []
        for comment in comments:
            if run and not self._continues(run[-1], comment):
                yield run
                run = []
            run.append(comment)
        if run:
            yield run

    def _continues(self, above: _Comment, below: _Comment) -> bool:
        return (
            above.marker == below.marker != ""
            and bool(_NEXT_LINE.fullmatch(self.source, above.end, below.start - len(below.marker)))
            and self._column(above.start) == self._column(below.start)
        )

    def _column(self, position: int) -> int:
        return position - self.source.rfind("\n", 0, position) - 1

    def _lines(self, comment: _Comment) -> Iterator[Piece]:
        """The comment's text, without the stars down its margin."""
        start, end = comment.start, comment.end + bool(comment.marker)
        has_margin = comment.reader is CommentText and _MARGIN.search(self.source, start, end)
        if start and not comment.marker and not has_margin:
            # The first line counts as indented as far as the mark that opens it.
            yield start, start, " " * max(self._column(start) - len('"""'), 0)
        for line in _LINE.finditer(self.source, start, end):
            first = line.start()
            if has_margin and (margin := _MARGIN.match(self.source, first, end)):
                first = margin.end()
            yield first, line.end(), self.source[first : line.end()]


def _names_in(code: str) -> set[str]:
    """Each name, also as one word, and the words in it."""
    names = _NAME.findall(code) + _WORD_IN_NAME.findall(code)
    return {spelling.lower() for name in names for spelling in (name, name.replace("_", ""))}


def _whole_comments(tokens: list[Token], source: str) -> Iterator[Token]:
    """The tokens, with the parts joined into which a lexer cuts a comment that can be nested."""
    block = None
    for token in tokens:
        if block and token.kind is block.kind:
            block = block._replace(end=token.end)
            continue
        if block:
            yield block
        is_block = token.kind in _BLOCK_COMMENTS and not source.startswith("//", token.start)
        block = token if is_block else None
        if not is_block:
            yield token
    if block:
        yield block
