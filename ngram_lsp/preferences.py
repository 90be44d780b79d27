"""What the writer has chosen."""

from dataclasses import dataclass
from typing import Literal

Code = Literal[
    "misspelling",
    "confused-word",
    "improbable-phrase",
    "grammar",
    "capitals",
    "term",
    "consistency",
]
HINTS: frozenset[Code] = frozenset({"improbable-phrase", "consistency"})  # these fail no build
Sensitivity = Literal["low", "normal", "high"]
Dialect = Literal["any", "us", "uk", "oxford"]  # Oxford is UK spelling with -ize
TermTable = tuple[tuple[str, str], ...]  # each ruled-out term, and the preferred one or ""


@dataclass(frozen=True)
class Preferences:
    sensitivity: Sensitivity = "normal"
    dialect: Dialect = "any"
    disabled: frozenset[Code] = frozenset()
    # Above zero, every run of words less probable than this is an `improbable-phrase` too.
    highlight_below: float = 0.0
    accepted: frozenset[str] = frozenset()  # never underlined; in any capitals
    blocked: frozenset[str] = frozenset()  # never suggested; in any capitals
    terms: TermTable = ()
    is_terse: bool = False  # code comments, which drop articles, subjects and capitals by custom
