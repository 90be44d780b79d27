"""Making a model's lexicon from how its text wrote each word."""

from collections.abc import Collection

import numpy as np

from ngram_lsp.arrays import Array, Bools, Ints, pack_strings
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import START
from ngram_lsp.model.language import Language
from ngram_lsp.model.lexicon import LISTED, NAME, OFFENSIVE, TYPO, WORD, Shape, shape_of
from ngram_lsp.text.chunks import OPEN_QUOTE
from ngram_lsp.text.tokens import Tokenizer, is_word

# After these a capital says nothing about the word.
_OPENERS = frozenset({START, OPEN_QUOTE, ":"})


class FormCounts:
    """How often each of a tokenizer's forms was used, in all and inside a sentence."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.anywhere: Ints = np.zeros(0, np.int64)
        self.inside: Ints = np.zeros(0, np.int64)
        self._opens: Bools = np.zeros(0, bool)

    def add(self, forms: Ints) -> None:
        new_keys = self.tokenizer.keys[len(self._opens) :]
        opens = np.fromiter((key in _OPENERS for key in new_keys), bool, len(new_keys))
        self._opens = np.concatenate([self._opens, opens])
        anywhere = np.bincount(forms, minlength=len(self._opens))
        opening = np.bincount(forms[1:][self._opens[forms[:-1]]], minlength=len(self._opens))
        self.anywhere = np.pad(self.anywhere, (0, len(new_keys))) + anywhere
        self.inside = np.pad(self.inside, (0, len(new_keys))) + anywhere - opening


def make_lexicon(
    form_counts: FormCounts, vocabulary: Vocabulary, language: Language
) -> dict[str, Array]:
    word_of_form = vocabulary.ids(form_counts.tokenizer.keys)
    counts = np.bincount(word_of_form, form_counts.anywhere, len(vocabulary)).astype(np.uint32)
    flags = _flags(vocabulary, counts, language)
    arrays = {
        "counts": counts,
        "flags": flags,
        "abbreviations": pack_strings(sorted(language.abbreviations)),
        "clitics": pack_strings(language.clitics),
        **_capitals(form_counts, word_of_form, flags),
    }
    for dialect, respellings in language.respellings.items():
        pairs = np.array([vocabulary.ids(pair) for pair in sorted(respellings.items())])
        arrays[f"respell_{dialect}"] = pairs[(flags[pairs] & WORD).all(axis=1)].T
    return arrays


def _flags(vocabulary: Vocabulary, counts: Ints, language: Language) -> Ints:
    def among(words: Collection[str]) -> Bools:
        return np.fromiter(map(words.__contains__, vocabulary.words), bool, len(vocabulary))

    written = np.fromiter(map(is_word, vocabulary.words), bool, len(vocabulary))
    listed = among(language.dictionary) if language.dictionary else written & (counts > 1)
    flags = WORD * written + LISTED * listed + NAME * among(language.names)
    flags += TYPO * among(language.typos) + OFFENSIVE * among(language.offensive)
    return np.asarray(flags, np.uint8)


def _capitals(form_counts: FormCounts, word_of_form: Ints, flags: Ints) -> dict[str, Array]:
    forms, size = form_counts.tokenizer.forms, len(flags)
    shapes = np.fromiter(map(shape_of, forms), np.uint8, len(forms))
    has_capital = shapes != Shape.LOWER
    inside = np.bincount(word_of_form, form_counts.inside, size)
    with_capital = np.bincount(word_of_form, form_counts.inside * has_capital, size)
    # The dictionary counts as one more use, which decides for words that the text lacks.
    prior = ((flags & NAME) != 0) * 1.0
    share = (with_capital + prior) / np.maximum(inside + prior, 1)

    capitalised = np.flatnonzero(has_capital & ((flags[word_of_form] & WORD) != 0))
    weight = form_counts.inside[capitalised] + 0.1 * form_counts.anywhere[capitalised]
    commonest_first = capitalised[np.argsort(-weight, kind="stable")]
    words, first = np.unique(word_of_form[commonest_first], return_index=True)
    usual = commonest_first[first]
    shape = np.full(size, Shape.TITLE, np.uint8)
    shape[words] = shapes[usual]
    mixed = shapes[usual] == Shape.MIXED
    return {
        "capital_share": np.rint(255 * share).astype(np.uint8),
        "capital_shape": shape,
        "mixed_ids": words[mixed].astype(np.int32),
        "mixed_forms": pack_strings([forms[form].replace("’", "'") for form in usual[mixed]]),
    }
