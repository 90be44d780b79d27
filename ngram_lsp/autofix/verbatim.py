"""Text that must stay as it is, right or wrong: quotations, and whatever links rely on."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from ngram_lsp.issue import Issue
from ngram_lsp.spans import Spans
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose

_LINE_END = re.compile(r"\r\n?")
_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_WORDS = 3  # fewer make a label, a table's cell or a glossary's term

# A quotation that is never closed goes on in the next paragraph.
_IN_QUOTES = r"""
    [“„] [^“”]*+ | « [^«»]*+ | (?<!\w) [»”](?=\w) [^«»”]*+ | (?<!\d) " [^"]*+ "? | `` .*? (?:''|$)
  | (?<![\w.,!?]) ['‘‚`] (?=\S) (?: [^'’] | ['’](?=\w) | (?<=in)['’](?=\ ) )*+
  | ^ (?: [—―] | [>$]\  ) .*
"""

# The source patterns are bounded, so that marks left open cannot make a search quadratic.
_NAMES_OF_LINKS = r"""
    \[\[ [^\[\]]{1,300} \] | << [^<>]{1,300} >>         # wiki links and cross-references
  | \[ [^\[\]]{1,300} \] (?! \( | \[[^\]] )             # a link's label, or an editor's insertion
  | ` [^`]{1,300} `_ | _` [^`]{1,300} ` | (?<=:)` [^`]{1,300} `    # reStructuredText's
  | \( [^()\n]{1,99} :: [^()\n]{0,300} \) | ^ [^\n:]{1,99} ::[ ] .*        # inline fields
"""
_QUOTED_BLOCKS = r"""
    ^ [ \t]*+ (?: (?:[-*+]|\d+[.)]) [ ]++ )? [>$] .* (?: \n [ \t]*+ \S .* )*+
  | < (?P<tag> blockquote|q|cite ) \b (?s:.*?) (?: </(?P=tag)> | \Z )
  | \\begin\{ (?P<environment> \w*quot\w+|verse ) \} (?s:.*?) (?: \\end\{(?P=environment)\} | \Z )
  | \#\+begin_ (?:quote|verse) (?s:.*?) (?: \#\+end_ | \Z )
  | (?: \\ (?:enquote|blockquote|textquote|say|epigraph) | \#quote ) \b .* (?: \n [ \t]*+ \S .* )*+
  | ^ \.\.[ ] (?:epigraph|pull-quote|highlights):: .* (?: \n (?:[ \t].*)? $ )*+
"""
# Italics mark a word that is foreign, or talked about.
_ITALIC_WORD = r"""
    (?<![\w*]) (?P<mark>[*_/]) [^\W_]{1,45} [.,]? (?P=mark) (?![\w*])
  | \\ (?:emph|textit) \{ \w{1,45} \} | <(?:i|em)> \w{1,45} <
"""
# A heading gives its section an address, and a link to it may be anywhere, even on another site.
_HEADINGS = r"""
    ^ [ \t]*+ (?: (?:[-*+]|\d+[.)]) [ ]++ )? (?: \#{1,6} | ={1,6} ) [ \t] .*
  | ^ (?: [ \t]*+ \S .*+ \n ){1,3}? [ \t]*+ (?P<rule>[-=~^"'`\#*+.:_]) (?P=rule)*+ [ \t]*+ $
  | <h[1-6]\b (?s:.*?) (?: </h[1-6] | \Z )
"""
_BY_LANGUAGE = {
    "org": r"^ \*+ [ ] .*",
    "asciidoc": r"""
        ^ \.\w .* | ^ ____ (?s:.*?) (?: ^____ | \Z ) | ^ \[ (?:quote|verse) (?: .+\n )*+ .*
    """,
    # A block that is merely indented is a quotation; a directive's or a list item's is not.
    "rst": r"^ (?! \.\. | [-*+\#\d:] ) \S .* \n\s*\n (?P<kept> (?: [ \t] .* \n? | \n )++ )",
}


class Verbatim:
    """Nothing is searched for until a fix is in question."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._quotations: dict[str, Spans] = {}

    def covers(self, issue: Issue) -> bool:
        paragraph, finding = issue.paragraph, issue.finding
        if paragraph not in self._quotations:
            self._quotations[paragraph] = Spans(_find(_IN_QUOTES, paragraph))
        return (
            self._quotations[paragraph].overlap(finding.start, finding.end)
            or self._in_source.overlap(issue.start, issue.end)
            or self._may_be_linked_to(paragraph)
        )

    def _may_be_linked_to(self, paragraph: str) -> bool:
        words = _words(paragraph[:300])
        return len(words) < _FEWEST_WORDS or words in self._link_names

    @cached_property
    def _source(self) -> str:
        """With one kind of line end, and the same offsets."""
        return _LINE_END.sub(lambda end: "\n".rjust(len(end[0])), self._prose.source)

    @cached_property
    def _link_names(self) -> set[tuple[str, ...]]:
        return {_words(self._source[slice(*span)]) for span in _find(_NAMES_OF_LINKS, self._source)}

    @cached_property
    def _in_source(self) -> Spans:
        format = self._prose.format
        patterns = [_NAMES_OF_LINKS, _QUOTED_BLOCKS, _ITALIC_WORD]
        if not format.is_code:  # where "#" opens a comment
            patterns.append(_HEADINGS)
        patterns += (own for name, own in _BY_LANGUAGE.items() if format is format_for(None, name))
        return Spans(span for pattern in patterns for span in _find(pattern, self._source))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.MULTILINE | re.IGNORECASE)


def _find(pattern: str, text: str) -> Iterator[tuple[int, int]]:
    """The span of each match, or of its group `kept` if the pattern has one."""
    compiled = _compiled(pattern)
    return (match.span(compiled.groupindex.get("kept", 0)) for match in compiled.finditer(text))


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))
