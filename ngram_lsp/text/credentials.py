"""Passwords, keys and tokens in prose: known by the words that announce them, or by their shape.

The tokenizer already makes one opaque token of any run that mixes letters and digits. What is left
to find here are the secrets that could pass for words.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from ngram_lsp.markers import GAP
from ngram_lsp.text.chunks import fold

# Every cue has one of these words in it.
CUE_WORDS = (
    *("password", "passphrase", "passcode", "passwd", "pass", "pwd", "pw", "pin", "login"),
    *(
        "key",
        "token",
        "secret",
        "code",
        "phrase",
        "credentials",
        "answer",
        "codeword",
        "combination",
    ),
    *("passwort", "kennwort", "passe", "contraseña", "senha", "wachtwoord"),
)
_CUE = re.compile(
    r"""(?<![^\W_])(?=[a-z])(?:
      (?P<phrase> pass[ -]?phrase | (?:seed|recovery|secret|backup|mnemonic)[ ]phrase )
    | (?P<sure> password | passwd | passcode | pwd | pw | pin[ ](?:code|number) | code[ ]?word
      | (?:api|access|auth|bearer|client|secret|private|licen[cs]e|product|recovery|backup
          |encryption|wi-?fi|wpa2?|network|door|gate|alarm|security|unlock)
        [ _-]?(?:key|token|secret|code|answer)
      | (?:code|combination)(?=[ ](?:for|to|of)[ ](?:the|my|our)[ ](?:\w+[ ])?
          (?:safe|door|gate|alarm|lock|padlock|garage|lockbox|phone|wi-?fi)\b)
      | (?:login|credentials)(?=:)
      | passwort | kennwort | wachtwoord | mot[ ]de[ ]passe | contraseña | senha )
    | key | token | secret | pin | pass | login | credentials
    )s?(?![^\W_])""",
    re.VERBOSE,
)
# As parts of words they are quick to look for, and the shorter ones stand for the longer.
_HINTS = [word for word in CUE_WORDS if not any(other in word[:-1] for other in CUE_WORDS)]
_LINK = re.compile(
    r"""["”)]? (?:[ ]\([^()]{1,40}\))?
    (?:[ ](?:for|of|to|on|at|in|für|du|de)(?:[ ][^\s,;]+?){1,5}?)??
    (?: (?: [ ]?(?:[:=→—]|[-=]>)+ | [ ][-–](?=[ ]) ) [ ]?
      | (?: ['’]s | [ ](?:is|was|will[ ]be|should[ ]be|remains|reads|ist|lautet|est|es|é)
          | (?:[ ](?:is|was|has|been|now))*[ ](?:changed|set|reset)[ ]to )
        (?:[ ](?:now|still|just|simply|always|currently|actually))? :? [ ] )""",
    re.VERBOSE,
)
_LABELLED_WORD = re.compile(r" ?[:=] \S{1,99}$")
_CHANGING = re.compile(r"\b(?:change|changed|set|reset|update|updated) (?:\S+ ){0,3}$")
_USING = re.compile(r"\b(?:use|using|with|enter|type|try) (?:the )?pass(?:word|code) $")
_CHANGED_TO = re.compile(r"(?: (?:for|of|on)(?: \S+){1,4}?)? to ")
_QUOTED = re.compile(r""" ?["“'‘«]([^"“”«»]{1,200}?)(?:["”»]|['’](?!\w)|$)""")
_CLAUSE = re.compile(r"(?:\S*[^\s.,;!?] (?![—–(])){0,23}\S*[^\s.,;!?]")
# After "the password is", these go on with the sentence.
_NO_SECRET = frozenset(
    """a an the this that these those my your his her its our their it i you we they not no never
    in on at for to of from by with as and or but so if then when what which where too very also
    only is was are be being same required needed optional stored saved sent used set shown hashed
    encrypted checked changed missing empty wrong incorrect invalid valid weak strong long short
    expired case-sensitive manager reset field policy protection prompt hash authentication
    provided given above below""".split()  # noqa: SIM905
)
_KEY = re.compile(r"(?<![\w-])(?:[spr]k-(?:live|test|proj|ant)|xox[a-z]|xapp|glpat)-[\w-]+")
_KEY_HINTS = "k-", "xox", "xapp", "glpat"
# Wherever there is a cue or a key, this matches.
_SIGN = "|".join([f"(?:{'|'.join(CUE_WORDS)})s?[^a-z]", *_KEY_HINTS])
_LETTERS = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{5,}")
_HUMP_WITHOUT_VOWEL = re.compile(r"[A-Z][b-df-hj-np-tv-xz]{2,}(?![a-z])")
_HUMP = re.compile("[a-z][A-Z]")

_REACH = 60  # characters on each side of a cue, in which an unknown word is suspect
_CELL = 40  # characters; so short a paragraph may be a cell of a table or an item of a list
_MOST_CELLS = 200
_HABIT = 3  # uses
_IN_BULK_FROM = 20  # paragraphs


def masked(paragraph: str) -> str:
    """With a gap in the place of each character of a secret, so that offsets still hold."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(_secret_spans(paragraph)):
        if end > (start := max(start, done)):
            parts += paragraph[done:start], GAP * (end - start)
            done = end
    return "".join(parts) + paragraph[done:]


def redacted(paragraph: str) -> str:
    """For storing: not even a secret's length is left."""
    hidden = masked(paragraph)
    return paragraph if hidden == paragraph else re.sub(f"{GAP}+", GAP, hidden)


def all_redacted(paragraphs: Sequence[str]) -> list[str]:
    return _each_doubtful(redacted, paragraphs)


def all_masked(paragraphs: Sequence[str]) -> list[str]:
    return _each_doubtful(masked, paragraphs)


def _each_doubtful(hide: Callable[[str], str], paragraphs: Sequence[str]) -> list[str]:
    """One quick search of them all rules out nearly every paragraph of a long text."""
    if len(paragraphs) < _IN_BULK_FROM:
        return list(map(hide, paragraphs))
    import re2

    lines = [_lower(paragraph).encode(errors="replace") for paragraph in paragraphs]
    ends = list(accumulate(len(line) + 1 for line in lines))
    signs = re2.finditer(_SIGN.encode(), b"\n".join([*lines, b""]))
    doubtful = {bisect_right(ends, sign.start()) for sign in signs}
    return [hide(text) if i in doubtful else text for i, text in enumerate(paragraphs)]


def ends_in_secret(text: str) -> bool:
    tail = text[-300:]
    return any(end == len(tail) for _, end in _secret_spans(tail))


def looks_random(word: str) -> bool:
    """For words that no dictionary has: `kTwpzRmvqh`, but not `PostgreSQL` or `Hirschsprung`."""
    if len(word) < 8:
        return False
    if len(_HUMP.findall(word)) > 1 and _HUMP_WITHOUT_VOWEL.search(word):
        return True
    runs = _UNSPEAKABLE.findall(word.lower())
    return any(len(run) >= 8 or not set(run).isdisjoint("jqv") for run in runs)


@dataclass
class Suspects:
    """How often each word stood where a secret could. Ask only about words that are not known."""

    announced: Counter[str] = field(default_factory=Counter)  # as in "the key is ..."
    nearby: Counter[str] = field(default_factory=Counter)  # as in "... is the password"

    def read(self, paragraphs: Sequence[str], index: int) -> None:
        """Take note of one paragraph's cues, which may speak of the paragraphs that follow."""
        if not (found := _suspects_in(paragraphs[index])):
            return
        self.announced.update(found.announced)
        self.nearby.update(found.nearby)
        if found.is_label:
            for cell in paragraphs[index + 1 : index + 1 + _MOST_CELLS]:
                if len(cell) > _CELL or (
                    (next_found := _suspects_in(cell)) and next_found.is_label
                ):
                    break
                self.nearby.update(_words(cell))

    def include(self, word: str, uses: int, announced_elsewhere: int = 0) -> bool:
        """`uses` counts all of them. A name that the writer really repeats is cleared."""
        if announced := self.announced[word] + announced_elsewhere:
            return uses - announced < max(_HABIT, announced + 1)
        return 0 < uses <= self.nearby[word] and uses < _HABIT


class _Found(NamedTuple):
    announced: list[str]
    nearby: list[str]
    is_label: bool  # for what the next paragraphs hold


@lru_cache(maxsize=1 << 14)  # an open document is gone through again at each new word
def _suspects_in(paragraph: str) -> _Found | None:
    text = _lower(paragraph)
    announced: list[str] = []
    nearby: list[str] = []
    is_label = False
    for cue in _cues(text):
        if value := _value(text, cue):
            announced += _words(text[slice(*value)].partition(" ")[0])
        if _is_sure(cue):
            nearby += _words(text[max(cue.start() - _REACH, 0) : cue.end() + _REACH])
        is_label |= len(text) - (cue.end() if _is_sure(cue) else 0) < _CELL
    return _Found(announced, nearby, is_label) if announced or nearby or is_label else None


def _secret_spans(paragraph: str) -> Iterator[tuple[int, int]]:
    text = _lower(paragraph)
    if _has_any(text, _KEY_HINTS):
        yield from (key.span() for key in _KEY.finditer(text))
    for cue in _cues(text):
        is_sure = _is_sure(cue) or _LABELLED_WORD.match(text, cue.end())
        if is_sure and (value := _value(text, cue)):
            yield value


def _cues(text: str) -> Iterator[re.Match[str]]:
    """The full pattern is slow, so it is tried only on paragraphs with a hint of it."""
    return _CUE.finditer(text) if _has_any(text, _HINTS) else iter(())


def _has_any(text: str, hints: Sequence[str]) -> bool:
    return any(map(text.__contains__, hints))


def _is_sure(cue: re.Match[str]) -> bool:
    """A bare "key" or "secret" is mostly followed by ordinary words."""
    return bool(cue["sure"] or cue["phrase"])


def _value(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    """Where the secret that a cue announces stands."""
    link = _LINK.match(text, cue.end())
    if not link and _CHANGING.search(text, max(cue.start() - _REACH, 0), cue.start()):
        link = _CHANGED_TO.match(text, cue.end())
    if not link and not text.startswith(" ", cue.end()):
        return None
    start = link.end() if link else cue.end() + 1
    if quoted := _QUOTED.match(text, start):
        return quoted.span(1)
    is_announced = link or _USING.search(text, max(cue.start() - _REACH, 0), start)
    if not is_announced or not (clause := _CLAUSE.match(text, start, start + 300)):
        return None
    if cue["phrase"] and clause[0].partition(" ")[0] not in _NO_SECRET - {"my", "the", "i", "a"}:
        return clause.span()
    words = clause[0].split(" ")
    count = next((n for n, word in enumerate(words) if word in _NO_SECRET), len(words))
    return (start, start + len(" ".join(words[:count]))) if count else None


def _words(text: str) -> Iterator[str]:
    return map(fold, _LETTERS.findall(text))


def _lower(text: str) -> str:
    """Of the same length, which only a Turkish capital would change."""
    return text.replace("İ", "i").lower()
