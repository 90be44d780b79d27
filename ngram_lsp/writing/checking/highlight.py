"""Plain highlighting: every run of words below a chosen probability, mistaken or not."""

import math
from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Bools
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.writing.checking.finding import Finding
from ngram_lsp.writing.checking.wording import in_figures
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.lexicon import WORD


def highlights(draft: Draft, probability: float, eligible: Bools) -> Iterator[Finding]:
    """A word counts if the n-grams of every model that knows it put it below `probability`."""
    models = draft.models
    ids = models.to_base(draft.ids)
    log10 = np.where(ids == UNKNOWN_ID, -np.inf, models.base.table.score(ids).log10)
    for extra in models.extras:
        own = extra.to_own(draft.ids)
        np.maximum(log10, extra.model.table.score(own).log10, out=log10, where=own != UNKNOWN_ID)
    is_word = models.lexicon.has(WORD)[ids]
    is_low = (log10 < math.log10(probability)) & is_word & eligible
    for first, stop in np.flatnonzero(np.diff(is_low, prepend=False)).reshape(-1, 2).tolist():
        rarity = in_figures(-float(log10[first:stop].min()))
        subject = "This word" if stop - first == 1 else "The least likely of these words"
        yield Finding(
            draft.paragraph_of(first),
            int(draft.starts[first]),
            int(draft.ends[stop - 1]),
            "improbable-phrase",
            f"{subject} has a chance of 1 in {rarity} here.",
            (),
            0.0,
        )
