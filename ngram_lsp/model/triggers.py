"""Trigger pairs: the words that each word makes likelier elsewhere in its sentence."""

from collections.abc import Mapping

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.markers import START_ID

SECTION = "triggers"

_CONTENT_WORDS = 24_000
_TRIGGERED = 40  # by each
_FUNCTION_RATE = 6e-4  # commoner words than this go with every topic
_FEWEST_USES = 20
_DISCOUNT = 2  # meetings that may be chance, or one author's habit
_LEAST_LIFT = 2  # times as often as chance
_LEAST_EXCESS, _SHARPNESS = 3e-3, 1.5
_WORDS_AT_ONCE = 1000


class Triggers:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._words, self._triggered = arrays["words"], arrays["triggered"]
        self._strengths = arrays["strengths"]

    def of(self, ids: Ints) -> tuple[Ints, Ints, Floats]:
        """For each pair: the trigger's index in `ids`, the word that it triggers, and how much."""
        rows = self._words.searchsorted(ids)
        (found,) = (self._words.take(rows, mode="clip") == ids).nonzero()
        words, strengths = self._triggered[rows[found]], self._strengths[rows[found]]
        kept = np.flatnonzero(strengths)
        triggers = found.take(kept // strengths.shape[1])
        return triggers, self._words.take(words.take(kept)), strengths.take(kept).astype(np.float32)


def learn_triggers(ids: Ints, is_word: Bools) -> dict[str, Array] | None:
    """The section for a stream of tokens, or None if the stream is too short.

    Row i of `triggered` holds places in `words`. Their `strengths` grow with the share of the
    sentences with `words[i]` that hold each of them, beyond what chance would give.
    """
    from scipy import sparse

    counts = np.bincount(ids, minlength=len(is_word))
    is_content = is_word & (counts >= _FEWEST_USES) & (counts < _FUNCTION_RATE * len(ids))
    words = np.sort(np.argsort(-counts * is_content)[: min(is_content.sum(), _CONTENT_WORDS)])
    if len(words) <= _TRIGGERED:
        return None
    places = np.full(len(is_word), -1, np.int16)
    places[words] = np.arange(len(words))
    content = np.flatnonzero(places[ids] >= 0)
    bounds = np.append(content.searchsorted(np.flatnonzero(ids == START_ID)), len(content))
    uses = np.ones(len(content), np.float32), places[ids[content]], bounds
    sentences = sparse.csr_array(uses, shape=(len(bounds) - 1, len(words)))
    sentences.sum_duplicates()
    sentences.data[:] = 1
    by_word = sentences.T.tocsr()
    sizes = np.diff(by_word.indptr).astype(np.float32)
    pairs = by_word @ (np.diff(sentences.indptr) - np.float32(1))  # that each word is part of

    triggered = np.zeros((len(words), _TRIGGERED), np.uint16)
    strengths = np.zeros(triggered.shape, np.float16)
    for first in range(0, len(words), _WORDS_AT_ONCE):
        rows = slice(first, first + _WORDS_AT_ONCE)
        together = (by_word[rows] @ sentences).toarray()
        np.fill_diagonal(together[:, first:], 0)
        chance = np.outer(pairs[rows] / pairs.sum(), pairs).astype(np.float32)
        together -= _LEAST_LIFT * chance + _DISCOUNT
        triggered[rows] = best = together.argpartition(-_TRIGGERED)[:, -_TRIGGERED:]
        excess = np.take_along_axis(together, best, axis=1) / sizes[rows, None]
        strengths[rows] = np.where(excess > _LEAST_EXCESS, excess, 0) ** _SHARPNESS
    return {"words": words.astype(np.int32), "triggered": triggered, "strengths": strengths}
