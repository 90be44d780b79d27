"""Fitting the gate and the reranker, by replaying writers whom the base model has not read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, cycle

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.adamw import Batch, fit_network
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.model.network import FeatureNetwork, feature_matrix
from ngram_lsp.prediction.components import components_of
from ngram_lsp.prediction.context import Candidates, Context
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.mixture import Mixture, tilted
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.prediction.reranker import SHORTLIST, Prediction, reranked
from ngram_lsp.prediction.weights import Weights
from ngram_lsp.text.tokens import words_in

Document = list[str]
Source = Sequence[Document]  # by one writer or project
Block = tuple[Callable[[], Context], Ints]  # what makes its context, and the tokens that did come
Replay = Iterator[Block]

_FEWEST_WORDS = 20_000
_GATE_TOKENS, _RERANKER_TOKENS = 200_000, 600_000
_SITTING_WORDS = 2_000  # replayed with one personal model
_DRAFT_WORDS = (100, 6_000)
_HISTORY_WORDS = (0, 0, 0, 0, 150, 150, 1_500, 10_000, 40_000, 150_000, 150_000, 150_000)
# How often the personal model is of unrelated text; a short one seldom covers the writer's range.
_STRANGER_SHARES, _SHORT_HISTORY = (0.15, 0.7), 2_000
_LEAVING_SHARE = 0.3  # of drafts, after which the rest of the document is passed over
_OPENING_COPIES = 4  # of a paragraph's first token; these are few, and unlike all others
_BATCH = 256
_GATE_LAYERS, _RERANKER_LAYERS = (64,), (128, 48)
_GATE_EPOCHS, _RERANKER_EPOCHS = 8, 4
_DECAY = 0.1


def fit_mixture(
    base: Model, sources: Sequence[Source], learn_personal: Callable[[list[Document]], Model]
) -> dict[str, Array] | None:
    """The mixture's section for a model, or None if there is too little held-out text."""
    sources = [source for source in sources if any(map(words_in, source))]
    words = sum(words_in(document) for source in sources for document in source)
    if words < _FEWEST_WORDS:
        return None
    replay = _replay(base, sources, learn_personal)
    gated = _fit_gate(replay, min(words, _GATE_TOKENS))
    reranker = _fit_reranker(replay, min(words, _RERANKER_TOKENS), gated)
    return replace(gated, reranker=reranker).to_arrays()


def _replay(
    base: Model, sources: Sequence[Source], learn_personal: Callable[[list[Document]], Model]
) -> Replay:
    rng = np.random.default_rng(0)
    unaided = Predictor(Models(base))
    # Each source is gone through from start to end, so that little is replayed twice.
    places = [(0, 0)] * len(sources)
    for turn in cycle(range(len(sources))):
        source = sources[turn]
        (document, paragraph), replayed = places[turn], set()
        drafts: list[Document] = []
        while sum(map(words_in, drafts)) < _SITTING_WORDS:
            words = np.exp(rng.uniform(*np.log(_DRAFT_WORDS)))
            drafts.append(_opening(source[document][paragraph:], words))
            replayed.add(document)
            paragraph += len(drafts[-1])
            if paragraph >= len(source[document]) or rng.random() < _LEAVING_SHARE:
                document, paragraph = (document + 1) % len(source), 0
        places[turn] = document, paragraph

        others = [other for number, other in enumerate(source) if number not in replayed]
        length, stranger = int(rng.choice(_HISTORY_WORDS)), int(rng.integers(len(sources)))
        if rng.random() < _STRANGER_SHARES[length < _SHORT_HISTORY] and stranger != turn:
            others = list(sources[stranger])
        shuffled = [text for number in rng.permutation(len(others)) for text in others[number]]
        history = _opening(shuffled, length)
        personal = [learn_personal([history])] if words_in(history) else []
        predictor = Predictor(Models(base, personal)) if personal else unaided
        for paragraphs in drafts:
            yield from _replay_draft(predictor, Draft(predictor.models, paragraphs))


def _replay_draft(predictor: Predictor, draft: Draft) -> Replay:
    text, tokens = History.of(draft), draft.ids.copy()
    words_used, first_uses = np.unique(tokens, return_index=True)
    tokens[first_uses[words_used >= draft.models.size]] = UNKNOWN_ID
    for block in predictor.blocks(len(tokens)):
        yield partial(predictor.context, text, draft.size, block), tokens[block]


def _opening(paragraphs: list[str], words: float) -> list[str]:
    """The fewest paragraphs that hold so many words."""
    before = accumulate((words_in([paragraph]) for paragraph in paragraphs), initial=0)
    return [text for text, total in zip(paragraphs, before, strict=False) if total < words]


def _examples(
    replay: Replay, count: int, describe: Callable[[Context, Ints], tuple[Array, ...]]
) -> list[Array]:
    def described_block(block: Block) -> tuple[Ints, tuple[Array, ...]]:
        make_context, tokens = block
        context = make_context()
        opens_paragraph = (context.sentence_lengths == 1) & (context.sentence_places > 0)
        copies = np.where(opens_paragraph, _OPENING_COPIES, tokens != START_ID)
        return np.arange(len(tokens)).repeat(copies), describe(context, tokens)

    columns: list[Array] = []
    filled = 0
    for rows, described in in_parallel(described_block, replay):
        rows = rows[: count - filled]
        columns = columns or [np.empty((count, *new.shape[1:]), new.dtype) for new in described]
        for column, new in zip(columns, described, strict=True):
            column[filled : filled + len(rows)] = new[rows]
        if (filled := filled + len(rows)) == count:
            break
    return columns


def _fit_gate(replay: Replay, count: int) -> Weights:
    make_context, _ = next(replay)
    context = make_context()
    sample = Mixture(context, components_of(context), Weights())
    inputs, components = list(sample.features), list(sample.components)

    def describe(context: Context, tokens: Ints) -> tuple[Array, ...]:
        mixture = Mixture(context, components_of(context), Weights())
        likelihoods = mixture.by_component(Candidates(context, tokens[:, None]))
        features = feature_matrix(mixture.features, inputs)
        return features, mixture.priors, np.hstack(list(likelihoods.values()))

    features, priors, likelihoods = _examples(replay, count, describe)

    def draw_batch(rng: np.random.Generator) -> Batch:
        rows = rng.integers(count, size=_BATCH)
        return features[rows], partial(gate_gradient, priors[rows], likelihoods[rows])

    sizes, steps = (*_GATE_LAYERS, len(components)), _GATE_EPOCHS * count // _BATCH
    network = fit_network(draw_batch, sizes, steps, decay=_DECAY, rotated=True)
    return Weights(FeatureNetwork(inputs, network), components)


def gate_gradient(priors: Floats, likelihoods: Floats, logits: Floats) -> Floats:
    """Of the mean of minus the log of the mixture's probability: shares less posteriors."""
    shares = tilted(priors, logits)
    joint = shares * (likelihoods + 1e-20)
    gradient: Floats = (shares - joint / joint.sum(axis=1, keepdims=True)) / len(priors)
    return gradient


def _fit_reranker(replay: Replay, count: int, gated: Weights) -> FeatureNetwork:
    def unranked(context: Context) -> Prediction:
        return Prediction(Mixture(context, components_of(context), gated), None)

    make_context, _ = next(replay)
    sample = unranked(make_context())
    word_inputs, context_inputs = list(sample.word_features()), list(sample.mixture.features)

    def describe(context: Context, tokens: Ints) -> tuple[Array, ...]:
        prediction = unranked(context)
        is_right = prediction.shortlist == tokens[:, None]
        return (
            feature_matrix(prediction.word_features(), word_inputs).astype(np.float16),
            feature_matrix(prediction.mixture.features, context_inputs),
            prediction.outcomes,
            np.where(is_right.any(axis=1), is_right.argmax(axis=1), SHORTLIST),
        )

    of_words, of_context, outcomes, right = _examples(replay, count, describe)

    def draw_batch(rng: np.random.Generator) -> Batch:
        rows = rng.integers(count, size=_BATCH)
        shared = of_context[rows, None].repeat(SHORTLIST, axis=1)
        features = np.concatenate([of_words[rows], shared], axis=2, dtype=np.float32)
        gradient = partial(reranker_gradient, outcomes[rows], right[rows])
        return features.reshape(_BATCH * SHORTLIST, -1), gradient

    steps = _RERANKER_EPOCHS * count // _BATCH
    network = fit_network(draw_batch, (*_RERANKER_LAYERS, 1), steps, decay=_DECAY, rotated=True)
    return FeatureNetwork([*word_inputs, *context_inputs], network)


def reranker_gradient(outcomes: Floats, right: Ints, outputs: Floats) -> Floats:
    """Of the mean of minus the log of the right outcome's probability."""
    excess = reranked(outcomes, outputs)
    excess[np.arange(len(right)), right] -= 1
    return excess[:, :SHORTLIST].reshape(outputs.shape) / len(right)
