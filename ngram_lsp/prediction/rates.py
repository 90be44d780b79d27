"""How often the draft has used each word: just now, lately, and all along."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.markers import START_ID

SPANS = np.array([40.0, 400.0, np.inf])  # tokens after which a use counts for 1/e

_REACH = 4000  # tokens, beyond which only the last span still counts a use
_FADED = np.exp(-np.arange(_REACH, 0, -1) / SPANS[:-1, None])


class DraftRates:
    """Fading counts at each position from `first`; their last axis is the span."""

    def __init__(self, ids: Ints, first: int, size: int) -> None:
        uses = np.bincount(ids[:first], minlength=size)
        used = uses > 0
        used[ids[first:]] = used[START_ID] = True
        self.words = np.flatnonzero(used)
        # Words that were not used share the place of `<s>`, which is never counted.
        self._places = np.zeros(size, np.int32)
        self._places[self.words] = np.arange(len(self.words))
        recent = self._places.take(ids[max(first - _REACH, 0) : first])
        counts = [np.bincount(recent, faded[-len(recent) :], len(self.words)) for faded in _FADED]
        counts.append(uses.take(self.words))
        self.at_first: Floats = np.array(counts, np.float32).T
        self.at_first[START_ID] = 0

        # Later uses are scaled up instead of earlier ones down, so that a running sum holds them.
        self._since = since = ids[first:]
        steps = np.arange(len(since) + 1)[:, None]
        self._fading = np.exp(-steps / SPANS).astype(np.float32)
        self._growth = (since != START_ID)[:, None] / self._fading[:-1]
        fresh = np.unique(self._places[since])
        self._columns = np.zeros(len(self.words), np.intp)
        self._columns[fresh] = np.arange(1, len(fresh) + 1)
        self._added = np.zeros((len(steps), len(fresh) + 1, len(SPANS)), np.float32)
        self._added[steps[1:, 0], self._columns[self._places[since]]] = self._growth
        np.cumsum(self._added, axis=0, out=self._added)

    def at(self, words: Ints) -> Floats:
        """For a row of words at each position."""
        places = self._places[words]
        added = self._added[np.arange(len(words))[:, None], self._columns[places]]
        counts: Floats = (self.at_first[places] + added) * self._fading[:, None]
        return counts

    def uses(self, words: Ints) -> Floats:
        """Plain counts at the first position."""
        return self.at_first[:, -1].take(self._places.take(words))

    def total(self, value_of: Floats) -> Floats:
        """The counts times a value for each of `self.words`, summed at each position."""
        added = value_of[self._places[self._since], None] * self._growth
        sums = np.cumsum(np.vstack([value_of @ self.at_first, added]), axis=0, dtype=np.float32)
        totals: Floats = sums * self._fading
        return totals

    def varying_total(self, values: Floats) -> Floats:
        """As `total`, with a row of values at each position."""
        since = np.tril(values.take(self._places[self._since], axis=1), -1)
        totals: Floats = (values @ self.at_first + since @ self._growth) * self._fading
        return totals
