"""Facts about a language that its text alone does not give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ngram_lsp.preferences import Dialect

Rates = Mapping[tuple[str, str], float]  # by the word typed and the word meant


class Constraint(NamedTuple):
    """Each slot is tags, as in "base !noun": a word matches with any plain one and no "!" one."""

    wrong: str
    right: str  # the tags of a word that mends it; "nothing" if dropping the wrong word does
    before: Sequence[str] = ()  # a slot that ends in "?" is optional
    after: Sequence[str] = ()


class ExtraWord(NamedTuple):
    rate: float
    before: str  # a slot


class Mishearing(NamedTuple):
    before: tuple[str, ...]
    typed: str
    after: tuple[str, ...]
    meant: tuple[str, ...]  # one word or two


@dataclass(frozen=True)
class GrammarFacts:
    tags: Mapping[str, frozenset[str]]  # the words that have each
    number_tags: Mapping[str, Sequence[str]]  # how the numbers that have each begin
    constraints: Sequence[Constraint]
    inflections: Rates
    function_words: Rates
    missing_words: Mapping[str, float]
    extra_words: Mapping[str, ExtraWord]
    near_synonyms: frozenset[tuple[str, str]]
    lemmas: Mapping[str, str]  # of the near-synonyms
    modifiers: str  # a slot: what may stand between a near-synonym and its noun
    nouns: str  # a slot
    set_phrases: Sequence[Mishearing]
    negations: frozenset[str]
    families: Sequence[Sequence[Sequence[str]]]  # each member of each, in all its forms
    units: frozenset[str]


@dataclass(frozen=True)
class Language:
    """All words are folded. The default knows nothing, and leaves everything to the text."""

    dictionary: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # the dictionary's words that need a capital
    typos: Mapping[str, str] = field(default_factory=dict)  # as typed: as intended
    # log10 uses in a thousand million words of any text, misspellings included.
    zipf_frequencies: Mapping[str, float] = field(default_factory=dict)
    pronunciations: Mapping[str, frozenset[str]] = field(default_factory=dict)
    spellings_by_ear: Mapping[str, str] = field(default_factory=dict)  # of each word
    respellings: Mapping[Dialect, Mapping[str, str]] = field(default_factory=dict)
    variants: frozenset[frozenset[str]] = frozenset()  # pairs of spellings of one word
    offensive: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()
    clitics: tuple[str, ...] = ()
    grammar: GrammarFacts | None = None
