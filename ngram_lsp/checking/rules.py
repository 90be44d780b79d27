"""Findings that need no classifier: another dialect's spellings, and plainly unlikely words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ngram_lsp.arrays import Bools, Ints, among, before
from ngram_lsp.checking.decoding import Detection
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.site import Site
from ngram_lsp.checking.usage import Usage
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_tokens
from ngram_lsp.model.lexicon import DIALECTS, WORD, Shape
from ngram_lsp.preferences import Code, Dialect, Preferences

_DIALECT_NAMES: dict[Dialect, str] = {"us": "US", "uk": "UK", "oxford": "Oxford"}
_FEWEST_USES, _MAJORITY = 5, 4  # of a dialect's spellings; times as many as the others


def by_rule(
    usage: Usage,
    preferences: Preferences,
    accepted: frozenset[str],
    detections: Sequence[Detection],
    bounds: Ints,
) -> Iterator[Finding]:
    """None of them overlaps a detection."""
    draft = usage.draft
    dialect, is_chosen = preferences.dialect, preferences.dialect != "any"
    dialect, wrong = (dialect, _breaches(usage, dialect)) if is_chosen else _inconsistencies(usage)
    if not len(wrong) and not preferences.highlight_below:
        return
    is_free = ~foreign_tokens(draft, draft.ids, draft.shapes, bounds)
    is_free &= ~among(draft.ids, np.array([draft.id(word) for word in accepted], int))
    for detection in detections:
        is_free[detection.span.start : detection.span.stop] = False
    # With capitals inside a sentence it is a name, as in the Labor Party or Pearl Harbor.
    is_plain = (draft.shapes == Shape.LOWER) | (before(draft.ids) == START_ID)
    misspelt, apostrophe = among(draft.ids, wrong) & is_free & is_plain, draft.apostrophe
    for token in np.flatnonzero(misspelt).tolist():
        words = (int(draft.ids[token]),)
        site = Site(draft, token, range(token, token + 1), words, dialect, apostrophe)
        typed, right = site.written(), site.new_words()
        message = f'The {_DIALECT_NAMES[dialect]} spelling of "{typed}" is "{right}".'
        code: Code = "misspelling" if is_chosen else "consistency"
        if not is_chosen:
            message += " This document mostly spells that way."
        yield Finding(*_span(draft, token, token), code, message, (right,), 1.0, "dialect")
    if preferences.highlight_below:
        yield from _highlights(draft, preferences.highlight_below, is_free & ~misspelt)


def _breaches(usage: Usage, dialect: Dialect) -> Ints:
    """The draft's words that a dialect spells otherwise."""
    words = usage.draft.counts.words
    return words.compress(usage.draft.models.lexicon.respelt(words, dialect) != words)


def _inconsistencies(usage: Usage) -> tuple[Dialect, Ints]:
    """The dialect that the draft breaks least, and the breaches that go against its clear habit."""
    breaches = {each: _breaches(usage, each) for each in DIALECTS}
    uses = {each: usage.draft.counts[wrong].sum() for each, wrong in breaches.items()}
    dialect = min(DIALECTS, key=uses.__getitem__)
    wrong = breaches[dialect]
    # To break another dialect is to keep this one, but UK and Oxford spelling mostly agree.
    observances = uses["us"] if dialect != "us" else uses["oxford"]
    if len(wrong) and observances < max(_FEWEST_USES, _MAJORITY * uses[dialect]):
        right = usage.draft.models.lexicon.respelt(wrong, dialect)
        wrong = wrong[usage.in_draft(right) >= 2 * usage.in_draft(wrong)]
    return dialect, wrong


def in_figures(log10: float) -> str:
    """A ratio to one significant figure."""
    if log10 >= 6:
        return "over a million"
    ratio = max(10**log10, 1)
    return f"about {round(ratio, -int(math.log10(ratio))):,.0f}"


def _highlights(draft: Draft, probability: float, eligible: Bools) -> Iterator[Finding]:
    """Runs of words that the n-grams of every model that knows them put below `probability`."""
    models = draft.models
    ids = models.to_base(draft.ids)
    log10 = models.base.table.score(ids).log10
    for user_model in models.user_models:
        own = user_model.to_own(draft.ids)
        np.maximum(
            log10, user_model.model.table.score(own).log10, out=log10, where=own != UNKNOWN_ID
        )
    is_low = (log10 < math.log10(probability)) & models.lexicon.has(WORD)[ids] & eligible
    for first, stop in np.flatnonzero(np.diff(is_low, prepend=False)).reshape(-1, 2).tolist():
        rarity = in_figures(-float(log10[first:stop].min()))
        subject = "This word" if stop - first == 1 else "The least likely of these words"
        message = f"{subject} has a chance of 1 in {rarity} here."
        yield Finding(*_span(draft, first, stop - 1), "improbable-phrase", message, (), 0.0)


def _span(draft: Draft, first: int, last: int) -> tuple[int, int, int]:
    return draft.paragraph_of(first), int(draft.starts[first]), int(draft.ends[last])
