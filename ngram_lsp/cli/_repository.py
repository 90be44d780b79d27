"""Old and staged versions of files, and the lines in which two versions differ.

Lines are compared here and not by `git diff`, which would run a repository's own filters.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ngram_lsp.config.paths import absolute
from ngram_lsp.errors import UserError
from ngram_lsp.sources.git import GitError, git
from ngram_lsp.spans import Spans

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)?")
_FILE_MODE = b"100"  # unlike a link's or a submodule's
_HASHES = {40: "sha1", 64: "sha256"}  # by the length of an object's name


class Entry(NamedTuple):
    former_path: Path
    blob: str


class Repository:
    """A work tree, its index, and the revision that they are compared with."""

    def __init__(self, root: Path, revision: str | None) -> None:
        """With no `revision`, that is the last commit, if there is one."""
        self.root = root
        # A hook's variables say where its own repository and index are, and no other's.
        self._is_current = root == repository_root(Path.cwd())
        try:
            name = f"{'HEAD' if revision is None else revision}^{{tree}}"
            self._tree = self._line("rev-parse", "--quiet", "--verify", "--end-of-options", name)
        except GitError as error:
            if error.status != 1:
                raise
            if revision is not None:
                raise UserError(
                    f'{root} has no revision "{revision}". If the clone is shallow, fetch it first.'
                ) from error
            self._tree = self._line("hash-object", "-t", "tree", "--stdin")  # the empty one

    def is_unchanged(self, path: Path) -> bool:
        """Whether the file holds the very bytes that the revision has."""
        if not (blob := self._old_blob(path)) or not path.is_file():
            return False
        digest = hashlib.new(_HASHES[len(blob)], b"blob %d\0" % path.stat().st_size)
        with path.open("rb") as file:
            return hashlib.file_digest(file, lambda: digest).hexdigest() == blob

    def old_data(self, path: Path) -> bytes:
        """Empty if the file is new. A renamed file is followed."""
        blob = self._old_blob(path)
        return self._git("cat-file", "blob", blob) if blob else b""

    def staged_data(self, path: Path) -> bytes:
        return self._git("cat-file", "blob", self.staged[absolute(path)].blob)

    @cached_property
    def staged(self) -> dict[Path, Entry]:
        """The files that differ in the index."""
        options = "--cached", "-z", "--find-renames", "--diff-filter=AMRT", "--ignore-submodules"
        fields = iter(self._git("diff-index", *options, self._tree, "--").split(b"\0")[:-1])
        staged = {}
        for record in fields:
            _, mode, _, blob, status = record.split()
            former = self._path(next(fields))
            path = self._path(next(fields)) if status.startswith(b"R") else former
            if mode.startswith(_FILE_MODE):
                staged[path] = Entry(former, blob.decode())
        return staged

    def _old_blob(self, path: Path) -> str | None:
        path = Path(os.path.realpath(path))
        return self._old_blobs.get(self.staged[path].former_path if path in self.staged else path)

    @cached_property
    def _old_blobs(self) -> dict[Path, str]:
        blobs = {}
        for record in self._git("ls-tree", "-r", "-z", self._tree).split(b"\0")[:-1]:
            about, _, name = record.partition(b"\t")
            mode, _, blob = about.split()
            if mode.startswith(_FILE_MODE):
                blobs[self._path(name)] = blob.decode()
        return blobs

    def _path(self, name: bytes) -> Path:
        return self.root / os.fsdecode(name)

    def _git(self, *arguments: str) -> bytes:
        return git(self.root, *arguments, as_hook=self._is_current)

    def _line(self, *arguments: str) -> str:
        return self._git(*arguments).decode().strip()


def repository_root(path: Path) -> Path | None:
    real = Path(os.path.realpath(path))
    return next((each for each in (real, *real.parents) if (each / ".git").exists()), None)


def changed_lines(old: str, new: str) -> Spans:
    """The lines of `new` that were added or altered. Line ends make no difference."""
    lines = _LINE.findall(new)
    starts = [0, *accumulate(map(len, lines))]
    kept = set(_kept(_bare(_LINE.findall(old)), _bare(lines)))
    return Spans((starts[i], starts[i + 1]) for i in range(len(lines)) if i not in kept)


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]


def _kept(old: list[str], new: list[str]) -> Iterator[int]:
    """The indexes in `new` of the lines that it shares with `old`, in the same order."""
    # Without the lines that only one side has, the two are nearly the same, and align quickly.
    numbers = {line: number for number, line in enumerate(set(old) & set(new)) if line.strip()}
    indexes = [index for index, line in enumerate(new) if line in numbers]
    before = [numbers[line] for line in old if line in numbers]
    after = [numbers[new[index]] for index in indexes]
    for block in Levenshtein.editops(before, after, score_hint=0).as_matching_blocks():
        yield from indexes[block.b : block.b + block.size]
