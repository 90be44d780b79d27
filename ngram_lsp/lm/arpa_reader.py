"""Reading an ARPA file, plain or gzipped, into the same table as any other model's."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.errors import UserError
from ngram_lsp.lm.arpa_layout import Run, declared_counts, fault, runs
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.resources import Budget
from ngram_lsp.lm.table import ABSENT, NEVER, BackoffTable, Level, spare_bits
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import END, START, START_ID, UNKNOWN

_MISSING_UNKNOWN = -100.0  # as in KenLM
_LARGEST_BACKOFF = 30
_BYTES_PER_NGRAM = 40


class _Entries(NamedTuple):
    lines: Ints
    log10: Floats
    backoff: Floats
    words: Array  # a row of bytes objects for each; or, once looked up, a key


def read_arpa(path: Path) -> Model:
    counts = declared_counts(path)
    try:
        Budget(None).room(_BYTES_PER_NGRAM * sum(counts))
    except UserError:
        raise UserError(f"{path} has too many n-grams for the free memory; prune it.") from None
    reader = _Reader(path)
    for order, section in groupby(runs(path), lambda run: run.order):
        if order == 1:
            reader.read_unigrams(section)
        elif order > 1:
            reader.read_ngrams(order, section)
    *lower, top = reader.levels
    levels = [*lower, Level(top.keys, top.log10, np.empty(0, np.float32))]
    return Model(reader.vocabulary, BackoffTable(levels, len(reader.vocabulary)))


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.levels: list[Level] = []

    def read_unigrams(self, section: Iterable[Run]) -> None:
        entries = _joined(map(self._entries, section))
        spellings = entries.words[:, 0].tolist()
        text = b"\n".join(spellings)
        try:
            words = text.decode().split("\n")
        except UnicodeDecodeError as error:
            line = entries.lines[text.count(b"\n", 0, error.start)]
            raise fault(self._path, line, "this word is not UTF-8") from None
        if START not in words or END not in words:
            raise UserError(f"{self._path} lacks the 1-gram {START} or {END}; export it with both.")
        if UNKNOWN not in words and UNKNOWN.upper() in words:
            words[words.index(UNKNOWN.upper())] = UNKNOWN
        self.vocabulary = Vocabulary.of(words)
        ids = self.vocabulary.ids(words)
        self._ascending(ids, entries.lines)
        self._ids = dict(zip(spellings, ids.tolist(), strict=True))
        log10 = np.full(len(self.vocabulary), _MISSING_UNKNOWN, np.float32)
        backoff = np.zeros_like(log10)
        log10[ids], backoff[ids] = entries.log10, entries.backoff
        log10[START_ID] = NEVER
        self.levels.append(Level(np.empty(0, np.int64), log10, backoff))

    def read_ngrams(self, order: int, section: Iterable[Run]) -> None:
        shorter = BackoffTable(self.levels[:], len(self.vocabulary))

        def keyed(run: Run) -> _Entries:
            entries = self._entries(run)
            spellings = entries.words.ravel().tolist()
            ids = np.fromiter(map(self._ids.get, spellings, repeat(ABSENT)), np.int64)
            ids = ids.reshape(-1, order)
            self._refuse((ids == ABSENT).any(axis=1), entries.lines, "a word has no 1-gram")
            context: Ints = ids[:, 0]
            for length in range(2, order):
                context = shorter.find(length, context, ids[:, length - 1])
            self._refuse(context == ABSENT, entries.lines, f"its context has no {order - 1}-gram")
            return entries._replace(words=context * shorter.size + ids[:, -1])

        lines, log10, backoff, keys = _joined(map(keyed, section))
        ascending = self._ascending(keys, lines)
        keys = keys[ascending] << spare_bits(shorter.ngrams[-1], shorter.size)
        self.levels.append(Level(keys, log10[ascending], backoff[ascending]))

    def _entries(self, run: Run) -> _Entries:
        codes = np.frombuffer(run.text, np.uint8)
        is_space = (codes == ord(" ")) | ((codes >= ord("\t")) & (codes <= ord("\r")))
        field_starts = np.flatnonzero(is_space[:-1] & ~is_space[1:])
        first = field_starts.searchsorted(np.flatnonzero(codes == ord("\n")))
        widths = np.diff(first, append=len(field_starts))
        filled = np.flatnonzero(widths)
        first, extra, lines = first[filled], widths[filled] - 1 - run.order, filled + run.line
        expected = f"expected a probability, {run.order} word(s) and perhaps a back-off weight"
        self._refuse((extra < 0) | (extra > 1), lines, expected)

        fields = np.array(run.text.split(), object)
        log10, backoff = _numbers(fields[first]), np.zeros(len(first))
        backoff[extra == 1] = _numbers(fields[first[extra == 1] + run.order + 1])
        self._refuse(~(log10 <= 1e-4), lines, "the first field is not the log10 of a probability")
        self._refuse(
            ~(backoff < _LARGEST_BACKOFF), lines, "the last field is not a back-off weight"
        )
        return _Entries(
            lines,
            log10.clip(-1e9, 0).astype(np.float32),
            backoff.clip(-1e9).astype(np.float32),
            fields[first[:, None] + np.arange(1, run.order + 1)],
        )

    def _ascending(self, keys: Ints, lines: Ints) -> Ints:
        ascending = keys.argsort(kind="stable")
        self._refuse(np.diff(keys[ascending]) == 0, lines[ascending[1:]], "this n-gram is repeated")
        return ascending

    def _refuse(self, is_wrong: Bools, lines: Ints, what: str) -> None:
        if is_wrong.any():
            raise fault(self._path, int(lines[is_wrong].min()), what)


def _joined(parts: Iterable[_Entries]) -> _Entries:
    return _Entries(*map(np.concatenate, zip(*parts, strict=True)))


def _numbers(fields: Array) -> Floats:
    """NaN from the first field that is not a number onwards."""
    numbers: list[float] = []
    with suppress(ValueError):
        numbers.extend(map(float, fields))
    return np.append(numbers, np.full(len(fields) - len(numbers), np.nan))
