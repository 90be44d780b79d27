"""From the odds of every repair to the few places worth underlining."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.writing.checking.judge import group_starts
from ngram_lsp.writing.checking.repairs import REMOVED, Kind
from ngram_lsp.writing.preferences import Code, Sensitivity

# The probability of a mistake from which each code is reported.
THRESHOLDS: dict[Sensitivity, dict[Code, float]] = {
    "low": {"misspelling": 0.3, "confused-word": 0.6, "improbable-phrase": 0.5},
    "normal": {"misspelling": 0.03, "confused-word": 0.15, "improbable-phrase": 0.15},
    "high": {"misspelling": 0.005, "confused-word": 0.05, "improbable-phrase": 0.05},
}
_FAINTEST_SHARE = 1e-3  # of the best repair's odds, to be offered beside it


class Verdict(NamedTuple):
    code: Code
    position: int
    span: range  # the tokens to underline
    rows: list[int]  # the repairs of those tokens, likeliest first
    chances: list[float]  # that each is what was meant


def decide(suspects: Array, odds: Floats, thresholds: dict[Code, float]) -> list[Verdict]:
    """Of two verdicts that explain the same trouble, the stronger stands."""
    if not len(suspects):
        return []
    starts = group_starts(suspects["position"])
    at, kinds, is_unlisted = suspects["position"][starts], suspects["kind"], suspects["is_unlisted"]

    def total(chosen: Array) -> Floats:
        return np.add.reduceat(odds * chosen, starts)

    def beside(values: Floats, step: int) -> Floats:
        return np.roll(values, -step) * (np.roll(at, -step) == at + step)

    of_misspelling = total(is_unlisted)
    of_confusion = total(~is_unlisted & (kinds < Kind.SWAP))
    of_phrase = total(kinds >= Kind.SWAP)
    listed = of_confusion + of_phrase
    here = 1 + of_misspelling + listed
    # A muddle's evidence is spread over the repairs of several words.
    around = listed + beside(listed, -1) + beside(listed, 1)
    overlapping, following = beside(total(REMOVED[kinds] == 2), -1), beside(here - 1, 1)

    is_misspelt = of_misspelling > thresholds["misspelling"] * here
    is_wrong = is_misspelt | (of_confusion > thresholds["confused-word"] * here)
    is_odd = (around > thresholds["improbable-phrase"] * (1 + around)) & (listed > of_misspelling)
    chosen = np.flatnonzero(is_wrong | is_odd)
    strongest = np.maximum.reduceat(odds, starts)[chosen]
    chosen = chosen[np.lexsort((-strongest, ~is_misspelt[chosen]))]

    verdicts, taken = [], _Taken()
    spans = np.column_stack([suspects["span_start"], suspects["span_stop"]]).tolist()
    bounds, odds_of, is_phrase = [*starts.tolist(), len(odds)], odds.tolist(), kinds >= Kind.SWAP
    for group in chosen.tolist():
        rows = sorted(range(bounds[group], bounds[group + 1]), key=lambda row: -odds_of[row])
        best = next(row for row in rows if not (is_wrong[group] and is_phrase[row]))
        position = int(at[group])
        span = range(position + spans[best][0], position + spans[best][1])
        code: Code = "improbable-phrase"
        rivals = 1 + around[group] + of_misspelling[group]
        if is_wrong[group]:
            code = "misspelling" if is_unlisted[best] else "confused-word"
            rivals = here[group] + overlapping[group] + following[group] * (len(span) > 1)
        if taken.claim(span, code):
            faintest = odds_of[best] * _FAINTEST_SHARE
            rows = [
                row
                for row in rows
                if odds_of[row] > faintest
                and spans[row] == spans[best]
                and is_phrase[row] == is_phrase[best]
            ]
            chances = [odds_of[row] / float(rivals) for row in rows]
            verdicts.append(Verdict(code, position, span, rows, chances))
    return verdicts


class _Taken:
    """Wrong words may stand side by side; a phrase accounts for its neighbours too."""

    def __init__(self) -> None:
        self._underlined: set[int] = set()
        self._beside_phrases: set[int] = set()

    def claim(self, span: range, code: Code) -> bool:
        is_phrase = code == "improbable-phrase"
        reach = range(span.start - is_phrase, span.stop + is_phrase)
        if not self._underlined.isdisjoint(reach) or not self._beside_phrases.isdisjoint(span):
            return False
        self._underlined.update(span)
        if is_phrase:
            self._beside_phrases.update(reach)
        return True
