"""Asking git about a repository that may be a stranger's."""

import os
import shutil
import subprocess
from pathlib import Path

from ngram_lsp.errors import UserError

# A repository's own configuration can name a program to watch files, and programs with which to
# fetch objects that it lacks. An empty list of protocols rules out every fetch.
_OPTIONS = "--no-pager", "--no-optional-locks", "-c", "core.fsmonitor="
_ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
# Git sets these for its hooks, and they would hold for any other repository that we look into.
_LOCATION = frozenset({"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"})
_PATIENCE = 120  # seconds


class GitError(UserError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status  # None if git did not run to its end


def git(folder: Path, *arguments: str, as_hook: bool = False) -> bytes:
    """What git prints. With `as_hook`, it sees the repository and index of a commit under way.

    Only for commands that never read files into git, which would run a repository's filters:
    `ls-files`, `cat-file blob` and `rev-parse` are safe; `status` and `diff` are not.
    """
    program = shutil.which("git")
    if not program or not Path(program).is_absolute():  # Windows looks in the current folder first
        raise GitError("git is not installed")
    inherited = {key: each for key, each in os.environ.items() if as_hook or key not in _LOCATION}
    try:
        done = subprocess.run(
            [program, *_OPTIONS, *arguments],
            cwd=folder,
            env=inherited | _ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise GitError(f"git gave no answer in {_PATIENCE} seconds") from error
    if done.returncode:
        complaint = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise GitError(f"git says: {complaint.removeprefix('fatal: ')}", done.returncode)
    return done.stdout
