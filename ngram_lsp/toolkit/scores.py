"""The scores of a text: arrays for speed, and sentences made from them on demand."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.markers import START_ID


class Factor(NamedTuple):
    """One term of the chain rule."""

    token: str
    log10: float  # of P(token | those before it); minus infinity for probability zero
    order: int  # of the longest n-gram that the model had for it
    known: bool


class Sentence(NamedTuple):
    text: str
    log10: float
    tokens: list[Factor]  # ending with `</s>`


@dataclass(frozen=True)
class Batch:
    """Parallel arrays over some whole sentences, `<s>` included."""

    ids: Ints
    log10: Floats
    order: Ints
    known: Bools
    spell: Callable[[], tuple[list[str], list[str]]]  # the text of each sentence, and of each token

    @property
    def starts(self) -> Ints:
        return np.flatnonzero(self.ids == START_ID)

    @property
    def sentence_log10(self) -> Floats:
        return np.add.reduceat(self.log10, self.starts, dtype=np.float64)

    def sentences(self) -> Iterator[Sentence]:
        texts, tokens = self.spell()
        columns = self.log10.tolist(), self.order.tolist(), self.known.tolist()
        factors = list(map(Factor, tokens, *columns))
        bounds = [*self.starts.tolist(), len(factors)]
        for text, log10, start, stop in zip(
            texts, self.sentence_log10.tolist(), bounds, bounds[1:], strict=False
        ):
            yield Sentence(text, log10, factors[start + 1 : stop])


@dataclass
class Totals:
    log10: float = 0.0
    tokens: int = 0  # with `</s>` and unknown words, without `<s>`
    sentences: int = 0
    unknown: int = 0

    def add(self, batch: Batch) -> None:
        sentences = len(batch.starts)
        self.log10 += float(batch.log10.sum(dtype=np.float64))
        self.tokens += len(batch.ids) - sentences
        self.sentences += sentences
        self.unknown += len(batch.ids) - int(np.count_nonzero(batch.known))

    @property
    def cross_entropy(self) -> float:
        """Bits a token."""
        return 0 - self.log10 * math.log2(10) / self.tokens if self.tokens else math.nan

    @property
    def perplexity(self) -> float:
        return math.inf if self.cross_entropy >= 1024 else 2**self.cross_entropy

    @property
    def oov_rate(self) -> float:
        return self.unknown / self.tokens if self.tokens else math.nan


class ScoredText(Totals):
    """A whole text's totals. Iterate over it for its sentences."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        super().__init__()
        self._batches = batches
        for batch in batches:
            self.add(batch)

    @property
    def sentence_log10(self) -> Floats:
        """Each sentence's log10 probability, without the cost of making its tokens."""
        return np.concatenate([np.empty(0), *(batch.sentence_log10 for batch in self._batches)])

    def __iter__(self) -> Iterator[Sentence]:
        for batch in self._batches:
            yield from batch.sentences()
