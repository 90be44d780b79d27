"""Completion: the model's probabilities for the next word, mixed with the n-grams'."""

import re
from concurrent.futures import Future
from functools import partial
from time import monotonic
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.completion.caret import Caret
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import WORD
from ngram_lsp.model.models import Models
from ngram_lsp.rescoring.doubts import STAND_IN
from ngram_lsp.rescoring.processes import ModelProcess
from ngram_lsp.rescoring.runner import Runner
from ngram_lsp.rescoring.word_pieces import WordPieces
from ngram_lsp.text.tokens import fold

_CONTEXT_CHARACTERS = 4000
_LETTERS = re.compile(r"[^\W\d_]+")


class _Answer(NamedTuple):
    tokens: Floats  # the probability of each
    pieces: WordPieces


class Forecast:
    """The menu's `Reweighting` for one place in a text, which the model may still be working on."""

    def __init__(self, job: Future[_Answer], runner: Runner, share: float) -> None:
        self.job, self.asked_at = job, monotonic()
        self._runner, self._share = runner, share

    def __call__(self, draft: Draft, probabilities: Floats) -> Floats:
        """Waits for the model. Punctuation and unknown words keep what they have."""
        if (answer := self._runner.result(self.job)) is None:
            return probabilities
        is_word = np.ones(len(probabilities), bool)
        is_word[: draft.models.base_size] = draft.models.lexicon.has(WORD)
        ours = probabilities * is_word
        new_words = draft.new_words[: len(ours) - draft.models.size]
        theirs = ours.sum() * answer.pieces.word_probabilities(answer.tokens, ours, new_words)
        mixed: Floats = (probabilities + self._share * (theirs - ours)).astype(np.float32)
        return mixed


class Forecaster:
    def __init__(self, runner: Runner, share: float) -> None:
        self._runner, self._share = runner, share
        self._latest: Forecast | None = None
        self._asked: tuple[ref[Models], str] | None = None  # a forgotten model must not stay open
        self._pieces = WeakKeyDictionary[Models, dict[bool, WordPieces]]()

    def at(self, caret: Caret) -> Forecast:
        """Asks once a word, and not once a letter."""
        models, context = caret.draft.models, _context(caret)
        asked = ref(models), context
        if self._latest is None or asked != self._asked:
            if self._latest:
                self._latest.job.cancel()
            job = self._runner.for_completion.submit(partial(self._answer, models, context))
            self._asked, self._latest = asked, Forecast(job, self._runner, self._share)
        return self._latest

    def _answer(self, models: Models, context: str, model: ModelProcess) -> _Answer:
        known, is_spaced = self._pieces.setdefault(models, {}), context.endswith(" ")
        if is_spaced not in known:
            words = models.base.vocabulary.words + models.user_words
            known[is_spaced] = WordPieces(model.call("pieces"), is_spaced, words)
        # To the model, a space is the start of the next token.
        pieces, space = known[is_spaced], " " if is_spaced else ""
        if fresh := list(set(_LETTERS.findall(context)) - pieces.corrected):
            tokens = model.call("first_tokens", [space + written for written in fresh])
            for written, token in zip(fresh, tokens, strict=True):
                word = models.id(fold(written))
                pieces.correct(written, None if word == UNKNOWN_ID else word, token)
        return _Answer(model.call("next_token", context.removesuffix(space)), pieces)


def _context(caret: Caret) -> str:
    paragraph, before = caret.paragraph, caret.before
    while paragraph and len(before) < _CONTEXT_CHARACTERS:
        paragraph -= 1
        before = f"{caret.draft.paragraphs[paragraph]}\n{before}"
    return before[-_CONTEXT_CHARACTERS:].translate(STAND_IN)
