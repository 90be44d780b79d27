"""For a model too small for a feed-forward LM: favouring words like a draft's latest ones."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.model.classes import ClassModel, single_out

SECTION = "topics"
SCALE = 127  # of the stored vectors, which have length one

_SHARPNESS = 4
_LATEST = 128  # content words that make the topic
_REACH = 1500  # tokens in which to look for them
_RECENCY = np.append((np.arange(_LATEST) + 2.0) ** -0.8, 0).astype(np.float32)


class TopicModel:
    """Stands in for a `FeedForwardLM`: its units are the classes. A model may have no vectors."""

    def __init__(self, model: Model) -> None:
        classes = ClassModel.of(model)
        class_of = classes.of_word if classes else np.zeros(len(model.vocabulary), np.int16)
        arrays = model.section(SECTION) or {
            "words": np.zeros(0, np.int32),
            "vectors": np.zeros((0, 1), np.int8),
        }
        self.row_of, self.units = single_out(class_of, arrays["words"])
        self._vectors = np.zeros((len(self.units), arrays["vectors"].shape[1]), np.float32)
        self._vectors[self.row_of[arrays["words"]]] = arrays["vectors"] / np.float32(SCALE)
        self._is_content = np.count_nonzero(self._vectors, axis=1) > 0

    def predict(self, ids: Ints, positions: int) -> tuple[None, Floats]:
        """Nothing of the units; and at the last positions, each row's log odds within its unit."""
        rows = self.row_of.take(ids[-positions - _REACH :])
        content = np.flatnonzero(self._is_content[rows])
        seen = content.searchsorted(np.arange(len(rows) - positions, len(rows)) + 1)
        latest = np.arange(max(seen[0] - _LATEST, 0), seen[-1])
        ages = np.clip(seen[:, None] - 1 - latest, -1, _LATEST)
        sums = _RECENCY[ages] @ self._vectors[rows[content[latest]]]
        sums *= _SHARPNESS / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
        return None, sums @ self._vectors.T
