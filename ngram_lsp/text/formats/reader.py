"""What every format is built from.

A document is cut into passages at its format's `boundary`, and a reader is given one passage and
what the passage before left open. It can see nothing else, so after an edit only the touched
passages need reading again, and those after them until one starts as it did before.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, ClassVar

from ngram_lsp.markers import GAP
from ngram_lsp.text import long_paragraphs
from ngram_lsp.text.block import Alignment, Block, Piece, tidy
from ngram_lsp.text.directives import Directive, find_directives
from ngram_lsp.text.formats.patterns import Match, Pattern, regex

Macros = Mapping[str, Sequence[int]]
Action = Callable[[Any, Match], int]  # given a reader and a match, says where to read on
Carry = tuple[Pattern | None, Any]  # a reader's `closer` and `state`

NOTHING_OPEN: Carry = (None, None)
BLANK_LINE = r"\n[^\S\n]*+\n(?=[^\S\n]*+\S)"

_EMPTY_LINES = regex(r"(?:[^\S\n]*+\n)*+")
_NOT_PROSE = GAP + " "
_tidy_part = lru_cache(maxsize=256)(tidy)  # an edit changes one part of a long paragraph


class Rules:
    """Patterns, tried in order at each place, with what to do about each.

    A search is fastest when every pattern starts with a literal character. A pattern that can
    fail must not run past another place where it could start, or reading takes quadratic time.
    """

    def __init__(self, *rules: tuple[str, Action]) -> None:
        self.rules = rules
        self.actions: dict[str | None, Action] = {
            f"_{index}": action for index, (_, action) in enumerate(rules)
        }

    @cached_property
    def pattern(self) -> Pattern:
        return regex("|".join(f"{rule[0]}(?P<_{index}>)" for index, rule in enumerate(self.rules)))


class Reader:
    """Collects the prose of one passage, whose lines all end in "\\n". A format is a subclass."""

    # A passage ends where a match ends. A match may depend only on the lines beside its end.
    boundary: ClassVar[Pattern] = regex(BLANK_LINE)
    escapes: ClassVar[Mapping[str, str]] = {}
    is_code: ClassVar[bool] = False  # whether the prose is that of comments

    def __init__(self, source: str, carry: Carry, macros: Macros) -> None:
        self.source = source
        self.macros = macros
        # What ends the code or comment that is still open, and whatever else the format has to
        # remember: an immutable value, None at the start of a document.
        self.closer, self.state = carry
        self.blocks: list[Block] = []
        self.directives: list[Directive] = []
        self.names: set[str] = set()  # that code uses, in lower case
        self.pieces: list[Piece] = []
        self._mid_sentence = False
        self.read(self.skip_past(self.closer, 0) if self.closer else 0)
        self.end_paragraph()

    def read(self, position: int) -> None:
        raise NotImplementedError

    @classmethod
    def is_bare(cls, passage: str) -> bool:
        """Whether a glance shows one paragraph and no markup, whatever came before it."""
        return False

    @classmethod
    def is_jargon(cls, word: str) -> bool:
        """Whether this word, in lower case, belongs to the language whether it is used or not."""
        return False

    @classmethod
    def escape(cls, text: str) -> str:
        """Source that reads as `text`."""
        return "".join([cls.escapes.get(character, character) for character in text])

    @classmethod
    def protect(cls, source: str, edit: Piece) -> Piece | None:
        """Widen or refuse an edit to prose that other markup in the document depends on."""
        return edit

    def text(self, start: int, end: int) -> int:
        if start < end:
            self.pieces.append((start, end, self.source[start:end]))
        return end

    def put(self, start: int, end: int, text: str) -> int:
        self.pieces.append((start, end, text))
        return end

    def gap(self, start: int, end: int) -> int:
        return self.put(start, end, GAP)

    def comment(self, start: int, end: int) -> int:
        self.directives += find_directives(self.source, start, end)
        return end

    def end_paragraph(self) -> None:
        if pieces := self.pieces:
            is_long = pieces[-1][1] - pieces[0][0] > long_paragraphs.LONGEST_PARAGRAPH
            for part in long_paragraphs.parts(pieces) if is_long else [pieces]:
                text = (_tidy_part if is_long else tidy)("".join([piece[2] for piece in part]))
                if text.strip(_NOT_PROSE):
                    self.blocks.append(Block(text, part))
            self.pieces = []

    def interrupt(self, position: int) -> int:
        """Start a note. A sentence that it interrupts gets a gap on either side of the break."""
        self._mid_sentence = bool(self.pieces) and not self.pieces[-1][2].endswith((".", "!", "?"))
        if self._mid_sentence:
            self.put(position, position, " " + GAP)
        self.end_paragraph()
        return position

    def resume(self, position: int) -> int:
        """Go back to a sentence that was interrupted."""
        self.end_paragraph()
        if self._mid_sentence:
            self.put(position, position, GAP + " ")
        return position

    def embed(self, format: "Format", pieces: list[Piece], carry: Carry) -> Carry:
        """Read the text of these pieces in another format, and say what it leaves open."""
        text = Alignment(pieces)
        inner = format(text.text, carry, self.macros)
        self.adopt(inner.blocks, inner.directives, text)
        return inner.closer, inner.state

    def adopt(
        self, blocks: list[Block], directives: list[Directive], text: Alignment, offset: int = 0
    ) -> None:
        """Take over what was found in an embedded text, from `offset` on."""
        for block in blocks:
            shifted = ((offset + start, offset + end, part) for start, end, part in block.pieces)
            self.blocks.append(Block(block.text, [*chain.from_iterable(map(text.trace, shifted))]))
        for directive in directives:
            start, end = text.origin(offset + directive.start, offset + directive.end)
            self.directives.append(directive._replace(start=start, end=end))

    def skip_past(self, closer: Pattern, position: int) -> int:
        """Leave out everything through the next `closer`, in whichever passage that is."""
        found = closer.search(self.source, position)
        self.closer = None if found else closer
        return found.end() if found else len(self.source)

    def line_end(self, position: int) -> int:
        end = self.source.find("\n", position)
        return len(self.source) if end < 0 else end

    def find(self, pattern: Pattern, position: int) -> int:
        """Where the next match starts, or else the end of the passage."""
        found = pattern.search(self.source, position)
        return found.start() if found else len(self.source)

    def after(self, pattern: Pattern, position: int) -> int:
        """The end of a match right here, if there is one."""
        found = pattern.match(self.source, position)
        return found.end() if found else position

    def lines(self, rules: Rules, position: int) -> None:
        """Read block after block, each by the first rule that matches where its line starts."""
        source = self.source
        while (position := self.after(_EMPTY_LINES, position)) < len(source):
            match = rules.pattern.match(source, position)
            reached = rules.actions[match.lastgroup](self, match) if match else position
            position = max(reached, position + 1)

    def inline(self, rules: Rules, position: int, end: int) -> int:
        """Read a range as prose, but for what the rules match. Code may run on beyond `end`."""
        source, search, actions = self.source, rules.pattern.search, rules.actions
        while position < end and (match := search(source, position, end)):
            if (start := match.start()) > position:
                self.pieces.append((position, start, source[position:start]))
            position = actions[match.lastgroup](self, match)
        return max(position, self.text(position, end))

    def paragraph(self, rules: Rules, start: int, end: int) -> int:
        end = self.inline(rules, start, end)
        self.end_paragraph()
        return end


Format = type[Reader]


def skip(reader: Reader, match: Match) -> int:
    """Markup that the words on either side do not notice."""
    return match.end()


def keep(reader: Reader, match: Match) -> int:
    return reader.text(*match.span())


def gap(reader: Reader, match: Match) -> int:
    return reader.gap(*match.span())


def comment(reader: Reader, match: Match) -> int:
    return reader.comment(*match.span())


def split(reader: Reader, match: Match) -> int:
    """Markup that ends a paragraph."""
    reader.end_paragraph()
    return match.end()


def escaped(reader: Reader, match: Match) -> int:
    """Markup that stands for its own last character."""
    return reader.put(*match.span(), match[0][-1])


def footnote_mark(reader: Reader, match: Match) -> int:
    """Against a word it is not part of the sentence. Standing apart it may be, as in "see [1]"."""
    start, end = match.span()
    return reader.gap(start, end) if reader.source[start - 1 : start].isspace() else end


def becomes(text: str) -> Action:
    return lambda reader, match: reader.put(*match.span(), text)


def comment_until(closer: str) -> Action:
    pattern = regex(closer)
    return lambda reader, match: reader.comment(
        match.start(), reader.skip_past(pattern, match.end())
    )


def gap_until(closer: str) -> Action:
    pattern = regex(closer)
    return lambda reader, match: reader.gap(match.start(), reader.skip_past(pattern, match.end()))


def inside(group: str, rules: Callable[[], Rules]) -> Action:
    """Markup around a group of prose. The group must not be able to hold the same markup."""
    return lambda reader, match: max(reader.inline(rules(), *match.span(group)), match.end())


def note(group: str, rules: Callable[[], Rules]) -> Action:
    """As `inside`, for prose that is no part of the sentence around it."""

    def read(reader: Reader, match: Match) -> int:
        reader.interrupt(match.start())
        reached = reader.inline(rules(), *match.span(group))
        reader.resume(reached)
        return max(reached, match.end())

    return read
