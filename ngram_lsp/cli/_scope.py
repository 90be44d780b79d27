"""What one run of `check` covers: whole files, or only the lines that git says have changed."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ngram_lsp.cli._source import Source, read_source, read_standard_input
from ngram_lsp.issue import Issue
from ngram_lsp.selection import select
from ngram_lsp.sources.skips import OnSkip
from ngram_lsp.sources.streams import STDIN
from ngram_lsp.workspace import Workspace


class Scope:
    """Every line of every file that may be read. `_changes` has the narrower scopes."""

    def files(self, workspace: Workspace, paths: Sequence[Path], on_skip: OnSkip) -> Iterator[Path]:
        return select(workspace, paths, on_skip)

    def read(self, path: Path, name: Path) -> Source | None:
        """None if there is nothing in it to check. `name` is what standard input stands for."""
        return read_standard_input(name) if path == STDIN else read_source(path)

    def within(self, name: Path, source: Source, issues: list[Issue]) -> list[Issue]:
        return issues
