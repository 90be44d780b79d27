"""One word typed for another that is spelt or sounds like it."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Floats, unpack_strings
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Confusions, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.spelling import speller
from ngram_lsp.model.spelling.candidate_table import NO_WORD, CandidateTable

SLIP = '{typed} may be a slip for "{fix}"'

_ATTESTED_SHARE = 0.55  # of misspellings: taken from the language's list, where it has the word
_SECOND_SLIP_SHARE = 0.15
_HABIT_SHARE, _HABIT_REPEATS, _HABIT_REACH = 0.04, 3, 3000  # misspellings that are made again
_TEMPER = 0.75  # flattens the error model, so that the classifier does not lean on it too hard
_FAMILIARITY = 0.35  # a slip is likelier to yield, and to be left as, a common word
_TAIL = 0.2  # and the commonest words are mistaken less often, use for use


def near_words(text: Passages, adds: int) -> Iterator[Edits]:
    """The speller's candidates of one word, or of two."""
    near = text.models.speller
    # A name without its capital is more likely a typo, and deserves a wider search.
    is_stored = near.is_tabled[text.ids] & ~(text.needs_capital & text.is_unlisted)
    at = np.flatnonzero(text.is_editable & is_stored)
    observed = near.observed_log10(near.table.rows(text.ids[at])[1])
    stored = Edits.from_table(near.table, text.ids[at], at)._replace(observed=observed)

    at = np.flatnonzero(text.is_editable & ~is_stored)
    asked = [(text.key(token), bool(text.is_unlisted[token])) for token in at.tolist()]
    numbers = {each: number for number, each in enumerate(dict.fromkeys(asked))}
    table = CandidateTable.of([near.candidates(*each) for each in numbers])
    searched = Edits.from_table(table, np.array([numbers[each] for each in asked], np.intp), at)
    for edits in stored, searched:
        yield edits.select(np.flatnonzero(edits.adds == adds))


def _unknown_words(text: Passages) -> Iterator[Edits]:
    yield Edits.at(np.flatnonzero(text.is_editable & text.is_unlisted), UNKNOWN_ID)


def _own_words(text: Passages) -> Iterator[Edits]:
    """Which word, if any, depends on the whole draft; `OwnWords` fills it in."""
    at = np.flatnonzero(text.is_examined & text.is_unlisted)
    yield Edits.at(at, UNKNOWN_ID, traits=1)


def risk(text: CleanText) -> Floats:
    """Names and rare words are mistyped too, but seldom into something that anyone could tell."""
    risks: Floats = np.where(text.has_capitals, 0.4, 1) * np.where(text.is_unlisted, 0.3, 1)
    return np.where(text.is_word, risks, 0)


def _plant_non_words(text: CleanText) -> Iterator[Mistake]:
    models, rng = text.models, text.rng
    errors, letters = models.speller.errors, text.alphabet
    is_word = models.lexicon.is_ordinary()
    attested = defaultdict(list)
    if (forms := models.speller.arrays.get("typos.forms")) is not None:
        for line in unpack_strings(forms):
            typed, meant = line.split()
            attested[meant].append(typed)

    for token in text.places(1.2, risk(text) * np.clip(text.spelling.length - 1, 0, 9) ** 1.3):
        meant = text.key(token)
        if meant in attested and rng.random() < _ATTESTED_SHARE:
            typed = text.pick(attested[meant])
        else:
            typed = errors.mistype(meant, letters, _TEMPER, rng)
            if len(typed) > 3 and rng.random() < _SECOND_SLIP_SHARE:
                typed = errors.mistype(typed, letters, _TEMPER, rng)
        is_whole = typed[:1].isalpha() and typed[-1].isalpha()
        if is_whole and typed != meant and not is_word[models.base.vocabulary.id(typed)]:
            yield from _with_repeats(text, text.respelt(token, typed))


def _with_repeats(text: CleanText, mistake: Mistake) -> list[Mistake]:
    if text.rng.random() > _HABIT_SHARE:
        return [mistake]
    ahead = slice(mistake.token, mistake.token + _HABIT_REACH)
    words, shapes = text.key_index[ahead], text.shapes[ahead]
    uses = mistake.token + np.flatnonzero((words == words[0]) & (shapes == shapes[0]))
    count = 2 + text.rng.integers(_HABIT_REPEATS)
    return [mistake._replace(token=token) for token in uses[:count].tolist()]


def _plant_real_words(text: CleanText) -> Iterator[Mistake]:
    near, lexicon = text.models.speller, text.models.lexicon
    typed, rows = near.table.pairs()
    rows = rows[lexicon.is_ordinary()[typed] & (near.table.second == NO_WORD)]
    typed, meant, traits = typed[rows], near.table.first[rows], near.table.traits[rows]
    log10 = speller.channel_log10(near.table.log10(rows), traits)
    rates = near.log10_counts - np.log10(lexicon.total)
    # Most come as counted in real text, where a few common pairs take nearly all; the rest from
    # the error model, so that the long tail of rarer words is learned too.
    counted = log10 + near.observed_log10(rows)
    guessed = _TEMPER * log10 + _FAMILIARITY * np.minimum(rates[typed], -4.5)
    guessed -= _TAIL * np.maximum(rates[meant], -5) + 0.5 * (traits & speller.INFLECTION != 0)
    for per_1000_words, way in (0.7, counted), (0.35, guessed):
        confusions = Confusions(typed, meant, 10.0**way, len(rates))
        for mistake in text.confused(per_1000_words, confusions, risk(text)):
            yield from _with_repeats(text, mistake)


def _plant_gibberish(text: CleanText) -> Iterator[Mistake]:
    """As when the hands are on the wrong keys."""
    letters = text.alphabet
    for token in text.places(0.02, text.is_plain & (text.spelling.length > 3)):
        meant = text.key(token)
        typed = "".join(text.pick(letters if text.rng.random() < 0.7 else meant) for _ in meant)
        if typed.isalpha() and text.models.id(typed) == UNKNOWN_ID:
            yield text.respelt(token, typed)


def _plant_in_own_words(text: CleanText) -> Iterator[Mistake]:
    errors, letters = text.models.speller.errors, text.alphabet
    is_own = text.is_word & (text.ids == UNKNOWN_ID) & (text.spelling.length > 3)
    for token in text.places(0.03, is_own & (np.bincount(text.key_index)[text.key_index] > 3)):
        typed = errors.mistype(text.key(token), letters, _TEMPER, text.rng)
        if typed.isalpha() and typed != text.key(token):
            yield text.respelt(token, typed)


REPLACE = EditKind(
    "replace",
    "confused-word",
    propose=lambda text: near_words(text, adds=1),
    plant=lambda text: (*_plant_non_words(text), *_plant_real_words(text)),
    reason=SLIP,
    least_odds=-2.3,
)
UNKNOWN_WORD = EditKind(
    "unknown-word",
    "misspelling",
    _unknown_words,
    _plant_gibberish,
    reason="",
    rewrite=lambda site: None,
)
OWN_WORD = EditKind(
    "own-word",
    "misspelling",
    _own_words,
    _plant_in_own_words,
    reason='Elsewhere you write "{fix}"',
)
KINDS = REPLACE, UNKNOWN_WORD, OWN_WORD
