"""All that a full model holds besides its word n-grams."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.checking import classifier
from ngram_lsp.checking.fit_classifier import fit_classifier
from ngram_lsp.lm.file import Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress
from ngram_lsp.model import classes, cloze, feedforward, grammar, topics, triggers
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_classes import learn_classes
from ngram_lsp.model.learn_cloze import TELLING_APART, learn_cloze
from ngram_lsp.model.learn_feedforward import LONGER_CONTEXTS, learn_feedforward
from ngram_lsp.model.learn_grammar import learn_grammar
from ngram_lsp.model.learn_topics import learn_topics
from ngram_lsp.model.lexicon import WORD
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import letters, speller
from ngram_lsp.model.spelling.learn_spelling import NEAR_WORDS, learn_letters, learn_spelling
from ngram_lsp.model.triggers import learn_triggers
from ngram_lsp.prediction import weights as mixture
from ngram_lsp.prediction.fit_mixture import Source, fit_mixture
from ngram_lsp.training.build import personal_in_memory
from ngram_lsp.training.weighting import WeightedText

FEWEST_FITTING_WORDS = 40_000
_CLASSES = 512
_CLASS_NGRAMS = 1_300_000
_NETWORK_TOKENS = 20_000_000  # from less text, networks do no better than the n-grams
_MOST_EXAMPLES = 50_000_000  # for the feed-forward LM


Section = Mapping[str, Array]
# Given a section's name and what makes it; a long build keeps each, to resume from it.
Keep = Callable[[str, Callable[[], Section | None]], Section | None]


def _afresh(name: str, make: Callable[[], Section | None]) -> Section | None:
    return make()


def learn_tables(
    model: Model,
    text: WeightedText,
    language: Language,
    progress: Progress,
    keep: Keep = _afresh,
) -> Sections:
    """The sections of a model that has only its words and their lexicon so far."""
    learned = dict(model.sections)
    ids, edited = cache(text.sample), cache(text.edited().sample)

    def so_far() -> Models:
        return Models(replace(model, sections=learned))

    def learn(name: str, stage: str, make: Callable[[], Section | None]) -> None:
        progress(stage, 0.0)
        if section := keep(name, make):
            learned[name] = section

    lexicon = so_far().lexicon
    learn(
        classes.SECTION,
        "Learning word classes",
        lambda: _class_model(learn_classes(ids(), text.size, _CLASSES), text, lexicon.counts),
    )
    class_of = learned[classes.SECTION]["of_word"]
    learn(topics.SECTION, "Learning topics", lambda: learn_topics(ids(), lexicon.has(WORD)))
    learn(triggers.SECTION, "Learning triggers", lambda: learn_triggers(ids(), lexicon.has(WORD)))
    if facts := language.grammar:
        vocabulary = model.vocabulary
        learn(
            grammar.SECTION, "Learning grammar", lambda: learn_grammar(vocabulary, facts, edited())
        )
    learn(letters.SECTION, "Learning the shapes of words", lambda: learn_letters(so_far()))
    learn(speller.SECTION, NEAR_WORDS, lambda: learn_spelling(so_far(), language, progress))
    if text.tokens >= _NETWORK_TOKENS:
        vectors, examples = learned.get(topics.SECTION), min(text.tokens, _MOST_EXAMPLES)
        learn(
            feedforward.SECTION,
            LONGER_CONTEXTS,
            lambda: learn_feedforward(ids(), class_of, lexicon.counts, vectors, examples, progress),
        )
        learn(
            cloze.SECTION,
            TELLING_APART,
            lambda: learn_cloze(so_far(), edited(), text.tokens // 3, progress),
        )
    return learned


def _class_model(of_word: Ints, text: WeightedText, counts: Ints) -> Section:
    """From edited text alone, as these n-grams are what the checker knows of grammar."""
    rare = text.edited().tokens // 30_000_000
    options = NgramOptions(order=5, prune=(0, 0, rare, 2 * rare + 1))
    table = text.edited().mapped(of_word).ngrams(options, _CLASS_NGRAMS)
    smoothed = counts + 0.3
    in_class = np.log10(smoothed / np.bincount(of_word, smoothed)[of_word], dtype=np.float32)
    return classes.ClassModel(of_word, in_class, table).to_arrays()


def fit_weights(
    model: Model,
    edited: Sequence[Source],
    progress: Progress,
    unedited: Sequence[Source] = (),
    keep: Keep = _afresh,
) -> Sections:
    """From sources that the model has not read. The checker takes its text to be free of slips."""
    checker = keep(classifier.SECTION, lambda: fit_classifier(model, edited, progress))
    progress("Fitting the mixture", 0.0)
    sources, learn_personal = [*edited, *unedited], partial(personal_in_memory, model)
    of_mixture = keep(mixture.SECTION, lambda: fit_mixture(model, sources, learn_personal))
    weights = {classifier.SECTION: checker, mixture.SECTION: of_mixture}
    return {name: section for name, section in weights.items() if section}
