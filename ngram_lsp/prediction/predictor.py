"""Predictions from one set of models: for the next token, or for every token of a text."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import START_ID
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.components import components_of
from ngram_lsp.prediction.context import Context
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.mixture import Mixture
from ngram_lsp.prediction.reranker import Prediction
from ngram_lsp.prediction.user_text import UserText
from ngram_lsp.prediction.weights import Weights
from ngram_lsp.prediction.word_rates import WordRates

_BLOCK = 256  # positions that are predicted together
_MEMORY = 1 << 17  # tokens of a text that count, so that time stays linear
_PARALLEL_FROM = 2000  # tokens


class Predictor:
    """Wherever `size` is taken, it bounds the ids of the text."""

    def __init__(self, models: Models) -> None:
        self.models, self.weights = models, Weights.of(models.base)
        self.rates = WordRates(models)
        self.user = UserText(models, self.rates)

    def next(self, history: History, size: int) -> Prediction:
        return self.predict(history, size, slice(len(history.ids), len(history.ids) + 1))

    def predict(self, text: History, size: int, block: slice) -> Prediction:
        """For the tokens of a block, each given those before it."""
        context = self.context(text, size, block)
        mixture = Mixture(context, components_of(context), self.weights)
        return Prediction(mixture, self.weights.reranker)

    def context(self, text: History, size: int, block: slice) -> Context:
        oldest = max(block.start - block.start % _BLOCK - _MEMORY, 0)
        text, first = text.between(oldest, block.stop - 1), block.start - oldest
        return Context(self.models, self.rates, self.user, text, first, size)

    def score(self, text: History, size: int, progress: Progress = no_progress) -> Scores:
        """Each token given those before it. `<s>` scores zero."""
        log10, order = np.zeros(len(text.ids), np.float32), np.ones(len(text.ids), np.int8)

        def fill(block: slice) -> int:
            log10[block], order[block] = self.predict(text, size, block).scores(text.ids[block])
            return int(block.stop)

        run = in_parallel if len(text.ids) > _PARALLEL_FROM else map
        for done in run(fill, blocks(len(text.ids))):
            progress("Scoring", done / len(text.ids))
        log10[text.ids == START_ID] = 0
        return Scores(log10, order)


def blocks(length: int) -> Iterator[slice]:
    """Every token but the first, in the runs that are predicted together."""
    for start in range(0, length if length > 1 else 0, _BLOCK):
        yield slice(max(start, 1), min(start + _BLOCK, length))
