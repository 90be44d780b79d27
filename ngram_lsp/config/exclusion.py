"""The `exclude` setting: .gitignore patterns, which may also be whole paths."""

import glob
import os
import re
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.sources.gitignore import Pattern, parse_pattern

_IGNORES_CASE = sys.platform in ("darwin", "win32")  # as their file systems do
_HOME = re.compile(r"(?:~|\$HOME)(?=[/\\])")
_LITERAL_START = re.compile(r"[^*?\[\\]*(?:/|$)")


class _Rule(NamedTuple):
    pattern: Pattern
    is_whole_path: bool


class Exclusion:
    """One list of patterns. A `!` in it cannot bring back what another list excludes."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        """Raises ValueError for a pattern that could never match."""
        self._rules = [rule for line in lines for rule in _readings(line)]

    def covers(self, path: Path, start: Path) -> bool:
        """Whether it excludes the path or a folder above it. Relative patterns begin at `start`."""
        if not self._rules:
            return False
        parts = _comparable(path.as_posix()).removeprefix("/").split("/")
        outside = len(parts) - (len(path.parts) - len(start.parts))
        if not path.is_relative_to(start):
            outside = len(parts)
        is_folder = path.is_dir()
        return any(
            self._excludes(parts[:depth], outside, is_folder or depth < len(parts))
            for depth in range(1, len(parts) + 1)
        )

    def _excludes(self, parts: list[str], outside: int, is_folder: bool) -> bool:
        for pattern, is_whole_path in reversed(self._rules):
            name = parts if is_whole_path else parts[outside:]
            if name and pattern.matches(name, is_folder):
                return not pattern.is_negated
        return False


def _readings(line: str) -> list[_Rule]:
    """`/docs/old/` may start from the project or from the top of the disk, so both count."""
    sign, text = ("!", line[1:]) if line.startswith("!") else ("", line)
    whole_path = _as_whole_path(text)
    readings = [(whole_path, True)] if whole_path else []
    if not whole_path or text.startswith("/"):
        readings.append((text[1:] if text.startswith("./") else text, False))
    return [
        _Rule(pattern, is_whole_path)
        for reading, is_whole_path in readings
        if (pattern := parse_pattern(sign + _comparable(reading)))
    ]


def _as_whole_path(text: str) -> str | None:
    """With its links resolved, as the paths that it is compared with are."""
    if home := _HOME.match(text):
        text = Path.home().as_posix() + text[home.end() :]
    if Path(text).drive:
        text = text.replace("\\", "/")
    literal = _LITERAL_START.match(text)
    folder = Path(literal[0] if literal else "")
    # A lone `/tmp/` or `/home/` means the project's folder of that name.
    if not (literal and folder.is_absolute() and (home or folder.drive or len(folder.parts) > 2)):
        return None
    # Merely resolving a network path would call its server.
    real = folder if text.startswith("//") else Path(os.path.realpath(folder))
    slash = "/" if literal[0].endswith("/") else ""
    return f"/{glob.escape(real.as_posix()).strip('/')}{slash}{text[literal.end() :]}"


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower() if _IGNORES_CASE else text)
