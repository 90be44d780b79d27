"""Telling passages in another language from those in the model's own."""

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import WORD, Shape
from ngram_lsp.model.models import Models
from ngram_lsp.text.tokens import is_word

# Each word adds to the log odds that its passage is foreign, by its rate in the model's text.
_UNLISTED = 2.0
_RATES, _LISTED = (2e-6, 1e-3), np.array([0.7, -0.9, -1.8], np.float32)
_ENOUGH = 6.5  # more than three misspellings by themselves


def foreign_paragraphs(draft: Draft) -> Bools:
    return _totals(_log_odds(draft, draft.ids, draft.shapes), draft.bounds) > _ENOUGH


def foreign_tokens(draft: Draft, ids: Ints, shapes: Ints, bounds: Ints) -> Bools:
    """Whether each token's sentence is foreign, or else its passage, as `bounds` cuts them."""
    log_odds = _log_odds(draft, ids, shapes)
    sentences = np.append(np.flatnonzero(ids == START_ID), len(ids))
    of_sentence, of_passage = (
        np.repeat(_totals(log_odds, cuts), np.diff(cuts)) for cuts in (sentences, bounds)
    )
    foreign: Bools = (of_sentence > _ENOUGH) | ((of_passage > _ENOUGH) & (of_sentence > -_ENOUGH))
    return foreign


def _totals(log_odds: Floats, bounds: Ints) -> Floats:
    sizes = np.diff(bounds)
    return np.bincount(np.repeat(np.arange(len(sizes)), sizes), log_odds, len(sizes)) + 0.0


def _log_odds(draft: Draft, ids: Ints, shapes: Ints) -> Floats:
    log_odds = draft.models.foreign_log_odds.take(ids, mode="clip")
    # Names are no evidence either way, and nor are this language's own typos.
    log_odds[(shapes != Shape.LOWER) & (log_odds > 0)] = 0
    strange = np.flatnonzero(log_odds == _UNLISTED)
    words, places = np.unique(ids[strange], return_inverse=True)
    speller = draft.models.speller
    keys = map(draft.word, words.tolist())
    counted = [is_word(key) and not speller.is_well_known_typo(key) for key in keys]
    log_odds[strange] *= np.array(counted, bool)[places]
    return log_odds


def log_odds_by_word(models: Models) -> Floats:
    """The last entry is for words that no model knows."""
    lexicon = models.lexicon
    log_odds = np.full(models.size + 1, _UNLISTED, np.float32)
    known = log_odds[: models.base_size]
    band = sum(lexicon.counts > rate * lexicon.total for rate in _RATES)
    np.copyto(known, _LISTED.take(band), where=lexicon.is_ordinary())
    known[~lexicon.has(WORD)] = 0
    # Languages share short words by accident.
    native, words = np.flatnonzero(known < 0), models.base.vocabulary.words
    lengths = np.array([len(words[word]) for word in native.tolist()], np.int32)
    known[native] *= np.minimum(lengths / np.where(known[native] == _LISTED[-1], 3, 5), 1)
    if models.user_models:
        log_odds[:-1][(models.user_counts > 1) & (log_odds[:-1] > 0)] = 0
    return log_odds
