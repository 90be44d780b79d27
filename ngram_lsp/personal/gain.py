"""What a personal model is worth: keystrokes saved on text that a trial model has not seen."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from ngram_lsp.completion.keys_saved import keys_saved
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, no_progress
from ngram_lsp.model.models import Models
from ngram_lsp.personal.store import new_model_path
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.build import build_personal

_FEWEST_WORDS = 30  # to hold out; a figure from fewer would be noise
_ENOUGH_WORDS = 4000
_LONGEST_TEST = 50_000  # words
_LARGEST_SHARE = 0.2
_LARGEST_TRIAL = 500_000  # words; more would slow every run for little change in the figure
_SENTENCE_END = re.compile(r"(?<=[.!?]) ")


class Gain(NamedTuple):
    before: float  # percent of keystrokes saved by the base model alone
    after: float


def measure_gain(documents: list[list[str]], base: Models, options: NgramOptions) -> Gain | None:
    """None if there is too little text. The trial model is left for the folder's sweep."""
    kept, held_out = hold_out(documents)
    if words_in(held_out) < _FEWEST_WORDS:
        return None
    path = new_model_path()
    build_personal(kept, path, base.base, options, no_progress)
    blended = Models(base.base, [Model.open(path)])
    return Gain(keys_saved(base, held_out), keys_saved(blended, held_out))


def hold_out(documents: Sequence[list[str]]) -> tuple[list[list[str]], list[str]]:
    """Documents to train on, and paragraphs to test on.

    Whole documents are the fairer test, as the next thing written will be a new one. If they are
    all too long or too short for that, the end of the longest serves.
    """
    shuffled = [(words_in(document), document) for document in documents]
    random.Random(0).shuffle(shuffled)
    allowance = _LARGEST_SHARE * sum(size for size, _ in shuffled)
    kept: list[list[str]] = []
    held_out: list[str] = []
    kept_words = held_words = 0
    for size, document in shuffled:
        if held_words < _ENOUGH_WORDS and held_words + size <= min(allowance, _LONGEST_TEST):
            held_out += document
            held_words += size
        elif kept_words < _LARGEST_TRIAL:
            kept.append(document)
            kept_words += size
    wanted = min(allowance, _ENOUGH_WORDS)
    if held_words < wanted / 2:
        kept.sort(key=words_in)
        head, tail = _split_off(kept.pop(), wanted - held_words)
        return [*kept, head], held_out + tail
    return kept, held_out


def _split_off(document: list[str], words: float) -> tuple[list[str], list[str]]:
    """The document without its last sentences, and those, of at most so many words."""
    head, tail = list(document), list[str]()
    while head and (size := words_in(head[-1:])) <= words:
        words -= size
        tail.append(head.pop())
    if head:
        sentences = _SENTENCE_END.split(head.pop())
        cut = len(sentences)
        while (size := words_in(sentences[cut - 1 : cut])) <= words:
            words -= size
            cut -= 1
        head.append(" ".join(sentences[:cut]))
        tail += [" ".join(sentences[cut:])] if sentences[cut:] else []
    return head, tail[::-1]
