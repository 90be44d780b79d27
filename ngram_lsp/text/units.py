"""The ways of cutting text into a model's tokens: as prose, as given, or letter by letter."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Literal, Protocol

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.errors import UserError
from ngram_lsp.markers import END_ID, RESERVED, START_ID, UNKNOWN
from ngram_lsp.text.chunks import APOSTROPHES
from ngram_lsp.text.numbering import Numbering
from ngram_lsp.text.tokens import Tokenizer, Tokens

Reading = Literal["prose", "pretokenized", "char"]

SPACE = "_"  # as a character model's token

_UNSPOKEN = re.compile(f"[{APOSTROPHES}\u00ad\u0300-\u036f]")
_LETTERS = re.compile(r"[^\W\d_]+")


class Splitter(Protocol):
    """Numbers tokens as it meets them, from the reserved markers on."""

    forms: list[str]  # as written
    keys: list[str]  # as counted

    def read(self, paragraphs: Sequence[str], /) -> Tokens: ...


def reading_of(unit: str, pretokenized: bool) -> Reading:
    if unit not in ("word", "char") or (unit == "char" and pretokenized):
        raise UserError("The unit is word or char, and pretokenized text is in words.")
    return "char" if unit == "char" else "pretokenized" if pretokenized else "prose"


def splitter_for(reading: Reading, abbreviations: Collection[str] = ()) -> Splitter:
    if reading == "prose":
        return Tokenizer(abbreviations)
    return Characters() if reading == "char" else Pretokenized()


class Pretokenized:
    """A sentence on each line, blank ones too. A marker in the text is an unknown word."""

    def __init__(self) -> None:
        self.forms, self.keys = list(RESERVED), list(RESERVED)
        self._numbering = Numbering(self._add)

    def read(self, blocks: Sequence[str], /) -> Tokens:
        """Each block is one or more whole lines; the bounds returned are those of lines."""
        text = "".join(block if block.endswith("\n") else block + "\n" for block in blocks)
        numbers, bounds = self._numbering.of_lines(text)
        return _wrapped(numbers + len(RESERVED), bounds)

    def _add(self, token: str) -> None:
        self.forms.append(token)
        self.keys.append(UNKNOWN if token in RESERVED else token)


class Characters:
    """Shannon's alphabet: lower-case letters without accents, and one space between words."""

    def __init__(self) -> None:
        self.forms = self.keys = list(RESERVED)
        self._numbering = Numbering(self.keys.append)

    def read(self, paragraphs: Sequence[str], /) -> Tokens:
        spelled = [spell(paragraph) for paragraph in paragraphs]
        numbers, bounds = self._numbering.of_paragraphs([" ".join(s) for s in spelled if s])
        return _wrapped(numbers + len(RESERVED), bounds)


def spell(text: str) -> str:
    plain = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", text).lower())
    return SPACE.join(_LETTERS.findall(plain))


def _wrapped(tokens: Ints, bounds: Ints) -> Tokens:
    bounds = bounds + 2 * np.arange(len(bounds))
    is_token = np.ones(bounds[-1], bool)
    is_token[bounds[:-1]] = is_token[bounds[1:] - 1] = False
    forms = np.full(bounds[-1], END_ID, np.int32)
    forms[bounds[:-1]] = START_ID
    forms[is_token] = tokens
    return Tokens(forms, bounds, forms[:0], forms[:0])
