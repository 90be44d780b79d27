"""A finding's first suggestion, and what kind of slip it would mend."""

from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from ngram_lsp.document import Document
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS
from ngram_lsp.text.tokens import fold

Slip = Literal[
    "well-known",
    "short well-known",
    "one letter",
    "apostrophe",
    "run together",
    "broken",
    "dialect",
    "doubled",
    "homophone",
]

_NEARBY = 120  # characters
_SHORT = 4  # letters
_FUNCTION_WORD_RATE = 1e-3
_NEVER_DOUBLED = frozenset({"the", "an", "and", "of"})  # unlike "had had" and "log in in May"
_HOMOPHONES = (
    {"its", "it's"},
    {"your", "you're"},
    {"their", "there", "they're"},
    {"than", "then"},
    {"to", "too"},
)


class Change(NamedTuple):
    slip: Slip
    written: str
    suggestion: str
    typed: str  # `written`, folded
    meant: str  # `suggestion`, folded
    before: str  # the nearby prose of the same paragraph
    after: str


def change_of(issue: Issue, document: Document) -> Change | None:
    """None for a change of wording, of word order, of capitals or of a house term."""
    if not issue.suggestions or issue.code in ("term", "capitals"):
        return None
    start, end, paragraph = issue.finding.start, issue.finding.end, issue.paragraph
    written, suggestion = paragraph[start:end], issue.suggestions[0]
    typed, meant = fold(written), fold(suggestion)
    slip: Slip | None = None
    if typed == f"{meant} {meant}" and meant in _NEVER_DOUBLED:
        slip = "doubled"
    elif issue.code == "misspelling":
        slip = _misspelling(typed, meant, issue.finding.is_well_known, document)
    elif issue.code not in HINTS and any({typed, meant} <= group for group in _HOMOPHONES):
        slip = "homophone"
    before, after = paragraph[max(start - _NEARBY, 0) : start], paragraph[end : end + _NEARBY]
    return Change(slip, written, suggestion, typed, meant, before, after) if slip else None


def _misspelling(typed: str, meant: str, is_well_known: bool, document: Document) -> Slip | None:
    models = document.engine.models
    lexicon = models.lexicon
    if " " in typed:
        return "broken" if typed.replace(" ", "") == meant else None
    if models.id(typed) in lexicon.respellings(document.preferences.dialect)[0]:
        return "dialect"
    if typed.replace("'", "") == meant.replace("'", ""):
        return "apostrophe"
    if is_well_known:
        is_plain = len(typed) > _SHORT or sorted(typed) == sorted(meant.replace(" ", ""))
        return "well-known" if is_plain else "short well-known"
    if typed == meant.replace(" ", "", 1):
        # Two content words make a term or an identifier, as in "urlpatterns".
        uses = lexicon.counts[models.base.vocabulary.id(meant.split()[0])]
        return "run together" if uses > _FUNCTION_WORD_RATE * lexicon.total else None
    return "one letter" if OSA.distance(typed, meant) == 1 else None
