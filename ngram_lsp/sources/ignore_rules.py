"""What git ignores: by its own word in a repository, and by the ignore files anywhere else."""

import os
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ngram_lsp.sources.decode import decode
from ngram_lsp.sources.git import GitError, git
from ngram_lsp.sources.gitignore import Pattern, parse_pattern


@dataclass(frozen=True)
class _Listing:
    """All that git lists under a folder, tracked or not."""

    folder: Path
    names: frozenset[str]  # of files and of the folders that hold them

    @classmethod
    def of(cls, folder: Path) -> "_Listing":
        listed = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        names: set[str] = set()
        for entry in _composed(os.fsdecode(listed)).split("\0"):
            name = entry.removesuffix("/")
            while name and name not in names:
                names.add(name)
                name = name.rpartition("/")[0]
        return cls(folder, frozenset(names))

    def inside(self, folder: Path) -> "IgnoreRules":
        return self

    def ignores(self, path: Path, is_folder: bool) -> bool:
        if _composed(path.relative_to(self.folder).as_posix()) in self.names:
            return False
        try:
            return not is_folder or any(path.iterdir())
        except OSError:  # then git cannot have looked inside either
            return _is_ignored_by_git(path)


@dataclass(frozen=True)
class _IgnoreFiles:
    """The patterns in force in one folder, each with the folder that it starts from."""

    patterns: tuple[tuple[Path, Pattern], ...] = ()  # the last that matches decides

    @classmethod
    def above(cls, folder: Path, top: Path) -> "_IgnoreFiles":
        rules = cls()._plus(top, _users_ignore_file(top))._plus(top, top / ".git/info/exclude")
        parent = top
        for name in folder.relative_to(top).parts:
            rules = rules.inside(parent)
            if rules.ignores(parent := parent / name, is_folder=True):
                return cls()
        return rules

    def inside(self, folder: Path) -> "_IgnoreFiles":
        return self._plus(folder, folder / ".gitignore")

    def ignores(self, path: Path, is_folder: bool) -> bool:
        for start, pattern in reversed(self.patterns):
            if pattern.matches(path.parts[len(start.parts) :], is_folder):
                return not pattern.is_negated
        return False

    def _plus(self, start: Path, file: Path) -> "_IgnoreFiles":
        if not file.is_file():
            return self
        added = []
        for line in decode(file.read_bytes()).text.splitlines():
            with suppress(ValueError):  # git passes over a bad pattern too
                if pattern := parse_pattern(line):
                    added.append((start, pattern))
        return _IgnoreFiles((*self.patterns, *added))


IgnoreRules = _Listing | _IgnoreFiles


def rules_in(folder: Path, outer: IgnoreRules | None) -> IgnoreRules:
    """For the entries of a folder, given by its real path, under the rules that led to it.

    With no `outer` it was asked for by name, which overrules whatever ignores it as a whole.
    """
    candidates = [folder] if outer else [folder, *folder.parents]
    top = next((each for each in candidates if os.path.lexists(each / ".git")), None)
    if top is None:
        return (outer or _IgnoreFiles()).inside(folder)
    try:
        if folder != top and _is_ignored_by_git(folder):
            return _IgnoreFiles().inside(folder)
        return _Listing.of(folder)
    except GitError:  # git is missing, or will not open this repository
        return _IgnoreFiles.above(folder, top).inside(folder)


def _is_ignored_by_git(path: Path) -> bool:
    try:
        git(path.parent, "check-ignore", "--quiet", "--", f"./{path.name}")
    except GitError:
        return False
    return True


def _users_ignore_file(folder: Path) -> Path:
    try:
        return Path(os.fsdecode(git(folder, "config", "--path", "core.excludesFile")).strip())
    except GitError:
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git/ignore")


def _composed(name: str) -> str:
    """Git joins the accents that macOS keeps apart."""
    return unicodedata.normalize("NFC", name)
