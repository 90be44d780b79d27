"""How a model's n-grams are to be counted and estimated."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ngram_lsp.errors import UserError

Smoothing = Literal[
    "mle",
    "laplace",
    "add-k",
    "unigram-prior",
    "backoff",
    "good-turing",
    "interpolation",
    "context-interpolation",
    "witten-bell",
    "kneser-ney",
]
SMOOTHINGS: tuple[Smoothing, ...] = get_args(Smoothing)
Progress = Callable[[str, float], None]  # the stage, and the fraction of it that is done

MAX_ORDER = 32


def no_progress(stage: str, fraction: float) -> None:
    """The `Progress` that shows nothing."""


@dataclass(frozen=True)
class NgramOptions:
    order: int = 4
    smoothing: Smoothing = "kneser-ney"
    min_count: int = 1  # rarer words become `<unk>`
    # For each order from 1, n-grams seen this often or less are dropped. The last one repeats.
    prune: tuple[int, ...] = ()
    memory: int | None = None  # bytes for the whole process; by default a share of what is free
    # Each of these is fitted on held-out text unless it is given.
    k: float | None = None
    m: float | None = None
    lambdas: tuple[float, ...] | None = None  # the weight of each order, from 1, against all below

    def __post_init__(self) -> None:
        if not 1 <= self.order <= MAX_ORDER:
            raise UserError(f"The order must be from 1 to {MAX_ORDER}.")
        if self.smoothing not in SMOOTHINGS:
            raise UserError(f"The smoothing must be one of {', '.join(SMOOTHINGS)}.")
        if self.min_count < 1:
            raise UserError("The minimum count must be at least 1.")
        if self.prune and (self.prune[0] != 0 or list(self.prune) != sorted(self.prune)):
            raise UserError(
                "Pruning counts start at 0 and never fall, as in 0,1,2; "
                "--min-count drops rare words."
            )
        self._check_parameters()

    def describe(self) -> dict[str, Any]:
        """For a model's `meta`."""
        chosen = {"order": self.order, "smoothing": self.smoothing, "min_count": self.min_count}
        return chosen | {"prune": list(self.prune), "parameters": {}}

    def _check_parameters(self) -> None:
        for name, owner in ("k", "add-k"), ("m", "unigram-prior"), ("lambdas", "interpolation"):
            if getattr(self, name) is not None and self.smoothing != owner:
                raise UserError(f"--{name} is a parameter of --smoothing {owner} only.")
        for name, value in ("k", self.k), ("m", self.m):
            if value is not None and not (math.isfinite(value) and 1e-9 <= value <= 1e12):
                raise UserError(f"--{name} must be from 1e-9 to 1e12.")
        if self.lambdas is not None and (
            len(self.lambdas) != self.order or not all(0 <= each < 1 for each in self.lambdas)
        ):
            raise UserError(f"--lambdas needs {self.order} weights, each at least 0 and below 1.")
