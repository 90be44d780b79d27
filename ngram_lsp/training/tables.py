"""All that a full model holds besides its word n-grams."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.checking import classifier
from ngram_lsp.checking.fit_classifier import fit_checker
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.file import Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.markers import START_ID
from ngram_lsp.model import classes, cloze, feedforward, topics
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_classes import learn_classes
from ngram_lsp.model.learn_cloze import TELLING_APART, learn_contrast
from ngram_lsp.model.learn_feedforward import LONGER_CONTEXTS, learn_window
from ngram_lsp.model.learn_topics import learn_topics
from ngram_lsp.model.lexicon import WORD
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import letters, speller
from ngram_lsp.model.spelling.learn_spelling import NEAR_WORDS, learn_shapes, learn_spelling
from ngram_lsp.prediction import mixture
from ngram_lsp.prediction.fit_mixture import Document, Source, fit_mixture
from ngram_lsp.training.ngrams import Corpus

_CLASSES = 512
_CLASS_NGRAMS = 1_000_000
_NETWORK_TOKENS = 20_000_000  # from less text, vectors of the context do no better than the n-grams
_SAMPLE_TOKENS, _SAMPLE_PIECES = 8_000_000, 1000


Section = Mapping[str, Array]
# Given a section's name and what makes it; a long build keeps each, to resume from it.
Keep = Callable[[str, Callable[[], Section | None]], Section | None]


def _afresh(name: str, make: Callable[[], Section | None]) -> Section | None:
    return make()


def learn_tables(
    corpus: Corpus,
    sections: Sections,
    language: Language,
    progress: Progress,
    tokens: int = _SAMPLE_TOKENS,
    keep: Keep = _afresh,
) -> Sections:
    """Add to `sections`, which hold the lexicon. Reading at most `tokens` bounds the memory."""
    ids, learned = _sample(corpus.ids, tokens), dict(sections)
    unigrams = estimate(ids, len(corpus.vocabulary), NgramOptions(order=1))

    def so_far() -> Models:
        return Models(Model(corpus.vocabulary, unigrams, {}, learned))

    def learn(name: str, stage: str, make: Callable[[], Section | None]) -> None:
        progress(stage, 0.0)
        if section := keep(name, make):
            learned[name] = section

    lexicon = so_far().lexicon
    learn(classes.SECTION, "Learning word classes", lambda: _class_model(ids, lexicon.counts))
    learn(topics.SECTION, "Learning topics", lambda: learn_topics(ids, lexicon.has(WORD)))
    learn(letters.SECTION, "Learning the shapes of words", lambda: learn_shapes(so_far()))
    learn(speller.SECTION, NEAR_WORDS, lambda: learn_spelling(so_far(), language, progress))
    if len(ids) >= _NETWORK_TOKENS:
        class_of, vectors = learned[classes.SECTION]["of_word"], learned.get(topics.SECTION)
        learn(
            feedforward.SECTION,
            LONGER_CONTEXTS,
            lambda: learn_window(
                ids, class_of, lexicon.counts, vectors, len(ids) * 3 // 4, progress
            ),
        )
        learn(
            cloze.SECTION,
            TELLING_APART,
            lambda: learn_contrast(so_far(), class_of, ids, len(ids) // 3, progress),
        )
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


def _class_model(ids: Ints, counts: Ints) -> Section:
    of_word = learn_classes(ids, len(counts), _CLASSES)
    stream, rare = of_word.astype(np.int32)[ids], len(ids) // 30_000_000
    options = NgramOptions(order=5, prune=(0, 0, rare, 2 * rare + 1))
    table = prune_to(estimate(stream, int(of_word.max()) + 1, options), _CLASS_NGRAMS, stream)
    smoothed = counts + 0.3
    in_class = np.log10(smoothed / np.bincount(of_word, smoothed)[of_word], dtype=np.float32)
    return classes.ClassModel(of_word, in_class, quantise(table)).to_arrays()


def fit_weights(
    model: Model,
    held_out: Sequence[Source],
    language: Language,
    learn_personal: Callable[[list[Document]], Model],
    progress: Progress,
    keep: Keep = _afresh,
) -> Sections:
    """The checker's and the mixture's, from sources that the model has not read."""
    checker = keep(classifier.SECTION, lambda: fit_checker(model, held_out, language, progress))
    progress("Fitting the mixture", 0.0)
    of_mixture = keep(mixture.SECTION, lambda: fit_mixture(model, held_out, learn_personal))
    weights = {classifier.SECTION: checker, mixture.SECTION: of_mixture}
    return {name: section for name, section in weights.items() if section}
