"""A finding as the writer meets it: placed in the source, with edits that mend it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ngram_lsp.config.ignored import IgnoredPhrase, phrase_at
from ngram_lsp.preferences import Code
from ngram_lsp.text.tokens import fold

if TYPE_CHECKING:
    from ngram_lsp.checking import Finding


class Fix(NamedTuple):
    start: int
    end: int
    new_text: str
    label: str  # a title for a menu
    suggestion: str  # what the prose then reads; `new_text` is that in the document's markup


@dataclass
class Issue:
    """Offsets are code points into the source. `confidence` is that of the first suggestion."""

    start: int
    end: int
    code: Code
    text: str
    message: str
    confidence: float
    suggestions: tuple[str, ...]
    finding: "Finding" = field(repr=False, compare=False)
    paragraph: str = field(repr=False, compare=False)
    _clitics: tuple[str, ...] = field(repr=False, compare=False)
    _find_fixes: Callable[["Finding"], tuple[Fix, ...]] = field(repr=False, compare=False)

    @cached_property
    def fixes(self) -> tuple[Fix, ...]:
        """Best first. Worked out when first asked for; none if the text has changed by then."""
        return self._find_fixes(self.finding)

    @property
    def word(self) -> str | None:
        """What a word list must hold to accept a misspelling: no markup, and no possessive."""
        word = self.paragraph[self.finding.start : self.finding.end]
        if self.code != "misspelling" or " " in word:
            return None
        ending = max(filter(fold(word).endswith, self._clitics), key=len, default="")
        return word[: len(word) - len(ending)] or word

    @property
    def phrase(self) -> IgnoredPhrase:
        return phrase_at(self.paragraph, self.finding.start, self.finding.end, self.code)
