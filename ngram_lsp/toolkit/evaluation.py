"""How well a model predicts a text."""

import math
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.errors import UserError
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.toolkit.scorers import Scorer
from ngram_lsp.toolkit.scores import Totals
from ngram_lsp.training.ngrams import Documents

SAMPLE = 1000  # words; guessing one takes a pass over the whole vocabulary


@dataclass
class Evaluation(Totals):
    guessed: int = 0  # how many words the accuracies rest on
    top1: float = math.nan  # the share that were the model's first guess
    top3: float = math.nan


def evaluate(scorer: Scorer, documents: Documents, sample: int = SAMPLE) -> Evaluation:
    result = Evaluation()
    texts: list[Ints] = []
    for batch in scorer.score(documents):
        result.add(batch)
        texts.append(batch.ids)
    if not result.tokens:
        raise UserError("There is no text to evaluate on.")
    ranks = _ranks(scorer, texts, sample)
    if ranks:
        result.guessed = len(ranks)
        result.top1, result.top3 = (sum(rank < n for rank in ranks) / len(ranks) for n in (1, 3))
    return result


def _ranks(scorer: Scorer, texts: list[Ints], sample: int) -> list[float]:
    """For evenly spaced words, how many the model prefers. An unknown word is never guessed."""
    guessable = scorer.guessable()
    asked = [np.flatnonzero(guessable[ids] | (ids == UNKNOWN_ID)) for ids in texts]
    total = sum(map(len, asked))
    chosen = np.linspace(0, total, min(sample, total), endpoint=False).astype(int)
    ranks: list[float] = []
    for ids, places in zip(texts, asked, strict=True):
        for place in places[chosen[(chosen >= 0) & (chosen < len(places))]].tolist():
            odds, word = scorer.distribution(ids[:place]) * guessable, ids[place]
            ahead = np.count_nonzero(odds[:word] >= odds[word])
            ahead += np.count_nonzero(odds[word:] > odds[word])
            ranks.append(int(ahead) if odds[word] else math.inf)
        chosen -= len(places)
    return ranks
