"""Fitting the mixture's gate and judge, by replaying writers whom the base model has not read."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, cycle

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.adamw import Batch, fit_network
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import Network
from ngram_lsp.prediction.components import COMPONENTS, Evidence
from ngram_lsp.prediction.mixture import (
    SHORTLIST,
    Prediction,
    Weights,
    blocks,
    corrections,
    evidence_for,
    tilted,
    with_context,
)

Document = list[str]
Source = Sequence[Document]  # by one writer or project
Replay = Iterator[tuple[Evidence, Ints]]  # with the tokens that did come

_FEWEST_WORDS = 20_000
_GATE_TOKENS, _JUDGE_TOKENS = 400_000, 2_100_000
_SITTING_WORDS = 5_000  # replayed with one personal model
_DRAFT_WORDS = (100, 8_000)
_HISTORY_WORDS = (0, 0, 0, 0, 150, 150, 1_500, 10_000, 40_000, 150_000, 150_000, 150_000)
# How often the personal model is of unrelated text; a short one seldom covers the writer's range.
_STRANGER_SHARES, _SHORT_HISTORY = (0.15, 0.7), 2_000
_BATCH = 256


def fit_mixture(
    base: Model, sources: Sequence[Source], learn_personal: Callable[[list[Document]], Model]
) -> dict[str, Array] | None:
    """The mixture's section for a model, or None if there is too little held-out text."""
    sources = [source for source in sources if any(map(_words_in, source))]
    words = sum(_words_in(document) for source in sources for document in source)
    if words < _FEWEST_WORDS:
        return None
    replay = _replay(base, sources, learn_personal)
    gate = _fit_gate(replay, min(words, _GATE_TOKENS))
    return Weights(gate, _fit_judge(replay, min(words, _JUDGE_TOKENS), gate)).to_arrays()


def _replay(
    base: Model, sources: Sequence[Source], learn_personal: Callable[[list[Document]], Model]
) -> Replay:
    rng = np.random.default_rng(0)
    unaided = Models(base)
    # Each source is gone through from start to end, so that little is replayed twice.
    places = [(0, 0)] * len(sources)
    for turn in cycle(range(len(sources))):
        source = sources[turn]
        (document, paragraph), replayed = places[turn], set()
        drafts: list[Document] = []
        while sum(map(_words_in, drafts)) < _SITTING_WORDS:
            words = np.exp(rng.uniform(*np.log(_DRAFT_WORDS)))
            drafts.append(_opening(source[document][paragraph:], words))
            replayed.add(document)
            paragraph += len(drafts[-1])
            if paragraph >= len(source[document]) or rng.random() < 0.3:
                document, paragraph = (document + 1) % len(source), 0
        places[turn] = document, paragraph

        others = [other for number, other in enumerate(source) if number not in replayed]
        length, stranger = int(rng.choice(_HISTORY_WORDS)), int(rng.integers(len(sources)))
        if rng.random() < _STRANGER_SHARES[length < _SHORT_HISTORY] and stranger != turn:
            others = list(sources[stranger])
        shuffled = [text for number in rng.permutation(len(others)) for text in others[number]]
        history = _opening(shuffled, length)
        models = Models(base, [learn_personal([history])]) if _words_in(history) else unaided
        for paragraphs in drafts:
            draft = Draft(models, paragraphs)
            tokens = draft.ids.copy()
            words_used, first_uses = np.unique(tokens, return_index=True)
            tokens[first_uses[words_used >= models.size]] = UNKNOWN_ID
            for block in blocks(len(tokens)):
                yield evidence_for(models, draft.ids, draft.size, block), tokens[block]


def _opening(paragraphs: list[str], words: float) -> list[str]:
    """The fewest paragraphs that hold so many words."""
    before = accumulate((paragraph.count(" ") + 1 for paragraph in paragraphs), initial=0)
    return [text for text, total in zip(paragraphs, before, strict=False) if total < words]


def _words_in(document: Document) -> int:
    return sum(paragraph.count(" ") + 1 for paragraph in document if paragraph)


def _examples(
    replay: Replay, count: int, describe: Callable[[Evidence, Ints], tuple[Array, ...]]
) -> list[Array]:
    columns: list[Array] = []
    filled = 0
    while filled < count:
        evidence, tokens = next(replay)
        rows = np.flatnonzero(tokens != START_ID)[: count - filled]
        described = describe(evidence, tokens)
        columns = columns or [np.empty((count, *new.shape[1:]), new.dtype) for new in described]
        for column, new in zip(columns, described, strict=True):
            column[filled : filled + len(rows)] = new[rows]
        filled += len(rows)
    return columns


def _fit_gate(replay: Replay, count: int) -> Network:
    def describe(evidence: Evidence, tokens: Ints) -> tuple[Array, ...]:
        likelihoods = evidence.probabilities(tokens[:, None])[:, 0]
        return evidence.context_features(), evidence.starting_weights, likelihoods

    context, starting, likelihoods = _examples(replay, count, describe)

    def draw_batch(rng: np.random.Generator) -> Batch:
        rows = rng.integers(count, size=_BATCH)

        def gradient(logits: Floats) -> Floats:
            shares = tilted(starting[rows], logits)
            joint = shares * (likelihoods[rows] + 1e-20)
            excess: Floats = shares - joint / joint.sum(axis=1, keepdims=True)
            return excess / _BATCH

        return context[rows], gradient

    return fit_network(draw_batch, (64, len(COMPONENTS)), 8 * count // _BATCH, decay=0.1)


def _fit_judge(replay: Replay, count: int, gate: Network) -> Network:
    def describe(evidence: Evidence, tokens: Ints) -> tuple[Array, ...]:
        prediction = Prediction(evidence, Weights(gate))
        is_right = prediction.shortlist == tokens[:, None]
        right = np.where(is_right.any(axis=1), is_right.argmax(axis=1), SHORTLIST)
        features = prediction.word_features().astype(np.float16)
        return features, prediction.context, prediction.unjudged, right

    features, context, unjudged, right = _examples(replay, count, describe)

    def draw_batch(rng: np.random.Generator) -> Batch:
        rows = rng.integers(count, size=_BATCH)

        def gradient(outputs: Floats) -> Floats:
            excess = tilted(unjudged[rows], corrections(outputs))
            excess[np.arange(_BATCH), right[rows]] -= 1
            return excess[:, :-1].reshape(-1, 1) / _BATCH

        return with_context(features[rows], context[rows]), gradient

    return fit_network(draw_batch, (128, 48, 1), 4 * count // _BATCH, decay=0.1)
