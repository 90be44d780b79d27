"""Word edits between a text and its corrected versions. Capitals and punctuation are ignored."""

import difflib
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

ARTICLES = {"a", "an", "the"}
PREPOSITIONS = {
    "about",
    "as",
    "at",
    "by",
    "during",
    "for",
    "from",
    "in",
    "into",
    "of",
    "off",
    "on",
    "onto",
    "over",
    "to",
    "upon",
    "with",
}
IRREGULAR = [
    set(forms.split())
    for forms in ("am is are was were be been being", "has have had", "do does did")
]
KINDS = ["article", "preposition", "inflection", "spelling", "order", "missing", "extra", "choice"]


class Edit(NamedTuple):
    start: int
    stop: int
    new: tuple[str, ...]

    def applied(self, words):
        return [*words[: self.start], *self.new, *words[self.stop :]]


def words_of(text):
    return re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.replace("’", "'").lower())


def is_closer(result, source, corrections):
    return any(
        Levenshtein.distance(result, each) < Levenshtein.distance(source, each)
        for each in corrections
    )


def edits(source, corrected):
    found = []
    for tag, i, j, k, m in difflib.SequenceMatcher(
        None, source, corrected, autojunk=False
    ).get_opcodes():
        if tag == "replace" and j - i == m - k:
            found += [Edit(i + n, i + n + 1, (corrected[k + n],)) for n in range(j - i)]
        elif tag != "equal":
            found.append(Edit(i, j, tuple(corrected[k:m])))
    for first, second in pairwise(found[:]):  # a swap comes as a word added and then dropped
        dropped = tuple(source[second.start : second.stop])
        if (
            first.start == first.stop == second.start - 1
            and first.new == dropped
            and not second.new
        ):
            found = [edit for edit in found if edit not in (first, second)]
            found.append(Edit(first.start, second.stop, (*dropped, source[first.start])))
    return found


def agreed_edits(source, corrections):
    """The edits of at most two words that both of two annotators made, or three of four."""
    votes = Counter(edit for corrected in corrections for edit in edits(source, corrected))
    needed = max(2, len(corrections) - 1)
    return [e for e, n in votes.items() if n >= needed and max(e.stop - e.start, len(e.new)) <= 2]


def kind_of(source, edit):
    old, new = source[edit.start : edit.stop], list(edit.new)
    both, a, b = {*old, *new}, "".join(old), "".join(new)
    if both <= ARTICLES:
        return "article"
    if both <= PREPOSITIONS:
        return "preposition"
    if not old or not new:
        return "extra" if old else "missing"
    if sorted(old) == sorted(new):
        return "order"
    stem = Prefix.similarity(a, b)
    endings = {a[stem:], b[stem:]} <= {"", "e", "y", "s", "es", "ies", "d", "ed", "ied", "ing"}
    if a != b and ((stem > 1 and endings) or any(both <= forms for forms in IRREGULAR)):
        return "inflection"
    return "spelling" if Levenshtein.distance(a, b) <= min(2, len(a) // 2) else "choice"
