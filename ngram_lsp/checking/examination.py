"""The part of checking that depends on a passage alone, and so is done once for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, among, bounds_of, distinct, ranges
from ngram_lsp.checking.candidates import KINDS, propose
from ngram_lsp.checking.candidates.misspellings import OWN_WORD
from ngram_lsp.checking.classifier import Classifier, Thresholds
from ngram_lsp.checking.decoding import (
    best_at_each,
    is_independent,
    per_candidate,
    replaces_one_word,
)
from ngram_lsp.checking.edits import EditKind
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.records import candidates_of
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft

_EVIDENT_ODDS = 0.2  # enough to read the neighbours as if the word were mended
_REACH = np.arange(-2, 3)  # the tokens whose case a mended word changes
_MOST_SWAY = 6  # how far the rest of the draft may raise a candidate's odds towards a threshold
# Of the likeliest edit's odds, to be kept beside it. A non-word must be changed to something.
_FAINTEST_SHARE, _FAINTEST_FOR_UNLISTED = 0.02, 0.001


@dataclass(frozen=True)
class Examiner:
    classifier: Classifier
    kinds: Sequence[EditKind]
    thresholds: Thresholds
    accepted: frozenset[str]

    def examine(self, draft: Draft, starts: Ints, stops: Ints) -> list[Array]:
        """The candidates worth keeping in each range of tokens, with positions from its start."""
        tokens, bounds = ranges(starts, stops - starts), bounds_of(stops - starts)
        ids = draft.ids[tokens]
        candidates, odds = self._judged(draft, tokens, ids, bounds)

        if len(mended := _evident(candidates, odds, len(ids))):
            # One mistake hides another beside it, and makes innocent neighbours look wrong.
            is_near = np.zeros(len(ids), bool)
            is_near.put(mended["position"][:, None] + _REACH, True, mode="clip")
            is_near[mended["position"]], ids[mended["position"]] = False, mended["first"]
            affected = distinct(bounds.searchsorted(mended["position"], "right") - 1)
            sizes = np.diff(bounds)[affected]
            again = ranges(bounds[affected], sizes)
            fresh, fresh_odds = self._judged(
                draft, tokens[again], ids[again], bounds_of(sizes), is_near[again]
            )
            fresh["position"] = again[fresh["position"]]
            lasting = np.flatnonzero(~among(candidates["position"], again[is_near[again]]))
            candidates = np.concatenate([candidates.take(lasting), fresh])
            odds = np.concatenate([odds[lasting], fresh_odds])

        kept = np.flatnonzero(self._is_worth_keeping(candidates, odds, len(ids)))
        candidates = candidates.take(kept[np.argsort(candidates["position"][kept], kind="stable")])
        cuts = candidates["position"].searchsorted(bounds)
        candidates["position"] -= np.repeat(bounds[:-1], np.diff(cuts))
        return np.split(candidates, cuts[1:-1])

    def _judged(
        self, draft: Draft, tokens: Ints, ids: Ints, bounds: Ints, only: Bools | None = None
    ) -> tuple[Array, Floats]:
        text = Passages(draft, tokens, ids, bounds, self.accepted)
        candidates = candidates_of(text, propose(text, self.kinds, only))
        return candidates, self.classifier.odds(candidates) * ~_is_always_kept(candidates)

    def _is_worth_keeping(self, candidates: Array, odds: Floats, size: int) -> Bools:
        at = candidates["position"]
        needed = per_candidate(candidates, lambda code: self.thresholds.get(code, 1))
        may_be_reported = best_at_each(at, odds * _MOST_SWAY / needed, size)[at] > 1
        faintest = np.where(candidates["is_unlisted"], _FAINTEST_FOR_UNLISTED, _FAINTEST_SHARE)
        is_kept: Bools = may_be_reported & (odds > faintest * best_at_each(at, odds, size)[at])
        return is_kept | _is_always_kept(candidates)


def _is_always_kept(candidates: Array) -> Bools:
    """Those that await their word, or that are no rivals of the others."""
    is_kept: Bools = (candidates["kind"] == KINDS.index(OWN_WORD)) | is_independent(candidates)
    return is_kept


def _evident(candidates: Array, odds: Floats, size: int) -> Array:
    """The replacements that are likely, and likelier than any edit close by."""
    at = candidates["position"]
    best = best_at_each(at, odds, size)
    nearby = best.take(at[:, None] + _REACH, mode="clip").max(axis=1, initial=0)
    # An unlisted word needs mending whatever its neighbours need, but one edit may mend both.
    with_previous = best_at_each(at + 1, odds * (candidates["removes"] == 2), size)
    leads = np.where(candidates["is_unlisted"], np.maximum(best, with_previous)[at], nearby) == odds
    is_word = replaces_one_word(candidates) & (candidates["first"] != UNKNOWN_ID)
    return candidates.take(np.flatnonzero(leads & is_word & (odds > _EVIDENT_ODDS)))
