"""From the odds of every repair to the few places worth underlining."""

from itertools import pairwise
from typing import NamedTuple, get_args

import numpy as np

from ngram_lsp.arrays import Array, Floats, bounds_of, ranges
from ngram_lsp.checking.classifier import group_starts
from ngram_lsp.checking.repairs import REMOVED, Kind
from ngram_lsp.preferences import Code, Sensitivity

# The probability of a mistake from which each code is reported.
THRESHOLDS: dict[Sensitivity, dict[Code, float]] = {
    "low": {"misspelling": 0.3, "confused-word": 0.6, "improbable-phrase": 0.5},
    "normal": {"misspelling": 0.03, "confused-word": 0.18, "improbable-phrase": 0.12},
    "high": {"misspelling": 0.005, "confused-word": 0.05, "improbable-phrase": 0.05},
}
_FAINTEST_SHARE = 1e-3  # of the best repair's odds, to be offered beside it
_CODES: tuple[Code, ...] = get_args(Code)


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
        return np.where(np.roll(at, -step) == at + step, np.roll(values, -step), 0)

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

    # Each chosen group's repairs, likeliest first, with a wrong word's before any phrase's.
    sizes = np.diff(starts, append=len(odds))[chosen]
    rows, owner = ranges(starts[chosen], sizes), np.repeat(np.arange(len(chosen)), sizes)
    is_phrase = kinds[rows] >= Kind.SWAP
    order = np.lexsort((-odds[rows], is_phrase & is_wrong[chosen][owner], owner))
    rows, is_phrase = rows[order], is_phrase[order]
    leads = bounds_of(sizes)[:-1]
    best, span_starts, span_stops = rows[leads], suspects["span_start"], suspects["span_stop"]
    is_offered = (odds[rows] > _FAINTEST_SHARE * odds[best][owner]) & (
        is_phrase == is_phrase[leads][owner]
    )
    for column in span_starts, span_stops:
        is_offered &= column[rows] == column[best][owner]

    is_wide = span_stops[best] - span_starts[best] > 1
    of_word = (here + overlapping)[chosen] + following[chosen] * is_wide
    rivals = np.where(is_wrong[chosen], of_word, (1 + around + of_misspelling)[chosen])
    offered, chances = rows[is_offered].tolist(), (odds[rows] / rivals[owner])[is_offered].tolist()
    cuts = owner[is_offered].searchsorted(np.arange(len(chosen) + 1)).tolist()
    codes = np.where(is_wrong[chosen], ~is_unlisted[best], 2)
    places = np.column_stack([codes, at[chosen], span_starts[best], span_stops[best]]).tolist()

    verdicts, taken = [], _Taken()
    for (code, position, start, stop), (first, last) in zip(places, pairwise(cuts), strict=True):
        span = range(position + start, position + stop)
        if taken.claim(span, _CODES[code]):
            offers = offered[first:last], chances[first:last]
            verdicts.append(Verdict(_CODES[code], position, span, *offers))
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
