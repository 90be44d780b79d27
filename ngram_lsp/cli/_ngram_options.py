"""The options that say how n-grams are estimated, named like the fields of `NgramOptions`."""

import re
from collections.abc import Callable
from typing import Any

import click

from ngram_lsp.lm.options import MAX_ORDER, SMOOTHINGS, NgramOptions

_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?)\s*([KMGT])(?:I?B)?")


def memory_size(text: str) -> int:
    if not (match := _SIZE.fullmatch(text.upper())) or not float(match[1]):
        raise ValueError(f"{text!r} is not a size such as 500M or 2G.")
    return max(int(float(match[1]) * 1024 ** " KMGT".index(match[2])), 1)


def list_of(kind: Callable[[str], Any]) -> Callable[[str], tuple[Any, ...]]:
    def parse(text: str) -> tuple[Any, ...]:
        try:
            return tuple(map(kind, text.replace(",", " ").split()))
        except ValueError:
            raise ValueError(f"{text!r} is not a list of numbers with commas between.") from None

    return parse


def pruning_counts(text: str) -> tuple[int, ...]:
    counts = list_of(int)(text)
    return (0, *counts) if len(counts) == 1 else counts


min_count = click.option(
    "--min-count",
    type=click.IntRange(1),
    metavar="N",
    help="Count words seen fewer than N times as <unk>.  [default: 1]",
)
memory = click.option(
    "--memory",
    type=memory_size,
    metavar="SIZE",
    help="Stay within this much memory, such as 2G, by using the disk.  [default: 60% of free]",
)
_ALL = [
    click.option(
        "--order",
        type=click.IntRange(1, MAX_ORDER),
        metavar="N",
        help=f"The longest n-gram.  [default: {NgramOptions.order}]",
    ),
    click.option(
        "--smoothing",
        type=click.Choice(SMOOTHINGS),
        help=f"The estimator.  [default: {NgramOptions.smoothing}]",
    ),
    min_count,
    click.option(
        "--prune",
        type=pruning_counts,
        metavar="COUNTS",
        help="Drop n-grams seen this often or less: one count, or one for each order (0,1,2).",
    ),
    memory,
    click.option("--k", type=float, help="For add-k.  [default: fitted]"),
    click.option("--m", type=float, help="For unigram-prior.  [default: fitted]"),
    click.option(
        "--lambdas",
        type=list_of(float),
        metavar="WEIGHTS",
        help="For interpolation: each order's weight against all below it.  [default: fitted]",
    ),
]


def ngram_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add them all to a command. One that is not given arrives as None."""
    for option in reversed(_ALL):
        command = option(command)
    return command


def given_options(**values: Any) -> NgramOptions:
    return NgramOptions(**{name: value for name, value in values.items() if value is not None})
