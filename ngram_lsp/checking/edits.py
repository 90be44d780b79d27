"""Edits, and the record that says all about one kind of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.checking.passages import Passages
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.spelling.candidate_table import NO_WORD, CandidateTable
from ngram_lsp.preferences import Code

if TYPE_CHECKING:
    from ngram_lsp.checking.injector import CleanText, Mistake
    from ngram_lsp.checking.site import Site


class Edits(NamedTuple):
    """Columns. Each edit puts no, one or two words in place of typed ones, from `position` on."""

    position: Ints
    first: Ints
    second: Ints
    channel: Floats  # log10 P(what was typed | the edited text), up to a constant of its kind
    traits: Ints
    observed: Floats  # to add to `channel`, by how often writers really make this mistake
    kind: Ints  # its place in `KINDS`
    removes: Ints  # how many typed words it replaces

    @classmethod
    def at(
        cls,
        position: Ints,
        first: Ints | int = NO_WORD,
        second: Ints | int = NO_WORD,
        channel: Floats | float = 0.0,
        traits: Ints | int = 0,
    ) -> "Edits":
        """Their kind is filled in later."""

        def column(values: Array | float, dtype: type) -> Array:
            return np.full(len(position), values, dtype)

        return cls(
            position,
            column(first, np.int32),
            column(second, np.int32),
            column(channel, np.float32),
            column(traits, np.uint8),
            observed=column(0, np.float32),
            kind=column(0, np.int8),
            removes=column(1, np.int8),
        )

    @classmethod
    def from_table(cls, table: CandidateTable, entries: Ints, positions: Ints) -> "Edits":
        owners, rows = table.rows(entries)
        words = table.first[rows], table.second[rows]
        return cls.at(positions[owners], *words, table.log10(rows), table.traits[rows])

    @classmethod
    def joined(cls, parts: Iterable["Edits"]) -> "Edits":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def select(self, which: Ints | Bools) -> "Edits":
        return Edits._make(column[which] for column in self)

    @property
    def adds(self) -> Ints:
        """How many words each puts in."""
        adds: Ints = (self.first != NO_WORD).astype(np.intp) + (self.second != NO_WORD)
        return adds

    def replace_any(self, tokens: Bools) -> Bools:
        """Whether each takes away one of the marked tokens."""
        first = (self.removes > 0) & tokens[self.position]
        either: Bools = first | (self.removes > 1) & tokens[self.position + 1]
        return either


@dataclass(frozen=True, eq=False)
class EditKind:
    name: str
    code: Code  # "confused-word" becomes "misspelling" where the typed word is unlisted
    propose: Callable[[Passages], Iterable[Edits]]
    # Mistakes that it mends, at the rates at which writers make them, to fit the classifier on.
    plant: Callable[["CleanText"], Iterable["Mistake"]]
    reason: str  # with {fix}, and {typed}, which comes in quotation marks
    rewrite: Callable[["Site"], str | None] = lambda site: site.new_words()
    removes: int = 1
    # The log10 odds from bigrams and the channel that make an edit worth a closer look.
    least_odds: float = -np.inf
    # False for what code comments do by custom: they drop articles, subjects and capitals.
    suits_terse_text: bool = True
    # True if it may be needed as well as another edit of the same word, and so is no rival.
    is_independent: bool = False
    # Which of some positions the rest of the document allows it at, if it has a say.
    allowed_at: Callable[[Draft, Ints], Bools] | None = None
