"""The kinds of text in a user model, such as mail and a manual, each with n-grams of its own.

Each source is at least one: its passages are clustered by which common tokens they use.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import START_ID
from ngram_lsp.model.lexicon import Lexicon

SECTION = "genres"

_MOST_SOURCES = 6  # that are kept apart; more are taken for one mixed source
_STYLE_TOKENS = 1000
_PASSAGE, _MOST_PASSAGES = 100, 20_000  # tokens; passages grow with the text past the second
_MOST_GENRES, _EM_ROUNDS = 12, 3
_SMOOTHING = 300  # tokens of the whole text that are added to each cluster
_LEAST_DIVERGENCE = 0.085  # between two genres: Jensen-Shannon, in nats
_UNPRUNED_TOKENS = 2_000_000  # a larger genre loses the n-grams that it has only once


class Genre(NamedTuple):
    table: BackoffTable
    counts: Ints  # by the model's own ids


def genres_of(model: Model) -> list[Genre]:
    """A model of one kind of text is its own only genre."""
    parts: dict[str, dict[str, Array]] = {}
    for key, array in (model.section(SECTION) or {}).items():
        number, _, name = key.partition("/")
        parts.setdefault(number, {})[name] = array
    genres = [Genre(BackoffTable.from_arrays(part), part["counts"]) for part in parts.values()]
    return genres or [Genre(model.table, Lexicon(model).counts)]


def learn_genres(
    sources: Sequence[Ints], vocabulary: Vocabulary, base: Model, options: NgramOptions
) -> dict[str, dict[str, Array]]:
    """The sections to add to a model of these texts: none if they are one text of one kind."""
    from ngram_lsp.lm.estimate import estimate  # not needed to complete

    commonest = np.argsort(Lexicon(base).counts)[-_STYLE_TOKENS:]
    telling = np.unique(vocabulary.ids([base.vocabulary.words[word] for word in commonest]))
    columns = np.zeros(len(vocabulary), np.int16)  # all other tokens join the first
    columns[telling] = np.arange(len(telling))
    if len(sources) > _MOST_SOURCES:
        sources = [np.concatenate(sources)]
    texts = [text for ids in sources if len(ids) for text in _kinds_of(ids, columns)]
    if len(texts) < 2:
        return {}
    arrays: dict[str, Array] = {}
    for number, ids in enumerate(texts):
        is_vast = len(ids) > _UNPRUNED_TOKENS and options.order > 2 and not options.prune
        table = estimate(
            ids, len(vocabulary), replace(options, prune=(0, 0, 1)) if is_vast else options
        )
        counts = {"counts": np.bincount(ids, minlength=len(vocabulary)).astype(np.uint32)}
        arrays |= {f"{number}/{name}": each for name, each in (table.to_arrays() | counts).items()}
    return {SECTION: arrays}


def _kinds_of(ids: Ints, columns: Ints) -> list[Ints]:
    starts, length = np.flatnonzero(ids == START_ID), max(_PASSAGE, len(ids) // _MOST_PASSAGES)
    passages = np.split(ids, starts[np.unique(starts // length, return_index=True)[1][1:]])
    uses = np.zeros((len(passages), columns.max() + 1), np.float32)
    for row, passage in zip(uses, passages, strict=True):
        row[columns[passage]] = 1
    labels = cluster(uses)
    kinds = (compress(passages, labels == label) for label in np.unique(labels))
    return [np.concatenate(list(kind)) for kind in kinds]


def cluster(counts: Floats) -> Ints:
    """A label for each row of counts, from a mixture of multinomials fitted by hard EM.

    Clusters are seeded where the fit is worst and merged where they hardly differ, both per
    token, so that a few letters stay apart from a long book while its chapters stay together.
    """
    prior = _SMOOTHING * (counts.sum(axis=0) + 1e-3) / counts.sum()

    def rates(labels: Ints) -> Floats:
        sums = (np.unique(labels)[:, None] == labels).astype(np.float32) @ counts + prior
        shares: Floats = sums / sums.sum(axis=1, keepdims=True)
        return shares

    wide = _with_neighbours(counts) + prior
    wide /= wide.sum(axis=1, keepdims=True)
    labels: Ints = np.zeros(len(counts), np.intp)
    is_tried = np.zeros(len(counts), bool)
    for _ in range(_MOST_GENRES - 1):
        known = rates(labels)
        misfit = (wide * np.log(wide)).sum(axis=1) - (wide @ np.log(known).T).max(axis=1)
        seed = (misfit * ~is_tried).argmax()
        is_tried[max(seed - 2, 0) : seed + 3] = True
        known = np.vstack([known, wide[seed]])
        for _ in range(_EM_ROUNDS):
            labels = _with_neighbours(counts @ np.log(known).T).argmax(axis=1)
            known = rates(labels)
    while len(names := np.unique(labels)) > 1:
        known = rates(labels)
        half = (known[:, None] * np.log(2 * known[:, None] / (known[:, None] + known))).sum(axis=2)
        divergence = (half + half.T) / 2 + np.diag(np.full(len(names), np.inf))
        if divergence.min() >= _LEAST_DIVERGENCE:
            break
        kept, merged = np.unravel_index(divergence.argmin(), divergence.shape)
        labels[labels == names[merged]] = names[kept]
    return labels


def _with_neighbours(values: Floats) -> Floats:
    """Each row plus the two beside it: text of one kind comes in runs, and chance does not."""
    padded = np.pad(values, [(1, 1), (0, 0)])
    return padded[:-2] + values + padded[2:]
