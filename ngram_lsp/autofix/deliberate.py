"""Signs that an odd spelling is meant: as a name, a variable, a term of art, a voice, an example.

Each is cheap to be wrong about, since the finding is still reported.
"""

import re
from collections import Counter
from functools import cached_property

from rapidfuzz.distance import OSA

from ngram_lsp.autofix.change import Change
from ngram_lsp.document import Document
from ngram_lsp.model.lexicon import DIALECTS, LISTED
from ngram_lsp.text.tokens import fold

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_FREE_BEFORE = re.compile(r"(?:^|[ —]|\w–)\(?\Z")
_FREE_AFTER = re.compile(r"[.,;:!?)]*(?: |\Z)(?<!\.\. )(?<!\.\.)(?!=)|—\w")
_SENTENCE_START = re.compile(r"(?:^|[^\W\d_]{4}[.!?] )\Z")
_LOWER_CASE_WORD = re.compile(r",? [a-z]+\b")
_ABOUT_SPELLING = re.compile(
    r"\b(?:sic|typos?|(?:mis)?spel(?:t|l|ls|led|lings?)|mistyped?)\b", re.IGNORECASE
)
_INTRODUCED = re.compile(
    r"\b(?:words?|terms?|names?|named|called|known as|aka|verb|noun|variable|function|method"
    r"|command|parameter|run|types?|typed|writes?|written|wrote|error|mistake|replace"
    r"|(?:search|grep) for|instead of)[:,]? \Z",
    re.IGNORECASE,
)
# Each starts at a mark of code, which is quick to find. The second is for the text read backwards.
_NAME_AFTER_MARK = re.compile(r"[-.$@](?<=[\w$]\.|--|[\s\S][$@])(\w+)")
_NAME_BEFORE_MARK = re.compile(r"[(.=](?:(?<=\()|(?<=\w\.)|(?<=[^=]=)[ \t]*+)(\w+)")
_DIALECT_LETTERS = re.compile(
    r"[ao](?=e\w\w)|(?<=\w\wo)u(?=r)|(?<=\wl)l(?=ed|ing|er|or|ous)|(?<=\w[iy])[sz](?=[eia])"
)

# In letters. Anything shorter may be a variable, an abbreviation or a surname.
_SHORTEST, _SHORTEST_UNHEARD_OF, _SHORTEST_CAPITALIZED = 3, 5, 6


class Surroundings:
    """What the rest of the document and the model say of a word."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def is_listed(self, word: str) -> bool:
        models = self._document.engine.models
        number = models.base.vocabulary.id(fold(word))
        return bool(models.lexicon.flags[number] & LISTED)

    def other_spellings(self, word: str) -> list[str]:
        """Those of other dialects, unless the settings have chosen one."""
        if self._document.preferences.dialect != "any":
            return []
        models = self._document.engine.models
        tables = (models.lexicon.respellings(dialect) for dialect in DIALECTS)
        number = models.id(word)
        return [models.word(each) for own, other in tables for each in other[own == number]]

    @cached_property
    def uses(self) -> Counter[str]:
        """Of each word in the source, code and markup included."""
        return Counter(_WORD.findall(fold(self._document.prose.source)))

    @cached_property
    def names_in_code(self) -> set[str]:
        source = f" {self._document.prose.source} "
        backwards = _NAME_BEFORE_MARK.findall(source[::-1])
        names = _NAME_AFTER_MARK.findall(source) + [name[::-1] for name in backwards]
        return set(map(str.lower, names))


def may_be_deliberate(change: Change, surroundings: Surroundings) -> bool:
    if _is_fragment(change) or _may_be_name(change) or _is_mentioned(change):
        return True
    match change.slip:
        case "dialect" | "broken" | "doubled":
            return False
        case "homophone":  # only a plain word after it bears it out: "its IBU"
            return not _LOWER_CASE_WORD.match(change.after)
    return (
        len(change.typed) < _SHORTEST
        or change.typed in surroundings.names_in_code
        or _is_speech(change)
        or _is_half_a_word(change, surroundings)
        or _may_be_other_dialect(change, surroundings)
        or _may_be_term_of_art(change, surroundings)
    )


def _is_fragment(change: Change) -> bool:
    """Anything but spaces and plain punctuation around it: don´t, categor(ies), b*stard."""
    return not (_FREE_BEFORE.search(change.before) and _FREE_AFTER.match(change.after))


def _may_be_name(change: Change) -> bool:
    """Capitals are a name's, but for an evident slip that opens a sentence."""
    if change.written.islower():
        return not change.suggestion.islower() and change.slip != "well-known"
    is_evident = change.slip in ("doubled", "homophone") or (
        change.slip != "one letter" and len(change.typed) >= _SHORTEST_CAPITALIZED
    )
    return not (
        is_evident
        and change.written[1:].islower()
        and _SENTENCE_START.search(change.before)
        and _LOWER_CASE_WORD.match(change.after)
    )


def _is_mentioned(change: Change) -> bool:
    """Talked about and not used: "the word recieve", "changed recieve to receive"."""
    if _ABOUT_SPELLING.search(f"{change.before} {change.after}"):
        return True
    before, after = _words_around(change, 5)
    is_contrasted = change.meant in before + after and len(change.meant) > _SHORTEST
    return is_contrasted or bool(_INTRODUCED.search(change.before))


def _is_speech(change: Change) -> bool:
    """Letters dropped as a voice drops them: talkin, orrible, somet'ing."""
    typed, meant = change.typed, change.meant
    is_elided = "'" in typed and "'" not in meant
    return is_elided or meant in (f"{typed}g", f"h{typed}")


def _is_half_a_word(change: Change, surroundings: Surroundings) -> bool:
    before, after = _words_around(change, 1)
    joined = [word + change.typed for word in before] + [change.typed + word for word in after]
    return any(map(surroundings.is_listed, joined))


def _may_be_other_dialect(change: Change, surroundings: Surroundings) -> bool:
    """A spelling that the word lists lack (hyponatraemia), or a slip for either one (colur)."""
    typed, meant = change.typed, change.meant
    is_variant = _DIALECT_LETTERS.sub("", typed) == _DIALECT_LETTERS.sub("", meant)
    if is_variant and change.slip == "one letter":
        return True
    others = surroundings.other_spellings(meant)
    return any(OSA.distance(typed, other) <= OSA.distance(typed, meant) for other in others)


def _may_be_term_of_art(change: Change, surroundings: Surroundings) -> bool:
    typed, meant = change.typed, change.meant
    if change.slip == "apostrophe":
        return False
    if typed.endswith("in") and meant.startswith(typed[:-2]):  # selectin, signin
        return True
    if change.slip == "short well-known" and len(typed) == _SHORTEST:  # an abbreviation: wth
        return True
    if change.slip in ("well-known", "short well-known"):
        return typed[1:] == meant  # a letter's name before a word: ttest
    if surroundings.uses[typed] > 1 or not typed.isascii():
        return True
    if change.slip == "run together":
        return False
    before, after = _words_around(change, 1)
    return (
        len(typed) < _SHORTEST_UNHEARD_OF
        # New words, cognates and clipped words differ from known ones at their ends.
        or meant.startswith(typed[:-1])
        or meant.endswith(typed[1:])
        # Beside another unknown word it may well be foreign.
        or not all(map(surroundings.is_listed, before + after))
        or _is_compound(typed, surroundings)
    )


def _is_compound(word: str, surroundings: Surroundings) -> bool:
    cuts = range(4, len(word) - 3)
    return any(all(map(surroundings.is_listed, (word[:cut], word[cut:]))) for cut in cuts)


def _words_around(change: Change, count: int) -> tuple[list[str], list[str]]:
    return _WORD.findall(fold(change.before))[-count:], _WORD.findall(fold(change.after))[:count]
