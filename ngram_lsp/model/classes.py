"""N-grams over classes of words, which see grammar where word n-grams have no data."""

from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.table import BackoffTable

SECTION = "classes"


@dataclass(frozen=True, eq=False)
class ClassModel:
    """P(word | context) = P(its class | the context's classes) * P(word | its class)."""

    of_word: Ints
    log10_in_class: Floats
    table: BackoffTable

    def to_arrays(self) -> dict[str, Array]:
        own = {"of_word": self.of_word, "log10_in_class": self.log10_in_class}
        return own | self.table.to_arrays()

    @classmethod
    def of(cls, model: Model) -> "ClassModel | None":
        arrays = model.section(SECTION)
        if arrays is None:
            return None
        return cls(arrays["of_word"], arrays["log10_in_class"], BackoffTable.from_arrays(arrays))


def single_out(group_of: Ints, words: Ints) -> tuple[Ints, Ints]:
    """Finer groups, in which these words stand alone; and the old group of each, ascending."""
    finer = group_of.astype(np.int64) * (len(words) + 1)
    finer[words] += 1 + np.arange(len(words))
    keys, finer_of = np.unique(finer, return_inverse=True)
    return finer_of, keys // (len(words) + 1)
