"""Choosing the probability from which each code is reported, by the false alarms that it costs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.checking.checker import Checker
from ngram_lsp.checking.classifier import Classifier, Thresholds
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Code, Preferences, Sensitivity
from ngram_lsp.text.tokens import words_in


class _Tolerance(NamedTuple):
    false_alarms: float  # in 1,000 words of edited prose
    least_probability: float


# The probabilities are where half of all findings on ordinary web pages are corrections that an
# annotator made. A model that would then raise more false alarms than these gets higher ones.
_NORMAL: dict[Code, _Tolerance] = {
    "misspelling": _Tolerance(1.0, 0.1),
    "confused-word": _Tolerance(0.4, 0.23),
    "grammar": _Tolerance(0.3, 0.4),
    "capitals": _Tolerance(0.1, 0.5),
    "improbable-phrase": _Tolerance(0.1, 0.35),
}
_LENIENCE: dict[Sensitivity, float] = {"low": 0.25, "normal": 1.0, "high": 4.0}
_SAMPLE_WORDS = 400_000


def fit_thresholds(
    classifier: Classifier, models: Models, runs: Sequence[Sequence[str]]
) -> dict[Sensitivity, Thresholds]:
    """`runs` are drafts of edited prose. A finding counts as false as far as it is unsure."""
    sizes = np.array(list(map(words_in, runs)))
    step = int(sizes.sum()) // _SAMPLE_WORDS + 1
    classifier.thresholds = {"high": {code: _floor(code, "high") for code in _NORMAL}}
    detections = [
        detection
        for run in runs[::step]
        for detection in Checker(Draft(models, run), Preferences("high"), classifier).detections()
    ]

    def threshold(code: Code, sensitivity: Sensitivity) -> float:
        surest_first = np.sort([d.probability for d in detections if d.code == code])[::-1]
        allowed = _NORMAL[code].false_alarms * _LENIENCE[sensitivity] * sizes[::step].sum() / 1000
        too_many = surest_first[np.cumsum(1 - surest_first) > allowed]
        return round(float(too_many.max(initial=_floor(code, sensitivity))), 3)

    return {each: {code: threshold(code, each) for code in _NORMAL} for each in _LENIENCE}


def _floor(code: Code, sensitivity: Sensitivity) -> float:
    least = _NORMAL[code].least_probability
    odds = least / (1 - least) / _LENIENCE[sensitivity]
    return odds / (1 + odds)
