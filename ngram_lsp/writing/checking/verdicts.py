"""From the odds of every repair to the few places worth underlining."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.writing.checking.judge import group_starts
from ngram_lsp.writing.checking.repairs import REMOVED, Kind
from ngram_lsp.writing.preferences import Code, Sensitivity

# The probability of a mistake from which each code is reported.
THRESHOLDS: dict[Sensitivity, dict[Code, float]] = {
    "low": {"misspelling": 0.6, "confused-word": 0.8, "improbable-phrase": 0.7},
    "normal": {"misspelling": 0.2, "confused-word": 0.4, "improbable-phrase": 0.3},
    "high": {"misspelling": 0.03, "confused-word": 0.2, "improbable-phrase": 0.15},
}


class Verdict(NamedTuple):
    code: Code
    position: int
    best: int  # the row of the likeliest repair
    rows: slice  # all the repairs at its position
    rival_odds: float  # of every reading of these words, the typed one included


def decide(suspects: Array, odds: Floats, thresholds: dict[Code, float]) -> list[Verdict]:
    """In order of position. Of two verdicts that explain the same trouble, the stronger stands."""
    if not len(suspects):
        return []
    starts = group_starts(suspects["position"])
    stops = np.append(starts[1:], len(suspects))
    at, kinds = suspects["position"][starts], suspects["kind"]

    def total(chosen: Array) -> Floats:
        return np.add.reduceat(odds * chosen, starts)

    def beside(values: Floats, step: int) -> Floats:
        return np.roll(values, -step) * (np.roll(at, -step) == at + step)

    of_misspelling = total(suspects["is_unlisted"])
    of_confusion = total(~suspects["is_unlisted"] & (kinds < Kind.SWAP))
    of_phrase = total(kinds >= Kind.SWAP)
    here = of_misspelling + of_confusion + of_phrase
    overlapping = beside(total(REMOVED[kinds] == 2), -1)
    listed = of_confusion + of_phrase
    around = listed + beside(listed, -1) + beside(listed, 1)
    strongest = np.maximum.reduceat(odds, starts)

    is_misspelt = of_misspelling > thresholds["misspelling"] * (1 + here)
    is_confused = of_confusion > thresholds["confused-word"] * (1 + here)
    is_odd = (around > thresholds["improbable-phrase"] * (1 + around)) & (
        of_phrase > of_misspelling
    )
    chosen = np.flatnonzero(is_misspelt | is_confused | is_odd)
    chosen = chosen[np.lexsort((-strongest[chosen], ~is_misspelt[chosen]))]

    verdicts = []
    underlined: set[int] = set()
    explained: set[int] = set()  # by a phrase, whose trouble reaches its neighbours
    next_door = beside(here, 1)
    for group in chosen.tolist():
        rows, position = slice(starts[group], stops[group]), int(at[group])
        is_word = is_misspelt[group] or is_confused[group]
        best = rows.start + int((odds[rows] * (kinds[rows] < Kind.SWAP if is_word else 1)).argmax())
        removed = int(REMOVED[kinds[best]])
        span = range(position - (removed == 0), position + max(removed, 1))
        margin = range(span.start - 1, span.stop + 1)
        code: Code
        if is_word:
            code = "misspelling" if suspects["is_unlisted"][best] else "confused-word"
            rivals = here[group] + overlapping[group] + next_door[group] * (removed == 2)
            if not underlined.isdisjoint(span) or not explained.isdisjoint(span):
                continue
        else:
            code, rivals = "improbable-phrase", around[group] + of_misspelling[group]
            if not underlined.isdisjoint(margin):
                continue
            explained.update(margin)
        underlined.update(span)
        verdicts.append(Verdict(code, position, best, rows, 1 + float(rivals)))
    return sorted(verdicts, key=lambda verdict: verdict.position)
