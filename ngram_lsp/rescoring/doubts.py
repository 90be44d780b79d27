"""The places about which the model is asked, each as a few short texts to compare."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.classifier import Thresholds
from ngram_lsp.checking.decoding import best_at_each, is_independent, per_candidate
from ngram_lsp.checking.site import Site
from ngram_lsp.markers import GAP
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.preferences import Code

STAND_IN = {ord(GAP): "X"}  # for code, maths and addresses, which the model would not recognise

_MOST_EDITS = 3  # at one word
_FAINTEST_SHARE = 0.03  # of the odds of the likeliest there
_WORDS_BEFORE, _WORDS_AFTER = 16, 6
_MOST_CHARACTERS = 150  # on either side


class Comparison(NamedTuple):
    typed: str
    edited: tuple[str, ...]


class Doubt(NamedTuple):
    comparison: Comparison
    rows: list[int]  # the candidate behind each edited text
    fainter_rows: list[int]  # the other candidates at that word, which are not asked about


def doubts(
    draft: Draft, candidates: Array, odds: Floats, least: Thresholds, codes: Collection[Code]
) -> Iterator[Doubt]:
    """Wherever an edit with one of the codes has the odds that `least` gives for it."""
    at, apostrophe = candidates["position"], draft.apostrophe
    is_open = per_candidate(candidates, codes.__contains__) & ~is_independent(candidates)
    is_likely = odds > per_candidate(candidates, lambda code: least.get(code, 1))
    is_doubted = best_at_each(at, odds * (is_open & is_likely), len(draft.ids))[at] > 0
    rows = np.flatnonzero(is_open & is_doubted)
    rows = rows[np.lexsort((-odds[rows], at[rows]))]
    for rivals in np.split(rows, np.flatnonzero(np.diff(at[rows])) + 1) if len(rows) else ():
        window = _Window(draft, int(at[rivals[0]]), apostrophe)
        edited = {row: text for row in rivals.tolist() if (text := window.edited(candidates[row]))}
        asked = [row for row in edited if odds[row] > _FAINTEST_SHARE * odds[rivals[0]]]
        if asked := sorted(asked[:_MOST_EDITS], key=edited.__getitem__):
            comparison = Comparison(window.typed, tuple(edited[row] for row in asked))
            yield Doubt(comparison, asked, [row for row in edited if row not in asked])


class _Window:
    """The words around a token, within its paragraph."""

    def __init__(self, draft: Draft, position: int, apostrophe: str) -> None:
        self._draft, self._position, self._apostrophe = draft, position, apostrophe
        self._text = text = draft.paragraphs[draft.paragraph_of(position)]
        start, end = int(draft.starts[position]), int(draft.ends[position])
        before = text[max(start - _MOST_CHARACTERS, 0) : start].split(" ")[-_WORDS_BEFORE - 1 :]
        after = text[end : end + _MOST_CHARACTERS].split(" ")[: _WORDS_AFTER + 1]
        self._start, self._end = start - len(" ".join(before)), end + len(" ".join(after))
        self.typed = text[self._start : self._end].translate(STAND_IN)

    def edited(self, candidate: Array) -> str | None:
        """None for a candidate that offers no text."""
        draft, at, text = self._draft, self._position, self._text
        span = range(at + int(candidate["span_start"]), at + int(candidate["span_stop"]))
        words = (int(candidate[name]) for name in ("first", "second") if candidate[name] != NO_WORD)
        site = Site(draft, at, span, tuple(words), "any", self._apostrophe)
        if not (new := KINDS[int(candidate["kind"])].rewrite(site)):
            return None
        before = text[self._start : draft.starts[span[0]]]
        return (before + new + text[draft.ends[span[-1]] : self._end]).translate(STAND_IN)
