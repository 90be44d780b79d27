"""From the odds of every candidate to the few places worth underlining."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of, ranges
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.classifier import Thresholds
from ngram_lsp.checking.edits import EditKind
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.preferences import Code

T = TypeVar("T")

LEAST_GUESS = 0.04  # the confidence below which an unknown word is only called unknown
_WITHOUT_GUESS = 0.5  # the threshold's power, which raises it, for a finding with no fix to offer
_FAINTEST_SHARE = 1e-3  # of the best edit's odds, to be offered beside it


class Detection(NamedTuple):
    code: Code
    position: int
    span: range  # the tokens to underline
    probability: float  # that they are wrong in this way
    rows: list[int]  # the candidates for those tokens, likeliest first
    confidences: list[float]  # that each is what was meant


def code_of(kind: EditKind, is_unlisted: bool) -> Code:
    return "misspelling" if is_unlisted and kind.code == "confused-word" else kind.code


def per_candidate(candidates: Array, of_code: Callable[[Code], T]) -> Array:
    listed, unlisted = (
        np.array([of_code(code_of(k, each)) for k in KINDS]) for each in (False, True)
    )
    kinds = candidates["kind"]
    values: Array = np.where(candidates["is_unlisted"], unlisted[kinds], listed[kinds])
    return values


def replaces_one_word(candidates: Array) -> Bools:
    has_one = (candidates["first"] != NO_WORD) & (candidates["second"] == NO_WORD)
    replaces: Bools = has_one & (candidates["removes"] == 1)
    return replaces


def is_independent(candidates: Array) -> Bools:
    return np.array([kind.is_independent for kind in KINDS]).take(candidates["kind"])


def group_starts(positions: Ints) -> Ints:
    """Where each run of equal positions starts."""
    return np.flatnonzero(np.diff(positions, prepend=-1))


def best_at_each(positions: Ints, values: Floats, size: int) -> Floats:
    best = np.zeros(size)
    np.maximum.at(best, positions, values)
    return best


def decode(candidates: Array, odds: Floats, thresholds: Thresholds) -> list[Detection]:
    claims, is_apart = _Claims(), is_independent(candidates)
    return [
        detection
        for rivals in (~is_apart, is_apart)
        if rivals.any()
        for detection in _among_rivals(candidates, odds * rivals, thresholds, claims)
    ]


def _among_rivals(
    candidates: Array, odds: Floats, thresholds: Thresholds, claims: "_Claims"
) -> list[Detection]:
    """The edits at a word compete with each other and with the typed text, whose odds are one."""
    starts = group_starts(candidates["position"])
    sizes, at = np.diff(starts, append=len(odds)), candidates["position"][starts]
    ranked = np.lexsort((-odds, candidates["position"]))
    best, total = ranked[starts], np.add.reduceat(odds, starts)

    # A word that is none is wrong whichever word was meant; a real word only if one clearly was.
    is_misspelling = per_candidate(candidates, lambda code: code == "misspelling")
    of_mistake = np.where(
        is_misspelling[best], np.add.reduceat(odds * is_misspelling, starts), odds[best]
    )
    probability = of_mistake / (1 + total)
    needed = per_candidate(candidates, lambda code: thresholds.get(code, 1))[best]
    of_guess = np.maximum.reduceat(odds * (candidates["first"] != UNKNOWN_ID), starts)
    is_unknown = is_misspelling[best] & (of_guess < LEAST_GUESS * (1 + total))
    chosen = np.flatnonzero(probability > needed ** np.where(is_unknown, _WITHOUT_GUESS, 1))
    if not len(chosen):
        return []
    chosen = chosen[np.lexsort((-odds[best[chosen]], ~is_misspelling[best[chosen]]))]

    def beside(values: Floats, step: int) -> Floats:
        return np.where(np.roll(at, -step) == at + step, np.roll(values, -step), 0)

    # Edits that touch the same words explain the same trouble, so they are rivals too.
    span_starts, span_stops = candidates["span_start"], candidates["span_stop"]
    reaching_on = np.add.reduceat(odds * (span_stops > 1), starts)
    rivals = 1 + total + np.where(span_starts[best] < 0, beside(total, -1), beside(reaching_on, -1))
    rivals += beside(total, 1) * (span_stops[best] > 1)

    rows = ranked[ranges(starts[chosen], sizes[chosen])]
    owners = np.repeat(chosen, sizes[chosen])
    is_offered = odds[rows] > _FAINTEST_SHARE * odds[best[owners]]
    for column in span_starts, span_stops:
        is_offered &= column[rows] == column[best[owners]]
    cuts = bounds_of(is_offered.astype(np.int64))[bounds_of(sizes[chosen])].tolist()
    offered, confidences = rows[is_offered].tolist(), (odds[rows] / rivals[owners])[is_offered]

    leaders = candidates.take(best[chosen])
    fields = ("kind", "is_unlisted", "position", "span_start", "span_stop")
    detections = []
    for (kind, is_unlisted, position, start, stop), is_word, chance, (first, last) in zip(
        leaders[list(fields)].tolist(),
        replaces_one_word(leaders).tolist(),
        probability[chosen].tolist(),
        pairwise(cuts),
        strict=True,
    ):
        span = range(position + start, position + stop)
        if claims.claim(span, is_word, is_unlisted):
            offers = offered[first:last], confidences[first:last].tolist()
            detections.append(
                Detection(code_of(KINDS[kind], is_unlisted), position, span, chance, *offers)
            )
    return detections


class _Claims:
    """Wrong words may stand side by side. Other edits also explain any listed word beside them."""

    def __init__(self) -> None:
        self._underlined: set[int] = set()
        self._accounted_for: set[int] = set()

    def claim(self, span: range, is_word: bool, is_unlisted: bool) -> bool:
        reach = span if is_word else range(span.start - 1, span.stop + 1)
        is_explained = not (
            self._underlined.isdisjoint(reach) and self._accounted_for.isdisjoint(span)
        )
        if not self._underlined.isdisjoint(span) or (is_explained and not is_unlisted):
            return False
        self._underlined.update(span)
        self._accounted_for.update(reach)
        return True
