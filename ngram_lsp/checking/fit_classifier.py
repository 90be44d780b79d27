"""Fitting the judge on held-out text with mistakes planted in it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints, bounds_of, ranges
from ngram_lsp.checking import classifier, error_injector
from ngram_lsp.checking.habits import Habits
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.repairs import Kind
from ngram_lsp.checking.suspects import find_suspects
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress
from ngram_lsp.model.adamw import Batch, fit_network
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language import Language
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import speller

# Confidence is calibrated for a first draft with a mistake in this share of its words.
DRAFT_RATE = 0.01
_LAYERS = (128, 48, 1)
_GROUPS_AT_ONCE = 512
_EPOCHS = 8
_ROUNDS = 2  # of planting different mistakes in the same text
_DRAFT_WORDS = (30, 30_000)  # drafts are drawn between these lengths, evenly on a log scale


class Examples(NamedTuple):
    """Groups of rival repairs, each at one word. At most one in a group is right."""

    evidence: Floats
    is_right: Bools
    sizes: Ints


def fit_checker(
    model: Model, sources: Sequence[Sequence[list[str]]], language: Language, progress: Progress
) -> dict[str, Array]:
    """The `checker` section, from sources, each a list of documents, that the model never read."""
    paragraphs = [text for source in sources for document in source for text in document]
    words = _ROUNDS * sum(paragraph.count(" ") + 1 for paragraph in paragraphs)
    return train_judge(make_examples(model, paragraphs, language, words, progress))


def make_examples(
    model: Model, paragraphs: Sequence[str], language: Language, words: int, progress: Progress
) -> Examples:
    models = Models(_with_half_the_typos(model))
    planter = error_injector.Planter(models, language)
    parts = []
    for done, excerpt in _excerpts(paragraphs, words):
        clean = Draft(models, excerpt)
        parts.append(_examples(clean, planter.plant(clean)))
        progress("Planting mistakes", done)
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _with_half_the_typos(model: Model) -> Model:
    """Planted typos come from the stored list; real ones often do not."""
    arrays = dict(model.sections[speller.SECTION])
    if "typos" in arrays:
        arrays["typos"] = arrays["typos"][::2].copy()
    return replace(model, sections={**model.sections, speller.SECTION: arrays})


def _excerpts(paragraphs: Sequence[str], words: int) -> Iterator[tuple[float, Sequence[str]]]:
    """Runs of paragraphs, round and round, with as many words in short runs as in long ones."""
    rng = np.random.default_rng(0)
    running = bounds_of(np.array([paragraph.count(" ") + 1 for paragraph in paragraphs]))
    first = done = 0
    while done < words:
        length = int(math.exp(rng.uniform(*np.log(_DRAFT_WORDS))))
        for _ in range(max(int((_DRAFT_WORDS[1] / length) ** 0.6), 1)):
            stop = min(int(running.searchsorted(running[first] + length)), len(paragraphs))
            done += running[stop] - running[first]
            yield min(done / words, 1), paragraphs[first:stop]
            first = stop % len(paragraphs)
            if done >= words:
                return


def _examples(clean: Draft, planted: list[error_injector.Mistake]) -> Examples:
    draft, anchors = error_injector.apply(clean, planted)
    habits = Habits(draft)
    text = Passages(draft, draft.ids, draft.shapes, draft.bounds, frozenset())
    suspects = habits.with_own_words(find_suspects(text))

    truth = np.full((len(draft.ids) + 2, 3), -2)
    is_muddied = np.zeros(len(draft.ids) + 2, bool)
    for anchor, mistake in zip(anchors.tolist(), planted, strict=True):
        # Words that no model knows are numbered by the draft that holds them.
        meant = [w if w < clean.models.size else draft.id(clean.word(w)) for w in mistake.meant]
        truth[anchor] = mistake.repair, *meant
        typed_words = 2 if mistake.repair in (Kind.MERGE, Kind.RESPACE, Kind.SWAP) else 1
        is_muddied[anchor - 1 : anchor + typed_words + (mistake.repair != Kind.INSERT)] = True

    at, kinds = suspects["position"], suspects["kind"]
    proposed = np.c_[
        np.where(kinds == Kind.OWN_WORD, Kind.REPLACE, kinds), suspects["first"], suspects["second"]
    ]
    is_right = (proposed == truth[at]).all(axis=1)
    is_solved = np.zeros(len(truth), bool)
    is_solved[at[is_right]] = True
    # Nothing tells a name that is misspelt beyond repair from one that is merely new.
    is_beyond_repair = (truth[at, 0] == Kind.REPLACE) & ~is_solved[at]
    is_right |= (kinds == Kind.UNKNOWN_WORD) & is_beyond_repair & (draft.shapes[at] == Shape.LOWER)
    is_solved[at[is_right]] = True
    # Beside a mistake the text is not clean, and held-out text has typos of its own.
    is_muddied[at[suspects["is_well_known_typo"]]] = True
    kept = is_solved[at] | ~is_muddied[at]
    suspects = suspects[kept]
    evidence = np.hstack([suspects["evidence"], habits.evidence(suspects)], dtype=np.float16)
    sizes = np.diff(classifier.group_starts(suspects["position"]), append=len(suspects))
    return Examples(evidence, is_right[kept], sizes)


def train_judge(examples: Examples) -> dict[str, Array]:
    """By the likelihood of each group's right repair, or of none, under a softmax."""
    starts = bounds_of(examples.sizes)

    def draw_batch(rng: np.random.Generator) -> Batch:
        groups = rng.integers(len(examples.sizes), size=_GROUPS_AT_ONCE)
        sizes = examples.sizes[groups]
        rows, firsts = ranges(starts[groups], sizes), bounds_of(sizes)[:-1]

        def loss_gradient(outputs: Floats) -> Floats:
            odds = np.exp(outputs[:, 0].clip(-20, 40))
            chances = odds / np.repeat(1 + np.add.reduceat(odds, firsts), sizes)
            gradient: Floats = (chances - examples.is_right[rows])[:, None] / _GROUPS_AT_ONCE
            return gradient

        return examples.evidence[rows].astype(np.float32), loss_gradient

    steps = max(_EPOCHS * len(examples.sizes) // _GROUPS_AT_ONCE, 500)
    network = fit_network(draw_batch, _LAYERS, steps, decay=0.05)
    network.biases[-1] += math.log(DRAFT_RATE / error_injector.RATE)
    return network.to_arrays(classifier.NAME)
