"""Writing a model's word n-grams in the ARPA text format."""

import gzip
import re
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import numpy as np

from ngram_lsp.arrays import Floats, Ints, bounds_of, ranges
from ngram_lsp.errors import UserError
from ngram_lsp.files import Output
from ngram_lsp.lm.arpa_layout import opening
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import NEVER

_LINES_AT_ONCE = 20_000
_WHOLE_PARTS = 100

# Lines are put together from numbered pieces of text: these, and then the words.
_FIXED_PIECES = [
    *(f"{sign}{whole}." for sign in ("", "-") for whole in range(_WHOLE_PARTS)),
    *(f"{digits:03}" for digits in range(1000)),
    "\t",
    " ",
    "\n",
]
_TAB, _SPACE, _NEW_LINE, _FIRST_WORD = range(len(_FIXED_PIECES) - 3, len(_FIXED_PIECES) + 1)

# No other toolkit begins with these three words, in this order and to six decimal places.
_OUR_OPENING = re.compile(
    rb"\\data\\\n(?:ngram .*\n)+\n\\1-grams:\n"
    rb"-?\d+\.\d{6}\t<s>.*\n-?\d+\.\d{6}\t</s>.*\n-?\d+\.\d{6}\t<unk>"
)
ARPA_FILE = Output("an ARPA file", lambda path: bool(_OUR_OPENING.match(opening(path))))


def write_arpa(model: Model, path: Path, progress: Progress = no_progress) -> None:
    """Gzipped if the name ends in `.gz`."""
    with ARPA_FILE.writing(path) as file:
        is_packed = path.suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 3, file, mtime=0) if is_packed else nullcontext(file) as out:
            out.writelines(arpa_text(model, progress))


def arpa_text(model: Model, progress: Progress = no_progress) -> Iterator[bytes]:
    table = model.table
    if table.unseen_backoff:
        raise UserError(
            f"ARPA cannot express a model made with --smoothing {model.meta.get('smoothing')}: "
            "it passes an unseen context's whole weight down. Train with another smoothing."
        )
    encoded = [piece.encode(errors="replace") for piece in _FIXED_PIECES + model.vocabulary.words]
    pool = np.frombuffer(b"".join(encoded), np.uint8)
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    starts = bounds_of(lengths)

    def lines(order: int, which: Ints) -> bytes:
        level = table.levels[order - 1]
        columns: list[Ints | int] = [*_number(np.minimum(level.log10[which], 0))]
        for place, words in enumerate(table.words_of(order, which)):
            columns += [_SPACE if place else _TAB, words + _FIRST_WORD]
        if order < table.order:
            columns += [_TAB, *_number(level.backoff[which])]
        pieces = np.column_stack(np.broadcast_arrays(*columns, _NEW_LINE)).ravel()
        return pool.take(ranges(starts.take(pieces), lengths.take(pieces))).tobytes()

    counts = "".join(f"ngram {order}={count}\n" for order, count in enumerate(table.ngrams, 1))
    yield f"\\data\\\n{counts}".encode()
    for order, count in enumerate(table.ngrams, 1):
        yield b"\n\\%d-grams:\n" % order
        firsts = range(0, count, _LINES_AT_ONCE)
        parts = ((order, np.arange(first, min(first + _LINES_AT_ONCE, count))) for first in firsts)
        for first, text in zip(firsts, in_parallel(lambda part: lines(*part), parts), strict=True):
            yield text
            progress("Writing", (sum(table.ngrams[: order - 1]) + first) / sum(table.ngrams))
    yield b"\n\\end\\\n"


def _number(values: Floats) -> list[Ints]:
    """The three pieces that spell each value to six decimal places."""
    bounded = np.nan_to_num(values.astype(np.float64), nan=NEVER).clip(NEVER, -NEVER)
    millionths = np.rint(bounded * 1e6).astype(np.int64)
    whole, fraction = np.divmod(np.abs(millionths), 1_000_000)
    digits = (part + 2 * _WHOLE_PARTS for part in np.divmod(fraction, 1000))
    return [whole + _WHOLE_PARTS * (millionths < 0), *digits]
