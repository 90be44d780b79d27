"""What the writer's own text, in the draft and in their models, says about each edit."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Array, Bools, Ints
from ngram_lsp.checking.edits import Edits
from ngram_lsp.checking.features.registry import OF_DOCUMENT
from ngram_lsp.checking.usage import Usage
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.spelling.candidate_table import NO_WORD

_MOST_PAIRS, _MOST_USES = 4, 30  # more repeats than these say no more
_PAIRS = "left", "inner", "right"
_SLIPPED_STARTS = 0.15  # the share of sentences that may lack a capital by accident


class InDocument:
    def __init__(self, usage: Usage, edits: Edits, is_unlisted: Bools, is_typo: Bools) -> None:
        self.usage, self.edits, self.is_unlisted = usage, edits, is_unlisted
        self.typed: Ints = usage.draft.ids[edits.position]
        self.may_be_habit = ~is_typo  # repeating a well-known typo does not mend it

    @cached_property
    def pair_uses(self) -> dict[str, Ints]:
        """By side: the other uses of each of `_PAIRS`, the word pairs that the side makes."""
        edits, ids = self.edits, self.usage.draft.ids
        at, removes = edits.position, edits.removes
        left, right = ids[at - 1], ids[at + removes]

        def uses(first: Ints, second: Ints) -> tuple[Ints, Bools]:
            last = np.where(second == NO_WORD, first, second)
            after_left = np.where(first == NO_WORD, right, first)
            return self.usage.of_pairs(
                np.stack([left, first, last]), np.stack([after_left, second, right])
            )

        typed, typed_learned = uses(
            np.where(removes > 0, ids[at], NO_WORD), np.where(removes > 1, ids[at + 1], NO_WORD)
        )
        edited, edited_learned = uses(edits.first, edits.second)
        # A large personal model holds every common pair and word, which is no reason to prefer
        # them. So it speaks for what was typed, and for an edit only as far as it speaks for both.
        return {
            "typed": (typed + typed_learned - 1) * self.may_be_habit,
            "edited": edited + (edited_learned & typed_learned),
        }

    @cached_property
    def typed_uses(self) -> Ints:
        return (self.usage.of_words(self.typed) - 1) * self.may_be_habit


@OF_DOCUMENT.add(side=("typed", "edited"), pair=_PAIRS)
def pair_uses(view: InDocument, side: str, pair: str) -> Array:
    return _damped(view.pair_uses[side][_PAIRS.index(pair)], _MOST_PAIRS)


@OF_DOCUMENT.add()
def typed_uses(view: InDocument) -> Array:
    return _damped(view.typed_uses, _MOST_USES)


@OF_DOCUMENT.add()
def meant_uses(view: InDocument) -> Array:
    meant, usage = view.edits.first, view.usage
    uses = usage.of_words(meant)
    offsetting = np.maximum(usage.in_draft(meant), np.minimum(uses, view.typed_uses))
    return _damped(np.where(meant < usage.draft.models.base_size, offsetting, uses), _MOST_USES)


@OF_DOCUMENT.add()
def stem_uses(view: InDocument) -> Array:
    uses, rows = np.zeros(len(view.typed)), np.flatnonzero(view.is_unlisted & view.may_be_habit)
    uses[rows] = view.usage.of_stems(view.typed[rows])
    return _damped(uses, _MOST_USES)


@OF_DOCUMENT.add()
def typed_over_expected(view: InDocument) -> Array:
    draft = view.usage.draft
    tokens = len(draft.ids) + sum(
        user_model.lexicon.total for user_model in draft.models.user_models
    )
    return _over_expected(view, view.typed, view.typed_uses, tokens)


@OF_DOCUMENT.add()
def meant_over_expected(view: InDocument) -> Array:
    meant, usage = view.edits.first, view.usage
    return _over_expected(view, meant, usage.in_draft(meant), len(usage.draft.ids))


@OF_DOCUMENT.add()
def small_starts(view: InDocument) -> Array:
    """How far the writer makes a habit of beginning sentences without a capital."""
    return np.full(len(view.typed), max(view.usage.share_of_small_starts - _SLIPPED_STARTS, 0))


def _damped(uses: Array, most: int) -> Array:
    damped: Array = np.log1p(np.minimum(np.maximum(uses, 0), most))  # `clip` is slow to start
    return damped


def _over_expected(view: InDocument, words: Ints, uses: Ints, tokens: int) -> Array:
    models = view.usage.draft.models
    is_known = (words > UNKNOWN_ID) & (words < models.base_size)
    rate = models.lexicon.counts.take(words, mode="clip") * is_known / models.lexicon.total
    ratio: Array = np.log((uses + 1) / (rate * tokens + 1))
    return ratio.clip(-3, 3)
