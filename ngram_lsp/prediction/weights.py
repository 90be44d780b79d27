"""The mixture's fitted networks, as a model stores them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ngram_lsp.arrays import Array, pack_strings, unpack_strings
from ngram_lsp.lm.model import Model
from ngram_lsp.model.network import FeatureNetwork

SECTION = "mixture"


@dataclass(frozen=True)
class Weights:
    """A model without them uses the components' prior weights, and reranks nothing."""

    gate: FeatureNetwork | None = None
    components: Sequence[str] = ()  # one for each of the gate's outputs
    reranker: FeatureNetwork | None = None

    @classmethod
    def of(cls, model: Model) -> "Weights":
        if arrays := model.section(SECTION):
            gate, reranker = (FeatureNetwork.from_arrays(arrays, n) for n in ("gate", "reranker"))
            return cls(gate, unpack_strings(arrays["components"]), reranker)
        if arrays := model.section(_UNNAMED_SECTION):
            gate = FeatureNetwork.from_arrays(arrays, "gate", _renamed(_CONTEXT))
            reranker = FeatureNetwork.from_arrays(arrays, "judge", _renamed(_WORD + _CONTEXT))
            return cls(gate, _COMPONENTS, reranker)
        return cls()

    def to_arrays(self) -> dict[str, Array]:
        assert self.gate and self.reranker
        names = {"components": pack_strings(list(self.components))}
        return names | self.gate.to_arrays("gate") | self.reranker.to_arrays("reranker")


# Version 0.1.0 stored no names. These are its columns, in order.
_UNNAMED_SECTION = "mixture.4"
_SPANS = "short", "medium", "long"
_UNIGRAMS = ["base unigram", "user unigram", "adapted unigram", *(f"{s} cache" for s in _SPANS)]
_NGRAMS = [f"{source} {n}-gram" for source in ("base", "user", "cache") for n in (2, 3, 4)]
_NGRAMS += ["cache 6-gram"]
_COMPONENTS = ["back-off", *_UNIGRAMS, *_NGRAMS, "topic 2-gram"]
_CONTEXT = [
    *(f"{name} {each}" for each in ("followers", "total", "back-off") for name in _NGRAMS),
    *(f"{name} total" for name in _UNIGRAMS),
    *("text length", "user text length", "class back-off", "topic 2-gram total"),
    *("sentence length", "likeliest unit", "token -1 rate", "token -2 rate"),
    *(f"{name} peak" for name in _NGRAMS),
    *("medium user fit", "long user fit", "token -1 is a word", "token -2 is a word"),
    *("token -1 opens", "token -2 opens", "token -1 capital share"),
]
_WORD = [
    *(f"{name} probability" for name in _COMPONENTS),
    *("rate", "class ratio", "neural ratio", "user count", "user excess", "within-class ratio"),
    *(f"{span} {each}" for each in ("count", "excess") for span in _SPANS),
    *("is a word", "is the end", "capital share", "burstiness"),
    *(f"repeats token -{back}" for back in (1, 2, 3)),
    *("probability", "share of the best", "unlisted probability"),
]
# Parts that it had, and those that are most like them now.
_STAND_INS = {"adapted": "user", "medium": "long", "6-gram": "4-gram"}


def _renamed(features: list[str]) -> list[str]:
    return [" ".join(_STAND_INS.get(word, word) for word in name.split()) for name in features]
