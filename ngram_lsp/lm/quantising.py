"""Shrinking a table to eight bytes an n-gram: its key, with a byte for each of its two values."""

from dataclasses import replace

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.table import SPARE_BITS, BackoffTable, spare_bits

_CODES = 256
_ROUNDS = 30


def quantise(table: BackoffTable) -> BackoffTable:
    """Unigrams stay exact."""
    arrays = replace(table, levels=table.levels[:1]).to_arrays()
    for order, level in enumerate(table.levels[1:], 2):
        if not spare_bits(table.ngrams[order - 2], table.size):
            raise ValueError("The keys of this table have no bits to spare.")
        keys = arrays[f"{order}.keys"] = level.keys >> SPARE_BITS << SPARE_BITS
        for byte, (name, column) in enumerate([("log10", level.log10), ("backoff", level.backoff)]):
            codes, arrays[f"{order}.{name}_values"] = _encode(column[:])
            keys[: len(codes)] |= codes << 8 * byte
    return BackoffTable.from_arrays(arrays)


def _encode(values: Floats) -> tuple[Ints, Floats]:
    """Lloyd's algorithm from a grid that is finest at the top, where the likely words are.

    Zero stays exact: it is the back-off weight of every n-gram that nothing follows.
    """
    ascending = np.sort(values)
    running = np.append(0, np.cumsum(ascending, dtype=np.float64))
    low, high = values.min(initial=0), values.max(initial=0)
    centres = high - (high - low) * np.linspace(1, 0, _CODES) ** 1.6
    for _ in range(_ROUNDS):
        inner = ascending.searchsorted(((centres[1:] + centres[:-1]) / 2).astype(values.dtype))
        cuts = np.concatenate([[0], inner, [len(values)]])
        members = np.diff(cuts)
        centres = np.where(members, np.diff(running[cuts]) / np.maximum(members, 1), centres)
    centres[np.abs(centres).argmin()] = 0
    return ((centres[1:] + centres[:-1]) / 2).searchsorted(values), centres.astype(np.float32)
