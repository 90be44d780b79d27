"""The unigram cache: how often the text has used each word, with older uses fading."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, distinct
from ngram_lsp.markers import START_ID

SPANS = {"short": 40.0, "long": np.inf}  # tokens in which a use fades to 1/e

_SPANS = np.array(list(SPANS.values()))[:, None]
_REACH = 500  # tokens, beyond which only an endless span still counts a use
_FADED = np.exp(-np.arange(_REACH, 0, -1) / _SPANS)

BySpan = dict[str, Floats]


class WordCache:
    """At each position from `first`. `size` bounds the ids."""

    def __init__(self, ids: Ints, first: int, size: int) -> None:
        uses = np.bincount(ids[:first], minlength=size)
        used = uses > 0
        used[ids[first:]] = used[START_ID] = True
        self.words = np.flatnonzero(used)
        # Words that were not used share the place of `<s>`, which is never counted.
        self._places = np.zeros(size, np.int32)
        self._places[self.words] = np.arange(len(self.words))
        recent = self._places.take(ids[max(first - _REACH, 0) : first])
        self._since, self._uses = self._places.take(ids[first:]), uses.take(self.words)
        counts = [
            self._uses if span == np.inf else np.bincount(recent, faded[-first:], len(self.words))
            for span, faded in zip(SPANS.values(), _FADED, strict=True)
        ]
        self._at_first = np.array(counts, np.float32)
        self._at_first[:, START_ID] = self._uses[START_ID] = 0

        # Later uses are scaled up instead of earlier ones down, so that a running sum holds them.
        steps = np.arange(len(self._since) + 1)
        self._fading = np.exp(-steps / _SPANS).astype(np.float32)
        self._growth = (self._since != START_ID) / self._fading[:, :-1]
        fresh = distinct(self._since)
        self._columns = np.zeros(len(self.words), np.intp)
        self._columns[fresh] = np.arange(1, len(fresh) + 1)
        self._added = np.zeros((len(SPANS), len(steps), len(fresh) + 1), np.float32)
        self._added[:, steps[1:], self._columns[self._since]] = self._growth
        np.cumsum(self._added, axis=1, out=self._added)
        self.lengths = self.total(np.ones(len(self.words), np.float32))

    def counts(self, words: Ints) -> BySpan:
        """For a row of words at each of the first positions."""
        places, steps = self._places.take(words), np.arange(len(words))[:, None]
        counts = self._at_first.take(places, axis=1)
        if len(self._since):
            counts += self._added[:, steps, self._columns[places]]
        return _by_span(counts * self._fading[:, steps])

    def uses(self, words: Ints | int) -> Ints:
        """Plain counts at the first position."""
        return self._uses.take(self._places.take(words))

    def total(self, values: Floats) -> BySpan:
        """The sum of each word's count times its value. Positions may have a row of values each."""
        since = np.tri(len(self._since) + 1, len(self._since), -1, bool) * values[..., self._since]
        sums = self._at_first @ np.atleast_2d(values).T + self._growth @ since.T
        return _by_span(sums * self._fading)


def _by_span(values: Floats) -> BySpan:
    return dict(zip(SPANS, values, strict=True))
