"""Fitting the classifier and its thresholds, on held-out text with and without planted mistakes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of, ranges, unpack_strings
from ngram_lsp.checking.candidates import KINDS, propose
from ngram_lsp.checking.candidates.misspellings import UNKNOWN_WORD
from ngram_lsp.checking.classifier import Classifier
from ngram_lsp.checking.decoding import group_starts
from ngram_lsp.checking.fit_thresholds import fit_thresholds
from ngram_lsp.checking.injector import EXCESS, CleanText, Mistake
from ngram_lsp.checking.own_words import OwnWords
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.records import FEATURE_NAMES, candidates_of, feature_rows
from ngram_lsp.checking.usage import Usage
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.adamw import Batch, fit_network
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import FeatureNetwork
from ngram_lsp.model.spelling import speller
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.model.spelling.index import index_of
from ngram_lsp.text.tokens import words_in

_MOST_WORDS = 3_600_000  # keeps the fit to a few minutes
_ROUNDS = 2  # of planting different mistakes in the same text
_DRAFT_WORDS = (30, 30_000)  # drafts are drawn between these lengths
_TOKENS_AT_ONCE = 40_000
# Edited text has mistakes of its own: this share of the rates that `plant` gives for ordinary text.
_UNLABELLED_SHARE = 0.2
_EXPOSURE = 10  # the classifier meets mistakes this many times as often as they are made
_LAYERS = (128, 48, 1)
_GROUPS_AT_ONCE, _EPOCHS = 512, 5


class Examples(NamedTuple):
    """Groups of rival candidates, each at one word."""

    features: Floats
    is_right: Bools
    sizes: Ints


class Lessons(NamedTuple):
    clean: Examples
    planted: Examples
    excess: float  # how many times as many mistakes were planted as such a text would hold


def fit_classifier(
    model: Model, sources: Sequence[Sequence[list[str]]], progress: Progress
) -> dict[str, Array]:
    """The checker's section, from sources, each a list of documents, that the model never read."""
    runs = as_drafts([text for source in sources for document in source for text in document])
    network = train(make_lessons(model, runs, progress), FEATURE_NAMES)
    progress("Choosing thresholds", 0.0)
    thresholds = fit_thresholds(Classifier(network, {}), Models(model), runs)
    return Classifier(network, thresholds).to_arrays()


def as_drafts(paragraphs: Sequence[str], most_words: int = _MOST_WORDS) -> list[Sequence[str]]:
    """The text as drafts, with about as many words in short ones as in long ones."""
    rng = np.random.default_rng(0)
    running = bounds_of(np.array([words_in([paragraph]) for paragraph in paragraphs]))
    lengths = np.geomspace(*_DRAFT_WORDS, 50)
    chances = lengths**-0.6 / (lengths**-0.6).sum()
    cuts = [0]
    while cuts[-1] < len(paragraphs):
        stop = running.searchsorted(running[cuts[-1]] + rng.choice(lengths, p=chances))
        cuts.append(min(int(stop), len(paragraphs)))
    share = most_words / max(running[-1], 1)
    return [paragraphs[start:stop] for start, stop in pairwise(cuts) if rng.random() < share]


def make_lessons(model: Model, runs: Sequence[Sequence[str]], progress: Progress) -> Lessons:
    models = Models(_with_fewer_typos(model))
    cuts = bounds_of(np.array([len(run) for run in runs]))
    draft = Draft(models, [text for run in runs for text in run])
    progress("Reading clean text", 0.0)
    clean = list(_examples(draft, cuts, None))

    text, planted, excess = CleanText(draft), list[Examples](), 0.0
    for done in range(_ROUNDS):
        progress("Planting mistakes", done / _ROUNDS)
        drawn = [mistake for kind in KINDS for mistake in kind.plant(text)]
        corrupted, tokens, mistakes = text.corrupted(drawn)
        planted += _examples(corrupted, cuts, dict(zip(tokens.tolist(), mistakes, strict=True)))
        excess += EXCESS * len(mistakes) / max(len(drawn), 1)
    return Lessons(_joined(clean), _joined(planted), excess)


def _with_fewer_typos(model: Model) -> Model:
    """Planted typos come from the stored list; real ones, but for the commonest, often do not."""
    arrays, vocabulary = dict(model.sections[speller.SECTION]), model.vocabulary
    if "typos.forms" in arrays:
        typos = [line.split() for line in unpack_strings(arrays["typos.forms"])]
        arrays["typos"] = index_of(
            (typed, vocabulary.id(meant))
            for number, (typed, meant) in enumerate(typos)
            if number % 2 or vocabulary.id(typed) != UNKNOWN_ID
        )
    return replace(model, sections={**model.sections, speller.SECTION: arrays})


def _joined(parts: list[Examples]) -> Examples:
    return Examples._make(map(np.concatenate, zip(*parts, strict=True)))


def _examples(whole: Draft, cuts: Ints, mistakes: dict[int, Mistake] | None) -> Iterator[Examples]:
    """At the mistakes or, in clean text, everywhere. `cuts` divide the paragraphs into drafts."""
    is_asked = np.full(len(whole.ids), mistakes is None)
    is_asked[list(mistakes or ())] = True
    offsets = whole.bounds[cuts]
    batches = np.append(group_starts(offsets[:-1] // _TOKENS_AT_ONCE), len(cuts) - 1)
    for first, stop in pairwise(batches.tolist()):
        tokens = np.arange(offsets[first], offsets[stop])
        bounds = whole.bounds[cuts[first] : cuts[stop] + 1] - offsets[first]
        text = Passages(whole, tokens, whole.ids[tokens], bounds, frozenset())
        found = candidates_of(text, propose(text, KINDS, is_asked[tokens]))
        found["position"] += offsets[first]
        splits = found["position"].searchsorted(offsets[first + 1 : stop])
        for run, candidates in enumerate(np.split(found, splits), first):
            draft = Draft(whole.models, whole.paragraphs[cuts[run] : cuts[run + 1]])
            candidates["position"] -= offsets[run]
            usage = Usage(draft)
            candidates = OwnWords(draft.models).resolve(candidates, usage)
            is_right = np.zeros(len(candidates), bool)
            is_kept = ~candidates["is_well_known_typo"]  # clean text has typos of its own
            if mistakes is not None:
                made = [mistakes[at] for at in (candidates["position"] + offsets[run]).tolist()]
                is_right = mends(draft, candidates, made)
                is_kept = np.isin(candidates["position"], candidates["position"][is_right])
            candidates = candidates.take(np.flatnonzero(is_kept))
            sizes = np.diff(group_starts(candidates["position"]), append=len(candidates))
            features = feature_rows(candidates, usage).astype(np.float16)
            yield Examples(features, is_right[is_kept], sizes)


def mends(draft: Draft, candidates: Array, mistakes: list[Mistake]) -> Bools:
    """Whether each candidate undoes the mistake at its position."""
    wanted = [(each.removes, *map(draft.id, each.meant), NO_WORD, NO_WORD)[:3] for each in mistakes]
    offered = np.column_stack([candidates[name] for name in ("removes", "first", "second")])
    is_unknown = candidates["kind"] == KINDS.index(UNKNOWN_WORD)
    is_right: Bools = (offered == np.reshape(wanted, (-1, 3))).all(axis=1) & ~is_unknown
    # Nothing tells a name that is misspelt beyond repair from one that is merely new.
    at = candidates["position"]
    is_beyond_repair = ~np.isin(at, at[is_right]) & (draft.shapes[at] == Shape.LOWER)
    is_one_word = np.array([each.removes == len(each.meant) == 1 for each in mistakes], bool)
    is_right |= is_unknown & is_beyond_repair & is_one_word
    return is_right


def loss_gradient(log_odds: Floats, is_right: Bools, sizes: Ints, unlabelled: float) -> Floats:
    """Of minus the log likelihood of each group's label: the edit that was planted, or none.

    A group with no label may still hold a mistake: `unlabelled` of them for each one planted.
    """
    odds, firsts = np.exp(log_odds.clip(-30, 30)), bounds_of(sizes)[:-1]
    total = np.repeat(np.add.reduceat(odds, firsts), sizes)
    is_planted = np.repeat(np.logical_or.reduceat(is_right, firsts), sizes)
    observed = np.where(is_planted, is_right, unlabelled * odds / (1 + unlabelled * total))
    gradient: Floats = (1 + unlabelled) * odds / (1 + (1 + unlabelled) * total) - observed
    return gradient


def train(lessons: Lessons, names: Sequence[str]) -> FeatureNetwork:
    """A network of the named features, whose odds are those of a mistake in ordinary text."""
    columns = [FEATURE_NAMES.index(name) for name in names]
    clean, planted = lessons.clean, lessons.planted
    of_planted = len(planted.sizes) * _EXPOSURE / max(lessons.excess, 1)
    share = of_planted / (of_planted + len(clean.sizes))
    starts = [bounds_of(each.sizes) for each in (clean, planted)]

    def draw_batch(rng: np.random.Generator) -> Batch:
        count, parts = int(rng.binomial(_GROUPS_AT_ONCE, share)), []
        for each, start, size in zip(
            (clean, planted), starts, (_GROUPS_AT_ONCE - count, count), strict=True
        ):
            groups = rng.integers(max(len(each.sizes), 1), size=size)
            rows = ranges(start[groups], each.sizes[groups])
            parts.append(Examples(each.features[rows], each.is_right[rows], each.sizes[groups]))
        batch = _joined(parts)

        def gradient(outputs: Floats) -> Floats:
            unlabelled = _UNLABELLED_SHARE / _EXPOSURE
            slopes = loss_gradient(outputs[:, 0], batch.is_right, batch.sizes, unlabelled)
            return slopes[:, None] / _GROUPS_AT_ONCE

        return batch.features.take(columns, axis=1).astype(np.float32), gradient

    steps = max(int(_EPOCHS * (len(clean.sizes) + of_planted)) // _GROUPS_AT_ONCE, 500)
    network = fit_network(draw_batch, _LAYERS, steps, decay=0.05, rotated=True)
    network.biases[-1] -= math.log(_EXPOSURE)
    return FeatureNetwork(names, network)
