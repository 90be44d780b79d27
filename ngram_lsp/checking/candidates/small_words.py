"""An article, a preposition or the like left out or put in, and any word typed twice."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints, after, among, before
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.site import Site

_SURPRISING = -0.15  # log10, of a word in its context against its usual rate


def _omissible(text: Passages) -> tuple[Ints, Floats]:
    """With log10 of how readily. A model without a grammar takes its commonest words."""
    if grammar := text.models.grammar:
        return grammar.missing_words, grammar.missing_log10
    words = text.models.speller.commonest_words
    return words, np.zeros(len(words))


def _missing_words(text: Passages) -> Iterator[Edits]:
    """Only before a word that comes as a surprise."""
    scorers = text.models.scorers._asdict()
    lift = sum(text.scores[name].log10 - each.alone(text.ids) for name, each in scorers.items()) / 2
    is_surprise = (lift < _SURPRISING) | (text.breaches.strictness > 0)
    is_gap = before(text.is_ordinary) & text.is_examined & ~text.is_unlisted
    gaps, (words, log10) = np.flatnonzero(is_gap & is_surprise), _omissible(text)
    yield Edits.at(
        np.repeat(gaps, len(words)), np.tile(words, len(gaps)), channel=np.tile(log10, len(gaps))
    )


def _plant_omissions(text: CleanText) -> Iterator[Mistake]:
    words, log10 = _omissible(text)
    rates = np.bincount(words, 10**log10, text.models.base_size)
    is_inside = text.is_plain & before(text.is_word) & after(text.is_word)
    for token in text.places(1.0, rates[text.ids] * is_inside):
        yield Mistake(token, 2, text.written(token + 1), (text.key(token),), removes=0)


def _with_missing_word(site: Site) -> str:
    (word,) = site.words
    is_shouted = site.written(-1).isupper() and site.written().isupper()
    form = site.usual_form(word)
    return f"{site.written(-1)} {form.upper() if is_shouted else form} {site.written()}"


def is_doubled(text: Passages) -> Bools:
    """The second of two, or the last of more."""
    is_repeat: Bools = text.is_plain & (text.ids == before(text.ids))
    return is_repeat & ~after(is_repeat)


def is_single(text: Passages) -> Bools:
    """A plain word with another beside it, but not the same one."""
    is_single: Bools = (text.ids != before(text.ids)) & (text.ids != after(text.ids))
    return is_single & text.is_plain & (before(text.is_word) | after(text.is_word))


def _extra_words(text: Passages) -> Iterator[Edits]:
    if grammar := text.models.grammar:
        at = np.flatnonzero(is_single(text) & among(text.ids, grammar.extra_words))
        which = grammar.extra_words.searchsorted(text.ids[at])
        is_usual = grammar.after_extra_words.select(which).match(text.tags[at + 1])
        yield Edits.at(at, channel=grammar.extra_log10[which] - np.where(is_usual, 1, 2))


def _plant_extra_words(text: CleanText) -> Iterator[Mistake]:
    if not (grammar := text.models.grammar):
        return
    shares = 10**grammar.extra_log10 / (10**grammar.extra_log10).sum()
    is_inside = text.is_word & before(text.is_word)
    for which, word in enumerate(grammar.extra_words):
        is_usual = grammar.after_extra_words.select(np.array([which])).match(text.tags)
        chances = is_inside * (text.ids != word) * (before(text.ids) != word) * (is_usual + 0.05)
        # Writers add a word where it might have stood, far more than anywhere.
        log10 = text.models.scorers.classes.after(before(text.ids), np.full(len(text.ids), word))
        for token in text.places(0.5 * shares[which], chances * 10 ** (0.7 * log10)):
            yield text.with_extra(token, text.models.word(word))


def _plant_doubles(text: CleanText) -> Iterator[Mistake]:
    lexicon = text.models.lexicon
    is_common = lexicon.counts[text.ids] > lexicon.total / 300
    for token in text.places(0.15, text.is_ordinary * np.where(is_common, 1.0, 0.1)):
        first = text.written(token)
        yield Mistake(token, 1, f"{first} {text.key(token)}", (), offset=len(first) + 1)


KINDS = (
    EditKind(
        "missing-word",
        "grammar",
        _missing_words,
        _plant_omissions,
        'A word may be missing: "{fix}"',
        _with_missing_word,
        removes=0,
        least_odds=-0.7,
        suits_terse_text=False,
    ),
    EditKind(
        "extra-word",
        "grammar",
        _extra_words,
        _plant_extra_words,
        "{typed} may have a word too many",
        Site.kept_word,
        least_odds=0.8,
        suits_terse_text=False,
    ),
    EditKind(
        "doubled-word",
        "grammar",
        lambda text: [Edits.at(np.flatnonzero(is_doubled(text)))],
        _plant_doubles,
        '"{fix}" may be typed twice by mistake',
        Site.kept_word,
        least_odds=0.2,
    ),
)
