"""The patterns of a .gitignore file.

As in git, a pattern speaks of one entry and not of what lies inside it, which is why `!*/` brings
back folders but not their files. `pathspec` differs there, and its expressions can take for ever.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

_ANY_FOLDERS = "**"
_TRAILING_BLANKS = re.compile(r"(?<![\\ ]) +$|(?<=\\ ) +$")
_SPECIAL = re.compile(r"\\(?P<escaped>.)|\[(?P<negated>[!^])?(?P<members>\]?[^\]]*)\]|[\[\\]")


class Pattern(NamedTuple):
    globs: tuple[str, ...]  # one for each part of a path
    is_negated: bool
    is_for_folders: bool

    def matches(self, parts: Sequence[str], is_folder: bool) -> bool:
        if (self.is_for_folders and not is_folder) or not fnmatchcase(parts[-1], self.globs[-1]):
            return False
        ends = {0}  # how many parts the globs so far can have taken
        for glob in self.globs:
            if glob == _ANY_FOLDERS:
                ends = set(range(min(ends), len(parts)))
            else:
                ends = {n + 1 for n in ends if n < len(parts) and fnmatchcase(parts[n], glob)}
            if not ends:
                return False
        return len(parts) in ends


def parse_pattern(line: str) -> Pattern | None:
    """None for a comment or a blank line. Raises ValueError if it could never match."""
    text = _TRAILING_BLANKS.sub("", line)
    if not text or text.startswith("#"):
        return None
    path = text.removeprefix("!").removesuffix("/")
    globs = [_SPECIAL.sub(_for_fnmatch, part) for part in path.removeprefix("/").split("/")]
    if {"", ".", ".."} & set(globs):
        raise ValueError(line)
    if "/" not in path:
        globs.insert(0, _ANY_FOLDERS)
    if globs[-1] == _ANY_FOLDERS:
        globs.append("*")
    return Pattern(tuple(globs), text.startswith("!"), text.endswith("/"))


def _for_fnmatch(match: re.Match[str]) -> str:
    if escaped := match["escaped"]:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    members = match["members"]
    if not members or "[:" in members or any(a > b for a, b in re.findall("(.)-(.)", members)):
        raise ValueError(match[0])
    return f"[{'!' if match['negated'] else ''}{members}]"
