"""Facts about a language that its text alone does not give."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ngram_lsp.preferences import Dialect


@dataclass(frozen=True)
class Language:
    """All words are folded. The default knows nothing, and leaves everything to the text."""

    dictionary: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # the dictionary's words that need a capital
    typos: Mapping[str, str] = field(default_factory=dict)  # as typed: as intended
    pronunciations: Mapping[str, frozenset[str]] = field(default_factory=dict)
    respellings: Mapping[Dialect, Mapping[str, str]] = field(default_factory=dict)
    variants: frozenset[frozenset[str]] = frozenset()  # pairs of spellings of one word
    offensive: frozenset[str] = frozenset()
    abbreviations: frozenset[str] = frozenset()
    clitics: tuple[str, ...] = ()
