"""The prose of a document, kept up to date as its source is edited."""

import re
import unicodedata
from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ngram_lsp.errors import UserError
from ngram_lsp.markers import GAP
from ngram_lsp.text import passages
from ngram_lsp.text.block import Block, Cursor, Piece, tidy
from ngram_lsp.text.directives import Silences
from ngram_lsp.text.fixes import possible_edits, shared_ends
from ngram_lsp.text.formats.reader import Format, Macros
from ngram_lsp.text.passages import Passage

MAX_CHARACTERS = 32_000_000  # about five million words

_LONGEST_TRIAL = 100_000  # characters that may be read again just to try out one fix
_PROBE = "q"  # no accent before it or after it makes another letter of it
_PLAIN_WORDS = re.compile(r"[^\W_]+(?:[ '’-][^\W_]+)*")
_LAST_WORD = re.compile(r"[\w'’]*\Z")
_OPAQUE = re.compile(rf"`|://|\bwww\.|\w@|^[(\[]?[.~]*/\w|{GAP}[\w'’]*\Z")
_NAME_ENDING = re.compile(r"(?:['’](?:s|d|ed|ing)|s)\Z")
_NEARBY = 300  # characters before the cursor in which a word or an address can start


class Splice(NamedTuple):
    """`removed` paragraphs, from number `first` on, gave way to those in `added`."""

    first: int
    removed: int
    added: list[str]


def paragraphs(source: str, format: Format, prose_macros: Macros | None = None) -> list[str]:
    """The prose alone, for a text of any length."""
    read = passages.read_all(source, format, prose_macros or {})
    return [paragraph for passage in read for paragraph in passage.paragraphs]


class Prose:
    """A source, its paragraphs, and the map between them. Offsets are in code points."""

    def __init__(self, source: str, format: Format, prose_macros: Macros | None = None) -> None:
        _check_size(len(source))
        self.source = source
        self.format = format
        self._macros = prose_macros or {}
        self.paragraphs: list[str] = []
        self._passages: list[Passage] = []
        # Each passage's offset and first paragraph, and lastly the totals.
        self._starts, self._firsts = array("q", [0]), array("q", [0])
        self._with_directives = 0
        self._names: Counter[str] = Counter()  # by the number of passages that use each
        self._silences: Silences | None = None
        self._last_cursor: dict[int, Cursor | None] = {}
        self._replace(0, 0, list(passages.read_all(source, format, self._macros)))

    def edit(self, start: int, end: int, text: str) -> Splice:
        """Replace `source[start:end]`, and say which paragraphs that changed."""
        _check_size(len(self.source) - (end - start) + len(text))
        low, high = self._window(start, end)
        fresh = list(self._reread(low, high, (start, end, text)))
        while high < len(self._passages) and self._passages[high].entry != fresh[-1].exit:
            fresh.append(passages.read(self._passages[high].text, fresh[-1].exit, *self._settings))
            high += 1
        self.source = "".join((self.source[:start], text, self.source[end:]))
        return self._replace(low, high, fresh)

    def source_range(self, paragraph: int, start: int, end: int) -> tuple[int, int]:
        """Where `paragraphs[paragraph][start:end]` stands in the source."""
        index, block = self._block(paragraph)
        offset = self._starts[index]
        first, last = block.source_range(start, end)
        return offset + first, offset + last

    def replacement(self, paragraph: int, start: int, end: int, new: str) -> Piece | None:
        """The source edit that puts `new` in place of that text, if one can spare the markup."""
        first, last = self.source_range(paragraph, start, end)
        old = self.paragraphs[paragraph][start:end]
        is_plain = self.source[first:last] == old and all(map(_PLAIN_WORDS.fullmatch, (old, new)))
        if is_plain and not self.format.is_code:  # where the words decide what is taken for code
            return self.format.protect(self.source, (first, last, new))
        index, block = self._block(paragraph)
        offset, limit = self._starts[index : index + 2]
        if limit - offset > _LONGEST_TRIAL:
            return None
        wanted = tidy(block.text[:start] + new + block.text[end:])
        source = self.source[offset:limit]
        for first, last, text in possible_edits(block, source, start, end, new, self.format.escape):
            edit = self.format.protect(self.source, (offset + first, offset + last, text))
            if edit and self._would_give(edit, paragraph, wanted):
                return edit
        return None

    def cursor(self, offset: int) -> Cursor | None:
        """What comes before a letter typed at `offset`, or None if it would not be prose."""
        if offset not in self._last_cursor:  # the menu and the ghost text each ask
            self._last_cursor = {offset: self._after_letter(offset) or self._probe(offset)}
        return self._last_cursor[offset]

    def paragraph_near(self, offset: int) -> int:
        """How many paragraphs come before the passage that holds a source offset."""
        return self._firsts[bisect_right(self._starts, offset) - 1]

    def is_name(self, word: str) -> bool:
        """Whether the document's code or its language has this name, with or without an ending."""
        word = word.lower()
        stems = (word, word + "s", _NAME_ENDING.sub("", word))
        return any(self._names[stem] > 0 or self.format.is_jargon(stem) for stem in stems)

    def is_silenced(self, offset: int, code: str) -> bool:
        """Whether a comment directive turns this kind of finding off at a source offset."""
        if not self._with_directives:
            return False
        if self._silences is None:
            directives = [
                directive._replace(start=base + directive.start, end=base + directive.end)
                for base, passage in zip(self._starts, self._passages, strict=False)
                for directive in passage.directives
            ]
            self._silences = Silences(self.source, directives)
        return self._silences.covers(offset, code)

    @property
    def _settings(self) -> tuple[Format, Macros]:
        return self.format, self._macros

    def _replace(self, low: int, high: int, fresh: list[Passage]) -> Splice:
        first, last = self._firsts[low], self._firsts[high]
        added = [paragraph for passage in fresh for paragraph in passage.paragraphs]
        head, tail = shared_ends(self.paragraphs[first:last], added)
        self.paragraphs[first:last] = added
        self._with_directives += sum(bool(new.directives) for new in fresh)
        self._with_directives -= sum(bool(old.directives) for old in self._passages[low:high])
        self._names.update(name for new in fresh for name in new.names)
        for old in self._passages[low:high]:
            if old.names:
                self._names.subtract(old.names)
        self._passages[low:high] = fresh
        _respace(self._starts, low, high, [len(new.text) for new in fresh])
        _respace(self._firsts, low, high, [len(new.paragraphs) for new in fresh])
        self._silences, self._last_cursor = None, {}
        return Splice(first + head, last - first - head - tail, added[head : len(added) - tail])

    def _after_letter(self, offset: int) -> Cursor | None:
        """Right after a letter of prose, as at most keys, there is no need to try one out."""
        if not (letter := self.source[offset - 1 : offset]).isalpha():
            return None
        index = bisect_right(self._starts, offset - 1) - 1
        for number, block in enumerate(self._blocks(self._passages[index]), self._firsts[index]):
            typed = block.before(offset - 1 - self._starts[index])
            if typed is not None and typed.endswith(letter):
                return self._cursor(offset, number, typed, has_text=True)
        return None

    def _probe(self, offset: int) -> Cursor | None:
        """Read the text as if a letter had been typed, and see what becomes of that."""
        low, high = self._window(offset, offset)
        position, paragraph = self._starts[low], self._firsts[low]
        for passage in self._reread(low, high, (offset, offset, _PROBE)):
            if offset < position + len(passage.text):
                for number, block in enumerate(self._blocks(passage), paragraph):
                    typed = block.before(offset - position)
                    if typed is not None and typed.endswith(_PROBE):
                        return self._cursor(offset, number, typed[:-1], block.text != _PROBE)
                break
            position += len(passage.text)
            paragraph += len(passage.paragraphs)
        return None

    def _cursor(self, offset: int, paragraph: int, before: str, has_text: bool) -> Cursor | None:
        nearby = before[-_NEARBY:].rpartition(" ")[2]
        if _OPAQUE.search(nearby):
            return None
        # A word with markup in it or right after it cannot be finished by replacing it.
        word = _LAST_WORD.search(nearby)
        source = unicodedata.normalize("NFC", self.source[max(offset - 2 * _NEARBY, 0) : offset])
        if word and not source.endswith(word[0]):
            return None
        paragraph = min(paragraph, len(self.paragraphs))
        return Cursor(paragraph, before, has_text and paragraph < len(self.paragraphs))

    def _window(self, start: int, end: int) -> tuple[int, int]:
        """The passages that an edit touches, and one more each way, whose far ends cannot move."""
        count = len(self._passages)
        low = bisect_right(self._starts, start, hi=count) - 1
        high = bisect_right(self._starts, end, lo=low, hi=count)
        return max(low - 1, 0), min(high + 1, count)

    def _reread(self, low: int, high: int, edit: Piece) -> Iterator[Passage]:
        """What those passages would become after an edit."""
        start, end, new = edit
        window = (
            self.source[self._starts[low] : start] + new + self.source[end : self._starts[high]]
        )
        known = {
            (old.text, old.entry): old for old in (self._passages[low], self._passages[high - 1])
        }
        carry = self._passages[low].entry
        for text in passages.cut(window, self.format, at_start=low == 0):
            passage = known.get((text, carry)) or passages.read(text, carry, *self._settings, True)
            carry = passage.exit
            yield passage

    def _would_give(self, edit: Piece, paragraph: int, wanted: str) -> bool:
        low, high = self._window(edit[0], edit[1])
        if self._starts[high] - self._starts[low] > 3 * _LONGEST_TRIAL:
            return False
        first, last = self._firsts[low], self._firsts[high]
        expected = [
            *self.paragraphs[first:paragraph],
            wanted,
            *self.paragraphs[paragraph + 1 : last],
        ]
        fresh = list(self._reread(low, high, edit))
        found = [text for passage in fresh for text in passage.paragraphs]
        return found == expected and fresh[-1].exit == self._passages[high - 1].exit

    def _block(self, paragraph: int) -> tuple[int, Block]:
        index = bisect_right(self._firsts, paragraph) - 1
        return index, self._blocks(self._passages[index])[paragraph - self._firsts[index]]

    def _blocks(self, passage: Passage) -> list[Block]:
        if passage.blocks is None:
            passage.blocks = passages.read(
                passage.text, passage.entry, *self._settings, True
            ).blocks
        return passage.blocks or []


def _check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UserError(
            f"the document has {characters:,} characters and the limit is {MAX_CHARACTERS:,}: "
            "split it into smaller files"
        )


def _respace(totals: "array[int]", low: int, high: int, sizes: list[int]) -> None:
    """Mend running totals after the items from `low` to `high` gave way to ones of these sizes."""
    fresh = array("q", accumulate(sizes, initial=totals[low]))
    np.frombuffer(totals, np.int64)[high + 1 :] += fresh[-1] - totals[high]
    totals[low : high + 1] = fresh
