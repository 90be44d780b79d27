"""How often writers type one real word for another, estimated from text that no one has labelled.

Where the model is nearly sure of another word, either the writer slipped or the model is wrong.
Edited text shows how often the model is wrong; what unedited text has beyond that are the slips.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.checking.candidates import bigram_gain
from ngram_lsp.checking.edits import Edits
from ngram_lsp.checking.features.in_passage import Windows
from ngram_lsp.model.adamw import Batch, fit_network
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import speller
from ngram_lsp.model.spelling.candidate_table import NO_WORD, CandidateTable
from ngram_lsp.model.spelling.speller import OBSERVED_STEP

_SURE, _POSSIBLE = 2.4, 1.2  # log10 gains: to count a place, and to share in the count
_STRETCH, _MARGIN = 200_000, 5  # tokens
_EXCESS_OF_ERRORS = 1.3  # the model is wrong this much more often in unedited text
_PRIOR_SLIPS = 1.5  # each pair starts as this many slips made at the rate of pairs like it
_LARGEST_CORRECTION = 1.5
_WELL_KNOWN_LOG10 = -1.3
_PAIRS_AT_ONCE = 4096


def learn_confusions(
    models: Models, unedited: Ints, edited: Ints, well_known: Iterable[Sequence[str]] = ()
) -> dict[str, Array]:
    """For each row of the candidate table, log10 of its rate over the error model's guess.

    `well_known` are pairs, of the word typed and the word meant, common whatever the counts.
    """
    table = models.speller.table
    typed, rows = table.pairs()
    guess = speller.channel_log10(table.log10(rows), table.traits)
    lexicon = models.lexicon
    is_real = lexicon.is_ordinary()
    pairs = np.flatnonzero(is_real[typed] & (table.second == NO_WORD))
    # Word ids do not tell a slip from a name, so words that are mostly names are not counted.
    is_plain = is_real & (lexicon.capital_share < 128)
    features = _features(models, typed[pairs], table, pairs, guess[pairs])

    places = [_doubtful_places(models, table, ids, is_plain) for ids in (unedited, edited)]
    uses = np.bincount(unedited, minlength=models.base_size)[table.first[pairs]]
    uses *= is_plain[typed[pairs]]
    rates = 10.0**guess
    for _ in range(3):
        # Several words may suit a place; each round shares it out by the last round's rates.
        seen, mistaken = (_shares(*each, rates)[pairs] for each in places)
        mistaken = mistaken * _EXCESS_OF_ERRORS * len(unedited) / len(edited)
        typical = _typical_rates(features, seen - mistaken, uses)
        slips = np.maximum(seen - mistaken - np.sqrt(mistaken), 0)
        rates[pairs] = (slips + _PRIOR_SLIPS) / (uses + _PRIOR_SLIPS / typical)

    # Only the rates' proportions are known, as the model is sure of some slips only.
    scale = (uses * 10.0 ** guess[pairs]).sum() / (uses * rates[pairs]).sum()
    correction = np.zeros(len(rows))
    correction[pairs] = np.log10(rates[pairs] * scale) - guess[pairs]
    largest = np.where(is_plain[typed], _LARGEST_CORRECTION, 0)
    correction = correction.clip(-_LARGEST_CORRECTION, largest)
    for wrong, right in well_known:
        row = (typed == models.id(wrong)) & (table.first == models.id(right))
        correction[row] = np.maximum(correction[row], _WELL_KNOWN_LOG10 - guess[row])
    return {"observed": np.rint(correction / OBSERVED_STEP).astype(np.int8)}


def _doubtful_places(
    models: Models, table: CandidateTable, ids: Ints, is_plain: Bools
) -> tuple[Ints, Ints, Floats]:
    """The place, the table's row and the log10 gain of each word that suits better."""
    places, rows, gains = map(
        np.concatenate, zip(*_gains(models, table, ids, is_plain), strict=True)
    )
    kept = np.isin(places, places[gains > _SURE]) & (gains > _POSSIBLE)
    return np.unique(places[kept], return_inverse=True)[1], rows[kept], gains[kept]


def _gains(
    models: Models, table: CandidateTable, ids: Ints, is_plain: Bools
) -> Iterator[tuple[Ints, Ints, Floats]]:
    scorers, counts = models.scorers, models.speller.log10_counts
    for first in range(0, len(ids), _STRETCH):
        some = ids[first : first + _STRETCH]
        at = _MARGIN + np.flatnonzero(is_plain[some[_MARGIN:-_MARGIN]])
        edits, rows = Edits.from_table(table, some[at], at), table.rows(some[at])[1]
        for scorer in scorers.classes, scorers.words:
            kept = np.flatnonzero((bigram_gain(scorer, some, edits) > 0) & (edits.adds == 1))
            edits, rows = edits.select(kept), rows[kept]
        windows = Windows(some, edits)
        gain = np.mean(
            [
                (windows.edited(each).log10 - windows.typed(each, each.in_context(some)).log10)
                for each in scorers
            ],
            axis=0,
        ).sum(axis=1)
        if cloze := models.cloze:
            typed, meant, is_filled = some[edits.position], edits.first, edits.removes == 1
            of_typed, of_meant = cloze.suitability(some, edits.position, is_filled, (typed, meant))
            gain = (gain + of_meant - of_typed + counts[meant] - counts[typed]) / 2
        yield first + edits.position, rows, gain


def _shares(places: Ints, rows: Ints, gains: Floats, rates: Floats) -> Floats:
    odds = rates[rows] * 10.0**gains
    return np.bincount(rows, odds / np.bincount(places, odds)[places], len(rates)) + 0.0


def _features(
    models: Models, typed: Ints, table: CandidateTable, rows: Ints, guess: Floats
) -> Floats:
    words, counts = models.base.vocabulary.words, models.speller.log10_counts
    meant, traits = table.first[rows], table.traits[rows]
    lengths = np.array([len(word) for word in words])
    initials = np.array([ord(word[0]) for word in words])
    columns = [
        guess,
        *((traits >> bit) & 1 for bit in range(1, 8)),
        counts[typed],
        counts[meant],
        np.maximum(counts[typed] - counts[meant], 0),
        np.log(lengths[meant]),
        lengths[typed] < lengths[meant],
        lengths[typed] > lengths[meant],
        initials[typed] != initials[meant],
    ]
    return np.array(columns, np.float32).T


def poisson_gradient(log_ratios: Floats, expected: Floats, observed: Floats) -> Floats:
    """Of minus the log likelihood of the counts, when each mean is `expected` times its ratio."""
    gradient: Floats = expected * np.exp(log_ratios.clip(max=8)) - observed
    return gradient


def _typical_rates(features: Floats, slips: Floats, uses: Ints) -> Floats:
    """By Poisson regression, drawing most the pairs that had most chances to be confused."""
    weights = np.sqrt(uses)
    running, overall = weights.cumsum(), max(slips.sum(), 1) / uses.sum()

    def draw_batch(rng: np.random.Generator) -> Batch:
        rows = running.searchsorted(rng.random(_PAIRS_AT_ONCE) * running[-1], "right")

        def gradient(outputs: Floats) -> Floats:
            slopes = poisson_gradient(outputs[:, 0], overall * uses[rows], slips[rows])
            slopes /= weights[rows]
            return slopes[:, None]

        return features[rows], gradient

    network = fit_network(draw_batch, (1,), 1500, rate=0.02)
    typical: Floats = overall * np.exp(network(features)[:, 0])
    return typical
