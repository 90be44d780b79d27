"""The inputs of the gate and the reranker. Amounts are logarithms, with a floor added."""

from collections.abc import Mapping

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.markers import END_ID, START_ID
from ngram_lsp.model.network import Features
from ngram_lsp.prediction.cache import SPANS
from ngram_lsp.prediction.components import Component
from ngram_lsp.prediction.context import Candidates, Context
from ngram_lsp.prediction.history import Place
from ngram_lsp.prediction.user_text import fit


def context_features(context: Context, components: Mapping[str, Component]) -> Features:
    """By position: what tells how far each component can be trusted."""
    rates, cache, ratio = context.rates, context.cache, context.ratio
    features: dict[str, Array] = {
        "text length": np.log(cache.lengths["long"] + 1),
        "user text length": np.full(context.positions, np.log(context.user.tokens + 30)),
        "sentence length": np.log(context.sentence_lengths),
        "class back-off": np.log(ratio.class_backoff + 1e-4),
        "likeliest unit": np.log((ratio.of_unit * rates.of_unit).max(axis=1)),
        **_fit("user", context, context.user.of_word if context.user.tokens else None),
        **_fit("mail", context, rates.in_mail),
    }
    for place in Place.FIRST, Place.SECOND, Place.LATER:
        features[f"opens {place.name.lower()} paragraph"] = context.sentence_places == place
    for back in 1, 2, 3:
        token = Candidates(context, context.recent_ids[:, back - 1])
        features[f"token -{back} rate"] = np.log(token.of(rates.of_word) + 1e-8)
        features[f"token -{back} is a word"] = token.of(rates.is_word)
        features[f"token -{back} opens"] = token.ids == START_ID
        features[f"token -{back} capital share"] = token.of(rates.capital_share) / 255
    for name, component in components.items():
        features |= {f"{name} {each}": values for each, values in component.features.items()}
    return features


def _fit(name: str, context: Context, rates: Floats | None) -> Features:
    """How well some word rates fit the text: on average over each span, and on its first word."""
    if rates is None:
        return dict.fromkeys(
            [f"{part} {name} fit" for part in (*SPANS, "first")], np.zeros(context.positions)
        )

    def gains(ids: Ints) -> Floats:
        return fit(rates.take(ids, mode="clip"), context.rates.of_word.take(ids, mode="clip"))

    totals, lengths = context.cache.total(gains(context.cache.words)), context.cache.lengths
    means = {f"{span} {name} fit": totals[span] / (lengths[span] + 10) for span in SPANS}
    first = gains(context.first_words) * (context.first_words != START_ID)
    return means | {f"first {name} fit": first}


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
