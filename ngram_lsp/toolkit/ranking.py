"""Ordering candidate sentences, such as a speech recogniser's, by their probability."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.toolkit.scorers import Scorer
from ngram_lsp.toolkit.scores import ScoredText


class Ranked(NamedTuple):
    text: str
    log10: float
    tokens: int
    share: float  # of the probability of all the candidates


def rank(scorer: Scorer, candidates: Sequence[str], per_token: bool = False) -> list[Ranked]:
    """Best first. `per_token` compares means, so that a candidate gains nothing by being short."""
    scored = [ScoredText(list(scorer.score([[text]]))) for text in candidates]
    if not scored or not all(each.tokens for each in scored):
        raise UserError("Give at least one candidate, and none that is empty.")
    merits = [each.log10 / (each.tokens if per_token else 1) for each in scored]
    best = max(merits)
    odds = [10 ** (merit - best) if merit > -math.inf else 0 for merit in merits]
    whole = sum(odds) or 1
    return [
        Ranked(candidates[place], scored[place].log10, scored[place].tokens, odds[place] / whole)
        for place in sorted(range(len(scored)), key=lambda place: -merits[place])
    ]
