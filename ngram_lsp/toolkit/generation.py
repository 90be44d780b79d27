"""Sampling text from a model's n-grams."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ngram_lsp.arrays import Bools, Floats
from ngram_lsp.errors import UserError
from ngram_lsp.lm.model import Model
from ngram_lsp.markers import END_ID, NUMBER, OPAQUE, START_ID, UNKNOWN_ID
from ngram_lsp.model.lexicon import OFFENSIVE, Lexicon
from ngram_lsp.text.chunks import CLOSE_QUOTE, DASH, ELLIPSIS, HYPHEN, OPEN_QUOTE
from ngram_lsp.text.units import SPACE
from ngram_lsp.toolkit.scorers import NgramScorer

_JOINERS = {HYPHEN, DASH, "/"}
_NO_SPACE_BEFORE = {*".,;:!?)]%", CLOSE_QUOTE, ELLIPSIS, *_JOINERS}
_NO_SPACE_AFTER = {*"([$", OPEN_QUOTE, *_JOINERS}


@dataclass(frozen=True)
class Sampling:
    temperature: float = 1.0  # 0 always takes the likeliest token
    top_k: int | None = None
    max_tokens: int = 100

    def __post_init__(self) -> None:
        if not 0 <= self.temperature <= 100:
            raise UserError("The temperature must be from 0 to 100.")
        if self.max_tokens < 1 or (self.top_k is not None and self.top_k < 1):
            raise UserError("top-k and max-tokens must be at least 1.")

    def choose(self, odds: Floats, random: np.random.Generator) -> int:
        if not self.temperature:
            return int(odds.argmax())
        words = np.flatnonzero(odds)
        if self.top_k and self.top_k < len(words):
            words = np.sort(words[odds[words].argpartition(-self.top_k)[-self.top_k :]])
        running = np.cumsum((odds[words] / odds.max()).astype(float) ** (1 / self.temperature))
        return int(words[running.searchsorted(random.random() * running[-1])])


class Generator:
    def __init__(self, model: Model) -> None:
        self._model, self._lexicon = model, Lexicon(model)
        self._scorer = NgramScorer(model, model.meta.get("reading") == "pretokenized")
        self._quoted_start = [START_ID, model.vocabulary.id(OPEN_QUOTE)]
        self._allowed: Bools = ~self._lexicon.has(OFFENSIVE)
        self._allowed[[START_ID, UNKNOWN_ID, *model.vocabulary.ids([NUMBER, OPAQUE])]] = False

    def samples(self, prompt: str, sampling: Sampling, seed: int | None) -> Iterator[str]:
        """Without end: the prompt, continued to the end of a sentence."""
        random = np.random.default_rng(seed)
        is_letters = self._scorer.reading == "char"
        prompt = " ".join(prompt.split()) + " " * (is_letters and prompt[-1:].isspace())
        # The letter keeps a space at the end from being dropped, and is then taken off.
        read = self._scorer.read([prompt + "x" * is_letters])[1][: -1 - is_letters].tolist()
        while True:
            yield self._sample(prompt, read or [START_ID], sampling, random)

    def _sample(
        self, text: str, context: list[int], sampling: Sampling, random: np.random.Generator
    ) -> str:
        history = list(context)
        while len(history) - len(context) < sampling.max_tokens:
            odds = self._model.table.distribution(history) * self._allowed
            if not odds.any():
                if len(history) > len(context):
                    break
                raise UserError("This model gives every word probability zero after that prompt.")
            word = sampling.choose(odds, random)
            if word == END_ID:
                if len(history) > len(context) or history[-1] == START_ID:
                    break
                history, context = [START_ID], [START_ID]  # the prompt was a whole sentence
                continue
            text += self._written(word, text, history)
            history.append(word)
        return text

    def _written(self, word: int, text: str, history: list[int]) -> str:
        words, reading = self._model.vocabulary.words, self._scorer.reading
        if reading == "char":
            return words[word].replace(SPACE, " ")
        if reading == "pretokenized":
            return " " * bool(text) + words[word]
        form = self._lexicon.usual_form(word)
        if history[-1:] == [START_ID] or history[-2:] == self._quoted_start:
            form = form[0].upper() + form[1:]
        is_joined = not text or form in _NO_SPACE_BEFORE or words[history[-1]] in _NO_SPACE_AFTER
        return form if is_joined else " " + form
