"""The inputs of the gate and the reranker. Amounts are logarithms, with a floor added."""

from collections.abc import Mapping

import numpy as np

from ngram_lsp.arrays import Array, Floats
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.network import Features
from ngram_lsp.prediction.cache import SPANS
from ngram_lsp.prediction.components import Component
from ngram_lsp.prediction.context import Candidates, Context


def context_features(context: Context, components: Mapping[str, Component]) -> Features:
    """By position: what tells how far each component can be trusted."""
    rates, cache, ratio = context.rates, context.cache, context.ratio
    features: dict[str, Array] = {
        "text length": np.log(cache.lengths["long"] + 1),
        "user text length": np.full(context.positions, np.log(context.user.tokens + 30)),
        "sentence length": np.log((context.recent_ids == START_ID).argmax(axis=1) + 1),
        "class back-off": np.log(ratio.class_backoff + 1e-4),
        "likeliest unit": np.log((ratio.of_unit * rates.of_unit).max(axis=1)),
        **_user_fit(context),
    }
    for back in 1, 2:
        token = Candidates(context, context.recent_ids[:, back - 1])
        features[f"token -{back} rate"] = np.log(token.of(rates.of_word) + 1e-8)
        features[f"token -{back} is a word"] = token.of(rates.is_word)
        features[f"token -{back} opens"] = token.ids == START_ID
        features[f"token -{back} capital share"] = token.of(rates.capital_share) / 255
    for name, component in components.items():
        features |= {f"{name} {each}": values for each, values in component.features.items()}
    return features


def _user_fit(context: Context) -> Features:
    """The mean log gain on the text's words from mixing the user text's rates into the base's."""
    cache, cached = context.cache, Candidates(context, context.cache.words)
    if not context.user.tokens:
        return {f"{span} user fit": np.zeros(context.positions) for span in SPANS}
    ratios = (cached.of(context.user.of_word) + 1e-7) / (cached.of(context.rates.of_word) + 1e-7)
    gains = cache.total(np.log(0.7 + 0.3 * ratios))
    return {f"{span} user fit": gains[span] / (cache.lengths[span] + 10) for span in SPANS}


def word_features(context: Context, words: Candidates) -> Features:
    """By position and word: what tells whether the mixture over- or underrates it."""
    rates, user = context.rates, context.user
    rate, user_count = words.of(rates.of_word) + 1e-8, words.of(user.of_word) * user.tokens
    features: dict[str, Array] = {
        "rate": np.log(rate),
        "class ratio": np.log(words.of_unit(context.ratio.by_classes) + 1e-3),
        "neural ratio": np.log(words.of_unit(context.ratio.by_neural) + 1e-3),
        "within-class ratio": np.log(words.within_ratio + 0.03),
        "user count": np.log(user_count + 0.3),
        "user excess": _excess(user_count, rate * user.tokens, 0.5),
        "is a word": words.of(rates.is_word),
        "is the end": words.ids == END_ID,
        "capital share": words.of(rates.capital_share) / np.float32(255),
        "burstiness": words.of(rates.burstiness) / np.float32(64),
    }
    for span, counts in words.cache_counts.items():
        expected = rate * context.cache.lengths[span][:, None]
        features[f"{span} count"] = np.log(counts + 0.1)
        features[f"{span} excess"] = _excess(counts, expected, 0.3)
    for back in 1, 2, 3:
        features[f"repeats token -{back}"] = words.ids == context.recent_ids[:, back - 1, None]
    return features


def _excess(observed: Floats, expected: Floats, smoothing: float) -> Floats:
    return np.log((observed + smoothing) / (expected + smoothing))
