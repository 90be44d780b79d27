"""Findings ignored for good: a JSON object a line, so that the file is only ever appended to."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.sources.text_files import append_lines, read_text
from ngram_lsp.text.tokens import fold

_NEIGHBOURS = 2  # words on each side
_REACH = 100  # characters in which to look for them
_WORD = re.compile(r"\w+(?:'\w+)*")
_SENTENCE_END = re.compile("[.!?…]")


class IgnoredPhrase(NamedTuple):
    """A finding, known by its words so that it outlasts moves, re-wrapping and changed markup."""

    code: str
    before: str
    text: str
    after: str


def phrase_at(paragraph: str, start: int, end: int, code: str) -> IgnoredPhrase:
    # Neighbours come from the same sentence only, as the next may not be written yet.
    before = _SENTENCE_END.split(paragraph[max(start - _REACH, 0) : start])[-1]
    after = _SENTENCE_END.split(paragraph[end : end + _REACH])[0]
    return IgnoredPhrase(
        code,
        " ".join(_WORD.findall(fold(before))[-_NEIGHBOURS:]),
        fold(paragraph[start:end]),
        " ".join(_WORD.findall(fold(after))[:_NEIGHBOURS]),
    )


def parse(text: str, path: Path) -> dict[str, set[IgnoredPhrase]]:
    """The ignored phrases, by the name of their document."""
    ignored: dict[str, set[IgnoredPhrase]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        try:
            entry = json.loads(line)
            name, *parts = (entry[key] + "" for key in ("path", *IgnoredPhrase._fields))
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise UserError(
                f"{path}, line {number}, is not an ignored finding. Mend or delete that line."
            ) from error
        ignored.setdefault(name, set()).add(IgnoredPhrase(*parts))
    return ignored


def add(path: Path, name: str, phrase: IgnoredPhrase, mode: int) -> None:
    if not (path.exists() and phrase in parse(read_text(path).text, path).get(name, ())):
        append_lines(path, [json.dumps({"path": name, **phrase._asdict()})], mode)
