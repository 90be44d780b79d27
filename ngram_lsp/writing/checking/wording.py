"""Putting a verdict into words: its span, its suggestions in the right capitals, and its reason."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.text.tokens import is_word
from ngram_lsp.writing.checking.evidence import GAIN, TYPED_SPELLING
from ngram_lsp.writing.checking.finding import Finding
from ngram_lsp.writing.checking.repairs import REMOVED, Kind
from ngram_lsp.writing.checking.verdicts import Verdict
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.lexicon import NAME, Shape, shape_of
from ngram_lsp.writing.preferences import Dialect, Preferences
from ngram_lsp.writing.spelling.speller import NO_WORD

_SUGGESTIONS = 5
_FAINTEST_SHARE = 1e-3  # of the best repair's odds
_NEARLY_ALWAYS = 240  # of 255
_NO_REPAIR = (Kind.UNKNOWN_WORD, Kind.ODD_WORD)
_DIALECT_NAMES: dict[Dialect, str] = {"us": "US", "uk": "UK", "oxford": "Oxford"}


def in_figures(log10: float) -> str:
    """A ratio to one significant figure."""
    if log10 >= 6:
        return "over a million"
    ratio = max(10**log10, 2)
    return f"about {round(ratio, -int(math.log10(ratio))):,.0f}"


class Wording:
    """For one version of a draft."""

    def __init__(self, draft: Draft, preferences: Preferences, blocked: frozenset[str]) -> None:
        self._draft, self._lexicon = draft, draft.models.lexicon
        self._dialect, self._blocked = preferences.dialect, blocked

    def finding(self, verdict: Verdict, suspects: Array, odds: Floats) -> Finding:
        draft, position = self._draft, verdict.position
        rows = suspects[verdict.rows]
        best, odds = suspects[verdict.best], odds[verdict.rows]
        first, last = self._span(position, best["kind"])
        paragraph = draft.paragraph_of(position)
        start, end = int(draft.starts[first]), int(draft.ends[last])

        offers: dict[str, tuple[float, float]] = {}
        faintest = odds[verdict.best - verdict.rows.start] * _FAINTEST_SHARE
        for i in np.argsort(-odds, kind="stable").tolist():
            kind, new_first, new_second = rows[i].item()[1:4]
            is_rival = kind not in _NO_REPAIR and (kind < Kind.SWAP) == (best["kind"] < Kind.SWAP)
            is_rival &= odds[i] > faintest and self._span(position, kind) == (first, last)
            if is_rival and (text := self._repaired(position, kind, new_first, new_second)):
                offers.setdefault(text, (odds[i], self._gain(position, rows[i])))
        suggestions = tuple(offers)[:_SUGGESTIONS]
        typed = draft.paragraphs[paragraph][start:end]
        if suggestions:
            first_odds, gain = offers[suggestions[0]]
            # Odds that the n-grams alone do not give come from the rest of the evidence.
            ratio = in_figures(gain if gain > math.log10(2) else math.log10(first_odds))
            message = f'"{suggestions[0]}" is {ratio} times likelier here than "{typed}".'
        elif verdict.code == "misspelling":
            first_odds, message = 0.0, "No known word is close to it."
        else:
            ratio = in_figures(best["evidence"][GAIN] + best["evidence"][GAIN + 1])
            first_odds = 0.0
            message = f'"{typed}" is {ratio} times rarer in this context than in general.'
        if verdict.code == "misspelling":
            message = f'"{self._unlisted(first, last)}" is not a known word. {message}'
        confidence = round(float(first_odds / verdict.rival_odds), 3)
        return Finding(paragraph, start, end, verdict.code, message, suggestions, confidence)

    def dialect_finding(self, token: int) -> Finding:
        draft = self._draft
        typed, right = draft.written(token), self._cased(int(draft.ids[token]), token)
        message = f'The {_DIALECT_NAMES[self._dialect]} spelling of "{typed}" is "{right}".'
        span = draft.paragraph_of(token), int(draft.starts[token]), int(draft.ends[token])
        return Finding(*span, "misspelling", message, (right,), 1.0)

    def _span(self, position: int, kind: int) -> tuple[int, int]:
        """The first and last token. A word to add or drop is shown with a neighbour."""
        if kind == Kind.INSERT:
            return position - 1, position
        if kind == Kind.DELETE:
            ids, word = self._draft.ids, self._draft.word
            with_next = is_word(word(ids[position + 1])) and ids[position] != ids[position - 1]
            return (position, position + 1) if with_next else (position - 1, position)
        return position, position + int(REMOVED[kind]) - 1

    def _repaired(self, position: int, kind: int, first: int, second: int) -> str | None:
        draft, written = self._draft, self._draft.written
        if any(word != NO_WORD and draft.word(word) in self._blocked for word in (first, second)):
            return None
        match kind:
            case Kind.SWAP:
                return f"{written(position + 1)} {written(position)}"
            case Kind.DELETE:
                return written(sum(self._span(position, kind)) - position)
            case Kind.INSERT:
                return f"{written(position - 1)} {self._usual(first)} {written(position)}"
        return " ".join(self._new_words(position, kind, first, second))

    def _new_words(self, position: int, kind: int, first: int, second: int) -> Iterator[str]:
        typed = self._draft.written(position)
        if kind == Kind.SPLIT and shape_of(typed) == Shape.MIXED:
            cut = len(self._draft.word(first))
            yield from (typed[:cut], typed[cut:])
            return
        yield self._cased(first, position)
        if second != NO_WORD:
            is_shouted = len(typed) > 1 and shape_of(typed) == Shape.UPPER
            yield self._usual(second).upper() if is_shouted else self._usual(second)

    def _cased(self, word: int, token: int) -> str:
        """In the capitals of the token that it replaces, unless it has capitals of its own."""
        form, shape = self._usual(word), self._draft.shapes[token]
        if shape == Shape.UPPER:
            return form.upper()
        if shape == Shape.LOWER or form != form.lower():
            return form
        return form[:1].upper() + form[1:]

    def _usual(self, word: int) -> str:
        draft, lexicon = self._draft, self._lexicon
        wrong, right = lexicon.respellings(self._dialect)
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
        return form.replace("'", self._apostrophe) if "'" in form else form

    @cached_property
    def _apostrophe(self) -> str:
        text = "".join(self._draft.paragraphs)
        return "’" if text.count("’") > text.count("'") else "'"

    def _gain(self, position: int, suspect: Array) -> float:
        """The n-grams score all unknown words as one; this spelling is but a share of them."""
        is_unknown = self._draft.ids[position] >= self._draft.models.base_size
        evidence = suspect["evidence"]
        return float(evidence[GAIN] - evidence[TYPED_SPELLING] * is_unknown)

    def _unlisted(self, first: int, last: int) -> str:
        """The rarer of the words."""
        draft = self._draft
        counts = self._lexicon.counts[draft.models.to_base(draft.ids[[first, last]])]
        counts = counts * (draft.ids[[first, last]] < draft.models.base_size)
        return draft.written(last if counts[1] < counts[0] else first)
