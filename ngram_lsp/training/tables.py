"""All that a full model holds besides its word n-grams."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.file import Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.markers import START_ID
from ngram_lsp.training.classes import learn_classes
from ngram_lsp.training.contrast import learn_contrast
from ngram_lsp.training.fit_checker import fit_checker
from ngram_lsp.training.fit_mixture import Document, Source, fit_mixture
from ngram_lsp.training.language import Language
from ngram_lsp.training.ngrams import Corpus
from ngram_lsp.training.spelling import add_spelling
from ngram_lsp.training.topics import learn_topics
from ngram_lsp.writing import classes
from ngram_lsp.writing.checking import contrast, judge
from ngram_lsp.writing.lexicon import WORD, Lexicon
from ngram_lsp.writing.mixture import prediction, topics
from ngram_lsp.writing.models import Models

_CLASSES = 512
_CLASS_NGRAMS = 1_200_000
_CONTRAST_TOKENS = 20_000_000  # from less text it does no better than the n-grams
_SAMPLE_TOKENS, _SAMPLE_PIECES = 8_000_000, 1000


def learn_tables(
    corpus: Corpus,
    sections: Sections,
    language: Language,
    progress: Progress,
    tokens: int = _SAMPLE_TOKENS,
) -> Sections:
    """Add to `sections`, which hold the lexicon. Reading at most `tokens` bounds the memory."""
    ids, size = _sample(corpus.ids, tokens), len(corpus.vocabulary)
    model = Model(corpus.vocabulary, estimate(ids, size, NgramOptions(order=1)), {}, sections)
    lexicon = Lexicon(model)
    learned = dict(add_spelling(model, language, progress).sections)
    progress("Learning word classes", 0.0)
    class_model = _class_model(ids, lexicon.counts)
    learned[classes.SECTION] = class_model.to_arrays()
    if len(ids) >= _CONTRAST_TOKENS:
        models, examples = Models(replace(model, sections=learned)), len(ids) // 3
        learned[contrast.SECTION] = learn_contrast(
            models, class_model.of_word, ids, examples, progress
        )
    progress("Learning topics", 0.0)
    if vectors := learn_topics(ids, lexicon.has(WORD)):
        learned[topics.SECTION] = vectors
    return learned


def _sample(ids: Ints, tokens: int) -> Ints:
    """Whole sentences, from all over the text."""
    if len(ids) <= tokens:
        return ids
    pieces = []
    for piece in np.array_split(ids, _SAMPLE_PIECES):
        starts = np.flatnonzero(piece[: tokens // _SAMPLE_PIECES] == START_ID)
        pieces.append(piece[starts[0] : starts[-1]] if len(starts) else piece[:0])
    return np.concatenate(pieces) if any(map(len, pieces)) else ids


def _class_model(ids: Ints, counts: Ints) -> classes.ClassModel:
    of_word = learn_classes(ids, len(counts), _CLASSES)
    stream, rare = of_word.astype(np.int32)[ids], len(ids) // 30_000_000
    options = NgramOptions(order=5, prune=(0, 0, rare, 2 * rare + 1))
    table = prune_to(estimate(stream, int(of_word.max()) + 1, options), _CLASS_NGRAMS, stream)
    smoothed = counts + 0.3
    in_class = np.log10(smoothed / np.bincount(of_word, smoothed)[of_word], dtype=np.float32)
    return classes.ClassModel(of_word, in_class, quantise(table))


def fit_weights(
    model: Model,
    held_out: Sequence[Source],
    language: Language,
    learn_personal: Callable[[list[Document]], Model],
    progress: Progress,
) -> dict[str, dict[str, Array]]:
    """The checker's and the mixture's, from sources that the model has not read."""
    weights = {judge.SECTION: fit_checker(model, held_out, language, progress)}
    progress("Fitting the mixture", 0.0)
    if mixture := fit_mixture(model, held_out, learn_personal):
        weights[prediction.SECTION] = mixture
    return weights
