"""Compiles the patterns that formats are read with."""

import re

Match = re.Match[str]
Pattern = re.Pattern[str]

NEVER = "(?!)"

_END_OF_POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?=(?:[*+]|\{\d*,\d*\})\+)")


def regex(pattern: str, flags: int = 0) -> Pattern:
    """A pattern in which "^" and "$" match at every line."""
    # Python before 3.11.5, which includes Debian 12's, does not go back after a possessive
    # group's failed last try. One more alternative, which always fails, makes it do so.
    return re.compile(_END_OF_POSSESSIVE_GROUP.sub("|(?!))", pattern), re.MULTILINE | flags)


def names(spaced: str) -> list[str]:
    """A table of names, written as running text to keep it short."""
    return spaced.split()
