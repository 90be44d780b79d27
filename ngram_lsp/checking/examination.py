"""The part of checking that depends on a passage alone, and so is done once for each."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints, bounds_of, ranges
from ngram_lsp.checking.classifier import Judge
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.repairs import Kind
from ngram_lsp.checking.scorers import scorers
from ngram_lsp.checking.suspects import find_suspects
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.speller import Speller
from ngram_lsp.preferences import Code

_EVIDENT_ODDS = 0.5  # enough to read the neighbours as if the word were mended
_REACH = 2  # tokens on either side whose case a mended word changes
_MOST_SWAY = 6  # how far the rest of the draft may raise a suspect's odds towards a threshold
# Of the likeliest repair's odds, to be kept beside it. A non-word must be changed to something.
_FAINTEST_SHARE, _FAINTEST_FOR_UNLISTED = 0.02, 0.001


def prepare(models: Models) -> Iterator[None]:
    """Load what `examine` needs, with a pause after each part."""
    models.part(scorers)
    yield
    speller = models.part(Speller)
    yield
    _ = speller.used_words
    yield


def examine(
    draft: Draft, starts: Ints, stops: Ints, accepted: frozenset[str], thresholds: dict[Code, float]
) -> list[Array]:
    """The suspects of each range of tokens, with positions from the start of the range."""
    tokens, bounds = ranges(starts, stops - starts), bounds_of(stops - starts)
    ids, shapes = draft.ids[tokens], draft.shapes[tokens]
    judge = draft.models.part(Judge)
    suspects = find_suspects(Passages(draft, ids, shapes, bounds, accepted))
    odds = judge.odds(suspects)

    mended = _evident(suspects, odds, len(ids))
    if len(mended):
        # One mistake hides another beside it, and makes innocent neighbours look wrong.
        near = np.zeros(len(ids), bool)
        near.put(mended["position"][:, None] + np.arange(-_REACH, _REACH + 1), True, mode="clip")
        near[mended["position"]] = False
        ids[mended["position"]] = mended["first"]
        sizes = np.diff(bounds)
        affected = np.unique(bounds.searchsorted(mended["position"], "right") - 1)
        again = ranges(bounds[affected], sizes[affected])
        text = Passages(draft, ids[again], shapes[again], bounds_of(sizes[affected]), accepted)
        fresh = find_suspects(text, near[again])
        fresh["position"] = again[fresh["position"]]
        redone = np.zeros(len(ids), bool)
        redone[again] = near[again]
        stale = redone[suspects["position"]]
        suspects = np.concatenate([suspects[~stale], fresh])
        odds = np.concatenate([odds[~stale], judge.odds(fresh)])

    best = _best_odds(suspects["position"], odds, len(ids))[suspects["position"]]
    of_listed = min(thresholds["confused-word"], thresholds["improbable-phrase"])
    needed = np.where(suspects["is_unlisted"], thresholds["misspelling"], of_listed)
    faintest = np.where(suspects["is_unlisted"], _FAINTEST_FOR_UNLISTED, _FAINTEST_SHARE)
    is_kept = (best * _MOST_SWAY > needed) & (odds > faintest * best)
    suspects["is_dormant"] = ~is_kept
    kept = np.flatnonzero(is_kept | (suspects["kind"] == Kind.UNKNOWN_WORD))
    suspects = suspects[kept[np.argsort(suspects["position"][kept], kind="stable")]]
    cuts = suspects["position"].searchsorted(bounds)
    suspects["position"] -= np.repeat(bounds[:-1], np.diff(cuts))
    return np.split(suspects, cuts[1:-1])


def _best_odds(positions: Ints, odds: Floats, size: int) -> Floats:
    best = np.zeros(size)
    np.maximum.at(best, positions, odds)
    return best


def _evident(suspects: Array, odds: Floats, size: int) -> Array:
    """The replacements that are likely, and likelier than any repair close by."""
    at = suspects["position"]
    best = _best_odds(at, odds, size)
    nearby = best.take(at[:, None] + np.arange(-_REACH, _REACH + 1), mode="clip")
    leads = np.where(suspects["is_unlisted"], best[at], nearby.max(axis=1, initial=0)) == odds
    evident: Array = suspects[leads & (odds > _EVIDENT_ODDS) & (suspects["kind"] == Kind.REPLACE)]
    return evident
