"""Tokenizing a long text in a second process, while this one reads on."""

import gc
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, starmap

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.markers import RESERVED
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.worker import Worker

_BATCHES_ALONE = 16  # a shorter text is done before a worker has paid for its start
_BATCHES_AT_ONCE = 8  # files are read in bursts, which these even out

_NewForms = list[tuple[str, str]]  # each with its key


def tokenized(batches: Iterable[list[str]], tokenizer: Tokenizer) -> Iterator[Ints]:
    """The tokenizer's numbers for the tokens of the batches, just as if it had read them all."""
    batches = iter(batches)
    for paragraphs in islice(batches, _BATCHES_ALONE):
        yield tokenizer.read(paragraphs).forms
    if not (group := list(islice(batches, 1))):
        return
    numbers = array("i", range(len(RESERVED)))  # ours, by the worker's
    with Worker() as worker:
        worker.start(_read, tokenizer.abbreviations, group)
        while group:
            group = list(islice(batches, _BATCHES_AT_ONCE))
            forms, new = worker.result()
            if group:
                worker.start(_read, tokenizer.abbreviations, group)
            numbers.extend(starmap(tokenizer.number, new))
            yield np.frombuffer(numbers, np.int32).take(forms)


def _read(abbreviations: frozenset[str], batches: list[list[str]]) -> tuple[Ints, _NewForms]:
    tokenizer = _workers_tokenizer(abbreviations)
    known = len(tokenizer.forms)
    forms = np.concatenate([tokenizer.read(paragraphs).forms for paragraphs in batches])
    return forms, list(zip(tokenizer.forms[known:], tokenizer.keys[known:], strict=True))


@cache
def _workers_tokenizer(abbreviations: frozenset[str]) -> Tokenizer:
    gc.disable()  # it only grows, and ends with the process
    return Tokenizer(abbreviations)
