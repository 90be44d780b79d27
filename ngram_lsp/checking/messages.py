"""Putting a verdict into words: its suggestions in the right capitals, and its reason."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.checking.decoding import Verdict
from ngram_lsp.checking.evidence import GAIN, TYPED_SPELLING
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.repairs import Kind
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import LISTED, NAME, Shape, shape_of
from ngram_lsp.model.spelling.speller import NO_WORD
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.tokens import fold

_SUGGESTIONS = 5
_NEARLY_ALWAYS = 240  # of 255
_LEAST_RATIO = math.log10(1.5)


def in_figures(log10: float) -> str:
    """A ratio to one significant figure."""
    if log10 >= 6:
        return "over a million"
    ratio = max(10**log10, 1)
    return f"about {round(ratio, -int(math.log10(ratio))):,.0f}"


class _Words(NamedTuple):
    message: str
    suggestions: tuple[str, ...]
    first_offer: int | None  # the first suggestion's place among the verdict's rows


class Wording:
    def __init__(self, draft: Draft, preferences: Preferences) -> None:
        self._draft, self._lexicon = draft, draft.models.lexicon
        self._respellings = self._lexicon.respellings(preferences.dialect)
        self._blocked = frozenset(map(fold, preferences.blocked))
        self._apostrophe = "'"
        self._said: dict[Hashable, _Words] = {}

    def findings(
        self, verdicts: Sequence[Verdict], suspects: Array, passages: list[str], bounds: Ints
    ) -> Iterator[Finding]:
        """Most verdicts outlive an edit, and their words are not chosen again."""
        draft, self._apostrophe = self._draft, self._draft.apostrophe
        said: dict[Hashable, _Words] = {}
        places = np.array([(v.position, v.span[0], v.span[-1]) for v in verdicts], int).reshape(
            -1, 3
        )
        positions, firsts, lasts = places.T
        passage = bounds.searchsorted(positions, "right") - 1
        group = suspects["position"].searchsorted(positions)
        # The writer's own words come and go with the rest of the draft.
        is_lasting = ~np.isin(positions, suspects["position"][suspects["kind"] == Kind.OWN_WORD])
        columns = passage, positions - bounds[passage], group, is_lasting
        paragraph = draft.bounds.searchsorted(positions, "right") - 1
        spans = np.column_stack([paragraph, draft.starts[firsts], draft.ends[lasts]]).tolist()
        for verdict, (number, start, end), (index, offset, first_row, lasting) in zip(
            verdicts, spans, np.column_stack(columns).tolist(), strict=True
        ):
            ranking = tuple(row - first_row for row in verdict.rows)
            key = passages[index], offset, verdict.code, ranking, self._apostrophe
            words = (lasting and self._said.get(key)) or self._choose(verdict, suspects)
            if lasting:
                said[key] = self._said[key] = words
            chance = 0 if words.first_offer is None else verdict.chances[words.first_offer]
            best = suspects[verdict.rows[words.first_offer or 0]]
            edit, is_listed = Kind(best["kind"]).name.lower(), bool(best["is_well_known_typo"])
            yield Finding(
                number, start, end, verdict.code, *words[:2], round(chance, 3), edit, is_listed
            )
        self._said = said

    def _choose(self, verdict: Verdict, suspects: Array) -> _Words:
        offers: dict[str, int] = {}
        for rank, row in enumerate(verdict.rows):
            if len(offers) < _SUGGESTIONS and (text := self._repaired(verdict, suspects[row])):
                offers.setdefault(text, rank)
        draft, span = self._draft, verdict.span
        paragraph = draft.paragraphs[draft.paragraph_of(span[0])]
        typed = paragraph[draft.starts[span[0]] : draft.ends[span[-1]]]
        text, place = next(iter(offers.items()), (None, None))
        reasons = [self._reason(verdict, suspects[verdict.rows[place or 0]], typed, text)]
        if verdict.code == "misspelling":
            word = draft.written(max(span, key=self._is_unlisted))
            reasons.insert(0, f'"{word}" is not a known word.')
        return _Words(" ".join(filter(None, reasons)), tuple(offers), place)

    def _reason(self, verdict: Verdict, suspect: Array, typed: str, repaired: str | None) -> str:
        evidence = suspect["evidence"]
        gain = float(evidence[GAIN])
        if repaired is None:
            if verdict.code == "misspelling":
                return ""
            ratio = in_figures(max(gain + float(evidence[GAIN + 1]), math.log10(2)))
            return f'"{typed}" is {ratio} times less likely here than its words predict.'
        if suspect["kind"] == Kind.OWN_WORD:
            return f'Elsewhere you write "{repaired}".'
        if self._draft.ids[verdict.position] >= self._draft.models.base_size:
            # The n-grams score all unknown words as one; this spelling is a share of them.
            gain -= float(evidence[TYPED_SPELLING])
        if gain < _LEAST_RATIO:
            return f'"{typed}" is an easy slip for "{repaired}", which suits the words around it.'
        return f'"{repaired}" is {in_figures(gain)} times likelier here than "{typed}".'

    def _is_unlisted(self, token: int) -> bool:
        flags = self._lexicon.flags[self._draft.models.to_base(self._draft.ids[token])]
        return bool(flags & (LISTED | NAME) != LISTED)

    def _repaired(self, verdict: Verdict, suspect: Array) -> str | None:
        """The text of the verdict's span after one repair, if there is any to offer."""
        draft, at, written = self._draft, verdict.position, self._draft.written
        first, second = int(suspect["first"]), int(suspect["second"])
        if any(word != NO_WORD and draft.word(word) in self._blocked for word in (first, second)):
            return None
        match suspect["kind"]:
            case Kind.UNKNOWN_WORD | Kind.ODD_WORD:
                return None
            case Kind.SWAP:
                return f"{written(at + 1)} {written(at)}"
            case Kind.DELETE:
                return written(sum(verdict.span) - at)
            case Kind.INSERT:
                return f"{written(at - 1)} {self._usual(first)} {written(at)}"
            case Kind.SPLIT if shape_of(typed := written(at)) == Shape.MIXED:
                cut = len(draft.word(first))
                return f"{typed[:cut]} {typed[cut:]}"
        if second == NO_WORD:
            return self.cased(first, at)
        rest = self.cased(second, at) if draft.shapes[at] == Shape.UPPER else self._usual(second)
        return f"{self.cased(first, at)} {rest}"

    def cased(self, word: int, token: int) -> str:
        """In the capitals of the token that it replaces, unless it has capitals of its own."""
        form, shape = self._usual(word), self._draft.shapes[token]
        if shape == Shape.UPPER:
            return form.upper()
        if shape == Shape.LOWER or form != form.lower():
            return form
        return form[:1].upper() + form[1:]

    def _usual(self, word: int) -> str:
        draft, lexicon, (wrong, right) = self._draft, self._lexicon, self._respellings
        if len(wrong) and wrong.take(place := wrong.searchsorted(word), mode="clip") == word:
            word = int(right[place])
        form = draft.word(word)
        if word < draft.models.base_size:
            if lexicon.flags[word] & NAME or lexicon.capital_share[word] >= _NEARLY_ALWAYS:
                form = lexicon.capitalised(word)
        elif draft.counts[word]:
            form = min(map(draft.written, np.flatnonzero(draft.ids == word)[:9]), key=shape_of)
        else:
            extras = ((extra, int(extra.own_ids[word])) for extra in draft.models.extras)
            form = next(e.lexicon.usual_form(own) for e, own in extras if e.shared_ids[own] == word)
        return form.replace("'", self._apostrophe)
