"""The textbook's table of bigrams among a few words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.model import COUNTS, Model
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import UNKNOWN, UNKNOWN_ID
from ngram_lsp.model.lexicon import SECTION, Lexicon
from ngram_lsp.text.tokens import fold


@dataclass(frozen=True)
class BigramTable:
    """Rows are the first word. What the model file does not record is None."""

    words: list[str]
    unknown: list[str]  # those among them that stand for `<unk>`
    word_counts: Ints | None
    counts: Ints | None
    probabilities: Floats
    effective_counts: Floats | None  # P(w | h) c(h)
    zeros: int  # cells of this table with no bigram
    vocabulary: int
    bigrams: int  # in the whole model

    @property
    def sparsity(self) -> float:
        return self.zeros / len(self.words) ** 2

    @property
    def model_sparsity(self) -> float:
        return 1 - self.bigrams / self.vocabulary**2


def bigram_table(model: Model, words: Sequence[str]) -> BigramTable:
    table, vocabulary = model.table, model.vocabulary
    ids = vocabulary.ids(words)
    ids = np.where(ids == UNKNOWN_ID, vocabulary.ids([fold(word) for word in words]), ids)
    found = np.full((len(ids), len(ids)), ABSENT)
    if table.order > 1:
        found = table.find(2, *np.meshgrid(ids, ids, indexing="ij"))
    is_seen = found != ABSENT

    stored = model.section(COUNTS) or {}
    word_counts = counts = None
    if "words" in stored or model.section(SECTION):
        word_counts = (stored["words"] if "words" in stored else Lexicon(model).counts)[ids]
    if "bigrams" in stored:
        counts = np.zeros(found.shape, np.int64)
        counts[is_seen] = stored["bigrams"][found[is_seen]]
    probabilities = np.array([table.distribution([word])[ids] for word in ids.tolist()], float)
    return BigramTable(
        list(words),
        [word for word, at in zip(words, ids, strict=True) if at == UNKNOWN_ID and word != UNKNOWN],
        word_counts,
        counts,
        probabilities,
        None if word_counts is None else probabilities * word_counts[:, None],
        int(np.count_nonzero(~is_seen)),
        table.size - 1,
        sum(table.ngrams[1:2]),
    )
