"""The few weights of the second pass, which models/rescorer/fit.py finds."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.preferences import Code

FILE = Path(__file__).with_name("fitted.json")

_LARGEST_GAIN = 15.0  # beyond which it says more about the tokenizer than about the text


class EditWeights(NamedTuple):
    """A logistic regression over the classifier's log odds and the model's gain."""

    log_odds: float
    gain: float
    bias: float

    def rescored(self, odds: Floats, gains: Floats) -> Floats:
        gains = gains.clip(-_LARGEST_GAIN, _LARGEST_GAIN)
        rescored: Floats = np.exp(self.log_odds * np.log(odds) + self.gain * gains + self.bias)
        return rescored


class Fitted(NamedTuple):
    edits: dict[Code, EditWeights]  # edits of other codes keep their odds
    next_word_share: float  # the model's; the rest is the n-gram mixture's

    @classmethod
    def bundled(cls) -> "Fitted":
        stored = json.loads(FILE.read_bytes())
        edits = {code: EditWeights(**each) for code, each in stored["edits"].items()}
        return cls(edits, stored["next_word_share"])

    def to_json(self) -> str:
        edits = {code: each._asdict() for code, each in self.edits.items()}
        return json.dumps(self._asdict() | {"edits": edits}, indent=2) + "\n"
