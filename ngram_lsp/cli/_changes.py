"""The scopes of `check --since` and `--staged`: changed lines, judged in their whole document."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ngram_lsp.cli._repository import Repository, changed_lines, repository_root
from ngram_lsp.cli._scope import Scope
from ngram_lsp.cli._source import Source, read_source, read_version
from ngram_lsp.config.paths import absolute
from ngram_lsp.errors import UserError
from ngram_lsp.issue import Issue
from ngram_lsp.sources.skips import OnSkip, Reason, Skip
from ngram_lsp.sources.streams import STDIN
from ngram_lsp.text.formats import knows
from ngram_lsp.workspace import Workspace


class Since(Scope):
    """The lines of the working files that differ from a revision. A new file differs throughout."""

    def __init__(self, revision: str | None, paths: Sequence[Path]) -> None:
        self._repositories: dict[Path, Repository] = {}
        for path in paths:
            if (root := repository_root(path)) is None:
                raise UserError(f"{path} is in no git repository, so it has no changes to check.")
            if root not in self._repositories:
                self._repositories[root] = Repository(root, revision)

    def read(self, path: Path, name: Path) -> Source | None:
        if path != STDIN and self._repository(path).is_unchanged(path):
            return None
        return super().read(path, name)

    def files(self, workspace: Workspace, paths: Sequence[Path], on_skip: OnSkip) -> Iterator[Path]:
        for path in super().files(workspace, paths, on_skip):
            if path == STDIN or repository_root(path) in self._repositories:
                yield path
            else:
                on_skip(Skip(path, Reason.EXCLUDED, "in another repository"))

    def within(self, name: Path, source: Source, issues: list[Issue]) -> list[Issue]:
        if not issues:
            return issues
        data = self._repository(name).old_data(name)
        try:
            old = read_version(name, data).text
        except UserError:  # it was not text, or did not exist
            old = ""
        changed = changed_lines(old, source.text)
        return [issue for issue in issues if changed.overlap(issue.start, issue.end)]

    def _repository(self, path: Path) -> Repository:
        return self._repositories[repository_root(path) or path]


class Staged(Since):
    """The same for the files as they stand in the index, which is what a commit would hold."""

    def files(self, workspace: Workspace, paths: Sequence[Path], on_skip: OnSkip) -> Iterator[Path]:
        staged = {path for each in self._repositories.values() for path in each.staged}
        touched = staged.union(*(path.parents for path in staged))

        def on_staged_skip(skip: Skip) -> None:
            if absolute(skip.path) in touched:
                on_skip(skip)

        # No folder lists a file that was deleted after it was staged.
        roots = [Path(os.path.realpath(path)) for path in paths]
        deleted = [
            Path(os.path.relpath(path))
            for path in sorted(staged)
            if not path.exists() and knows(path) and any(map(path.is_relative_to, roots))
        ]
        found = super().files(workspace, [*paths, *deleted], on_staged_skip)
        return (path for path in found if absolute(path) in staged or not path.exists())

    def read(self, path: Path, name: Path) -> Source | None:
        repository = self._repository(path)
        if absolute(path) not in repository.staged:
            return read_source(path)  # which says that it is missing
        staged = read_version(path, repository.staged_data(path))
        # Git may store other line ends than the working file has, and only that can be fixed.
        with suppress(UserError, OSError):
            if (working := read_source(path)).text.splitlines() == staged.text.splitlines():
                return working
        return staged._replace(is_saved=False)
