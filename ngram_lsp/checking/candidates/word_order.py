"""What editing leaves behind: two words swapped, or a stray one."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Bools, after, before
from ngram_lsp.checking.candidates.small_words import is_single
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.site import Site

_RARE_RATE = 3e-7


def _opens_pair(text: Passages) -> Bools:
    opens: Bools = text.is_plain & after(text.is_plain) & (text.ids != after(text.ids))
    return opens


def _swaps(text: Passages) -> Iterator[Edits]:
    at = np.flatnonzero(_opens_pair(text))
    yield Edits.at(at, text.ids[at + 1], text.ids[at])


def _plant_swaps(text: CleanText) -> Iterator[Mistake]:
    for token in text.places(0.1, _opens_pair(text)):
        yield text.respelt(token, f"{text.key(token + 1)} {text.key(token)}", 2)


def _stray_words(text: Passages) -> Iterator[Edits]:
    """Names, jargon and rare words are never the cause. A stray word could have been any word."""
    lexicon = text.models.lexicon
    at = np.flatnonzero(is_single(text) & (lexicon.counts[text.ids] > _RARE_RATE * lexicon.total))
    yield Edits.at(at, channel=text.models.scorers.words.alone(text.ids[at]))


def _plant_stray_words(text: CleanText) -> Iterator[Mistake]:
    others = np.flatnonzero(text.is_plain).tolist()
    for token in text.places(0.15, before(_opens_pair(text))):
        stray = text.key(text.pick(others))
        if stray not in (text.key(token - 1), text.key(token)):
            yield text.with_extra(token, stray)


KINDS = (
    EditKind(
        "swap",
        "improbable-phrase",
        _swaps,
        _plant_swaps,
        'These words may be the wrong way round: "{fix}"',
        lambda site: f"{site.written(1)} {site.written()}",
        removes=2,
        least_odds=0.7,
        suits_terse_text=False,
    ),
    EditKind(
        "stray-word",
        "improbable-phrase",
        _stray_words,
        _plant_stray_words,
        "{typed} may hold a stray word",
        Site.kept_word,
        least_odds=0.7,
        suits_terse_text=False,
    ),
)
