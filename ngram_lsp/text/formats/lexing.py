"""Runs a Pygments lexer on one passage at a time, each from where the last one left it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from pygments import lexers
from pygments.lexer import ExtendedRegexLexer, LexerContext
from pygments.token import Comment, Keyword, Name, String

from ngram_lsp.text.formats.patterns import NEVER, Pattern, regex

# Carrying these states of the C lexers over would make every new brace change all that follows.
_NESTING = ("function", "statement")
_BUILT_IN = (Name.Builtin, Keyword.Type)
_DEEPEST = 64  # levels carried over to the next passage


class Token(NamedTuple):
    start: int
    end: int  # beyond the passage, if the token goes on in the next
    kind: Any


@dataclass(frozen=True)
class Syntax:
    """A lexer, and what it takes to stop it at the end of a passage."""

    lexer: str
    # Put after the passage, so that a string or comment which goes on is seen for what it is.
    closers: str = "*/"
    # The start of a string that names its own end, as a here-document does, and that end.
    named_string: str = NEVER
    named_end: str = r"^[ \t]*{}[ \t]*$"
    context: type[LexerContext] = LexerContext


class Place(NamedTuple):
    """Where a lexer stands between two passages."""

    context: tuple[tuple[str, Any], ...] = ()  # the attributes of its context
    token: str = ""  # the first line of an unfinished string or comment, to open it again
    string_end: Pattern | None = None  # of an unfinished named string


def lex(passage: str, syntax: Syntax, place: Place) -> tuple[list[Token], Place]:
    text = place.token + passage.removesuffix("\n") + "\n"
    shift, limit = len(place.token), len(text)
    context = syntax.context(f"{text}{syntax.closers}\n", 0)
    vars(context).update({name: _thawed(value) for name, value in place.context})
    named_string, string_end = regex(syntax.named_string), place.string_end
    tokens, unfinished = [], ""
    while True:
        if string_end:
            if not (found := string_end.search(text, context.pos)):
                break
            context.pos, string_end = found.end(), None
        for start, kind, content in _run(syntax.lexer, context):
            end = start + len(content)
            if start >= limit:
                break
            if string := named_string.match(text, start):
                context.pos, string_end = string.end(), regex(syntax.named_end.format(string[1]))
                break
            if end > shift:
                tokens.append(Token(max(start - shift, 0), end - shift, kind))
            if end > limit and (kind in String or kind in Comment):
                unfinished = text[context.pos : text.find("\n", start) + 1]
                break
        if not string_end:
            break
    return tokens, Place(_frozen(context), unfinished, string_end)


def is_built_in(word: str, syntax: Syntax) -> bool:
    """Whether the language has a function or a type of this name."""
    tokens, _ = lex(word, syntax, Place())
    return any(end == len(word) and kind in _BUILT_IN for start, end, kind in tokens if not start)


def _run(lexer: str, context: LexerContext) -> Iterator[tuple[int, Any, str]]:
    """Any lexer's rules run on this engine, which alone keeps its state where we can see it."""
    yield from ExtendedRegexLexer.get_tokens_unprocessed(_lexer(lexer), context=context)


@cache
def _lexer(name: str) -> Any:
    return lexers.get_lexer_by_name(name)


def _frozen(context: LexerContext) -> tuple[tuple[str, Any], ...]:
    context.stack = [state for state in context.stack if state not in _NESTING]
    return tuple(
        (name, tuple(value[-_DEEPEST:]) if isinstance(value, list) else value)
        for name, value in vars(context).items()
        if name not in ("text", "pos", "end")
    )


def _thawed(value: object) -> object:
    return list(value) if isinstance(value, tuple) else value
