"""The words that go with what the draft is about, by the likeness of their vectors."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.model import Model

SECTION = "topics"
SCALE = 127  # of the stored vectors, which have length one

_SHARPNESS = 8.0
_LATEST = 128  # content words that make the topic
_REACH = 2000  # tokens in which to look for them
_RECENCY = np.append((np.arange(_LATEST) + 2.0) ** -0.8, 0).astype(np.float32)


class Topics:
    """The content words that have vectors, sorted by class. A model may have none."""

    def __init__(self, model: Model, class_of: Ints, rates: Floats, class_count: int) -> None:
        arrays = model.section(SECTION) or {
            "words": np.zeros(0, np.int32),
            "vectors": np.zeros((0, 1), np.int8),
            "burstiness": np.zeros(1, np.uint8),
        }
        order = class_of[arrays["words"]].argsort(kind="stable")
        self.words: Ints = arrays["words"][order]
        self.burstiness: Ints = arrays["burstiness"]
        # The last row, which is all zero, stands for every other word.
        self.vectors = np.zeros((len(order) + 1, arrays["vectors"].shape[1]), np.float32)
        np.divide(arrays["vectors"][order], np.float32(SCALE), out=self.vectors[:-1])
        self.rates = np.append(rates[self.words], np.float32(0))
        self.rows = np.full(len(class_of), len(order), np.int32)
        self.rows[self.words] = np.arange(len(order))
        self.classes, self.class_starts = np.unique(class_of[self.words], return_index=True)
        self.class_count = class_count


class Topic:
    """The rates of content words, raised by their likeness to the latest ones, at each position."""

    def __init__(self, topics: Topics, ids: Ints, first: int) -> None:
        self._topics = topics
        start = max(first - _REACH, 0)
        rows = topics.rows.take(ids[start:], mode="clip")
        content = np.flatnonzero(rows < len(topics.words))
        seen = content.searchsorted(np.arange(first, len(ids) + 1) - start)
        # The topic moves only at a content word, so positions share states.
        self._states = seen - seen[0]
        latest = np.arange(max(seen[0] - _LATEST, 0), seen[-1])
        ages = np.arange(seen[0], seen[-1] + 1)[:, None] - 1 - latest
        weights = _RECENCY[np.clip(ages, -1, _LATEST)]
        sums = weights @ topics.vectors[rows[content[latest]]]
        lengths = np.sqrt((sums * sums).sum(axis=1))
        self.strength: Floats = lengths[self._states]
        self._raised = (sums * (_SHARPNESS / (lengths + 1e-6))[:, None]) @ topics.vectors.T
        np.exp(self._raised, out=self._raised)
        self._raised *= topics.rates
        by_class = np.zeros((len(sums), topics.class_count), np.float32)
        by_class[:, topics.classes] = np.add.reduceat(self._raised, topics.class_starts, axis=1)
        self.by_class: Floats = by_class[self._states]

    def at(self, words: Ints) -> Floats:
        """For a row of words at each position."""
        return self._raised[self._states[:, None], self._topics.rows.take(words, mode="clip")]

    @property
    def at_first(self) -> Floats:
        """For each of the topics' words."""
        return self._raised[0, :-1]
