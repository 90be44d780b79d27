"""Predictions from one set of models: for the next token, or for every token of a text."""

from collections.abc import Iterator
from itertools import pairwise, starmap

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
from ngram_lsp.prediction.user_text import UserTexts
from ngram_lsp.prediction.weights import Weights
from ngram_lsp.prediction.word_rates import WordRates

_BLOCK = 256  # positions that are predicted together
_EARLY_STARTS = (8, 24, 64, 128)  # of more blocks, as genres are weighed anew only between them
_MEMORY = 1 << 17  # tokens of a text that count, so that time stays linear
_PARALLEL_FROM = 2000  # tokens


class Predictor:
    """Wherever `size` is taken, it bounds the ids of the text."""

    def __init__(self, models: Models) -> None:
        self.models, self.weights = models, Weights.of(models.base)
        self.rates = WordRates(models)
        self.user_texts = UserTexts(models, self.rates)
        self._starts = _EARLY_STARTS if len(self.user_texts.sources) > 1 else ()

    def next(self, history: History, size: int) -> Prediction:
        return self.predict(history, size, slice(len(history.ids), len(history.ids) + 1))

    def predict(self, text: History, size: int, block: slice) -> Prediction:
        """For the tokens of a block, each given those before it."""
        context = self.context(text, size, block)
        mixture = Mixture(context, components_of(context), self.weights)
        return Prediction(mixture, self.weights.reranker)

    def context(self, text: History, size: int, block: slice) -> Context:
        """A block must lie within one of `blocks` to be predicted as `next` would."""
        start = block.start - block.start % _BLOCK
        oldest = max(start - _MEMORY, 0)
        start = max([start, *(each for each in self._starts if each <= block.start)])
        user = self.user_texts.suiting(text.ids[:start])
        text, first = text.between(oldest, block.stop - 1), block.start - oldest
        return Context(self.models, self.rates, user, text, first, size)

    def blocks(self, length: int) -> Iterator[slice]:
        """Every token but the first, in the runs that are predicted together."""
        starts = [1, *self._starts, *range(_BLOCK, length, _BLOCK)]
        return starmap(slice, pairwise([*(each for each in starts if each < length), length]))

    def score(self, text: History, size: int, progress: Progress = no_progress) -> Scores:
        """Each token given those before it. `<s>` scores zero."""
        log10, order = np.zeros(len(text.ids), np.float32), np.ones(len(text.ids), np.int8)

        def fill(block: slice) -> int:
            log10[block], order[block] = self.predict(text, size, block).scores(text.ids[block])
            return int(block.stop)

        run = in_parallel if len(text.ids) > _PARALLEL_FROM else map
        for done in run(fill, self.blocks(len(text.ids))):
            progress("Scoring", done / len(text.ids))
        log10[text.ids == START_ID] = 0
        return Scores(log10, order)
