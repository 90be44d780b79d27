"""Findings that a setting asks for outright: another dialect's spellings, and unlikely words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ngram_lsp.arrays import Bools, Ints
from ngram_lsp.checking.decoding import Verdict
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.messages import Wording, in_figures
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_tokens
from ngram_lsp.model.lexicon import WORD, Shape
from ngram_lsp.preferences import Dialect, Preferences

_DIALECT_NAMES: dict[Dialect, str] = {"us": "US", "uk": "UK", "oxford": "Oxford"}


def by_rule(
    draft: Draft,
    preferences: Preferences,
    accepted: frozenset[str],
    verdicts: Sequence[Verdict],
    bounds: Ints,
    wording: Wording,
) -> Iterator[Finding]:
    """None of them overlaps a verdict."""
    if preferences.dialect == "any" and not preferences.highlight_below:
        return
    is_free = ~foreign_tokens(draft, draft.ids, draft.shapes, bounds)
    is_free &= ~np.isin(draft.ids, [draft.id(word) for word in accepted])
    for verdict in verdicts:
        is_free[verdict.span.start : verdict.span.stop] = False
    # With capitals inside a sentence it is a name, as in the Labor Party or Pearl Harbor.
    is_plain = (draft.shapes == Shape.LOWER) | (np.roll(draft.ids, 1) == START_ID)
    wrong, _ = draft.models.lexicon.respellings(preferences.dialect)
    misspelt = np.isin(draft.ids, wrong) & is_free & is_plain
    for token in np.flatnonzero(misspelt).tolist():
        typed, right = draft.written(token), wording.cased(int(draft.ids[token]), token)
        message = f'The {_DIALECT_NAMES[preferences.dialect]} spelling of "{typed}" is "{right}".'
        yield Finding(*_span(draft, token, token), "misspelling", message, (right,), 1.0)
    if preferences.highlight_below:
        yield from _highlights(draft, preferences.highlight_below, is_free & ~misspelt)


def _highlights(draft: Draft, probability: float, eligible: Bools) -> Iterator[Finding]:
    """Runs of words that the n-grams of every model that knows them put below `probability`."""
    models = draft.models
    ids = models.to_base(draft.ids)
    log10 = models.base.table.score(ids).log10
    for extra in models.extras:
        own = extra.to_own(draft.ids)
        np.maximum(log10, extra.model.table.score(own).log10, out=log10, where=own != UNKNOWN_ID)
    is_low = (log10 < math.log10(probability)) & models.lexicon.has(WORD)[ids] & eligible
    for first, stop in np.flatnonzero(np.diff(is_low, prepend=False)).reshape(-1, 2).tolist():
        rarity = in_figures(-float(log10[first:stop].min()))
        subject = "This word" if stop - first == 1 else "The least likely of these words"
        message = f"{subject} has a chance of 1 in {rarity} here."
        yield Finding(*_span(draft, first, stop - 1), "improbable-phrase", message, (), 0.0)


def _span(draft: Draft, first: int, last: int) -> tuple[int, int, int]:
    return draft.paragraph_of(first), int(draft.starts[first]), int(draft.ends[last])
