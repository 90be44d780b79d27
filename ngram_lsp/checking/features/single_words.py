"""The typed word and the new ones, out of context."""

import numpy as np

from ngram_lsp.arrays import Array, among
from ngram_lsp.checking.features.in_passage import InPassage
from ngram_lsp.checking.features.registry import OF_PASSAGE
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.lexicon import Shape

_WORDS = "typed", "first", "second"


@OF_PASSAGE.add(word=_WORDS)
def corpus_zipf(view: InPassage, word: str) -> Array:
    return np.where(view.words[word] > UNKNOWN_ID, view.zipf(view.words[word]), 0)


@OF_PASSAGE.add(word=_WORDS)
def capital_share(view: InPassage, word: str) -> Array:
    words = view.words[word]
    return np.where(words > UNKNOWN_ID, view.models.lexicon.capital_share[words] / 255, 0)


@OF_PASSAGE.add()
def world_zipf(view: InPassage) -> Array:
    """Evidence and no dictionary: the world at large writes "recieve" too."""
    return view.text.spelling.zipf[view.at]


@OF_PASSAGE.add()
def letters_log10(view: InPassage) -> Array:
    return view.text.spelling.letters_log10[view.at].clip(-25, 0)


@OF_PASSAGE.add()
def worst_letter_log10(view: InPassage) -> Array:
    return view.text.spelling.worst_letter_log10[view.at].clip(-25, 0)


@OF_PASSAGE.add()
def mean_letter_log10(view: InPassage) -> Array:
    spelling = view.text.spelling
    return spelling.letters_log10[view.at] / (spelling.length[view.at] + 1)


@OF_PASSAGE.add()
def log_length(view: InPassage) -> Array:
    return np.log2(view.text.spelling.length[view.at], dtype=np.float32)


@OF_PASSAGE.add()
def derivation(view: InPassage) -> Array:
    return view.text.spelling.derivation[view.at]


@OF_PASSAGE.add(
    flag=("is_unlisted", "needs_capital", "is_well_known_typo", "has_capitals", "opens_sentence")
)
def typed(view: InPassage, flag: str) -> Array:
    flags: Array = getattr(view.text, flag)
    return flags[view.at]


@OF_PASSAGE.add()
def has_inner_capitals(view: InPassage) -> Array:
    return among(view.text.shapes[view.at], np.array([Shape.UPPER, Shape.MIXED]))
