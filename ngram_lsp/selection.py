"""The one decision on which files may be read, for checking and training alike."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ngram_lsp.sources.folders import files_in
from ngram_lsp.sources.kinds import has_comments
from ngram_lsp.sources.skips import OnSkip, Reason, Skip
from ngram_lsp.text.formats import knows
from ngram_lsp.workspace import Workspace


def select(
    workspace: Workspace,
    paths: Iterable[Path],
    on_skip: OnSkip,
    wanted: Callable[[Path], bool] = knows,
    is_withheld: Callable[[Path], bool] = lambda path: False,
) -> Iterator[Path]:
    """Each file once, spelled as the path that led to it was. `on_skip` hears of all the others.

    A file that is named is passed on, even if it is missing, unless it is excluded. In a folder it
    must also be `wanted`, or be code that the settings ask for. `is_withheld` excludes
    more than the settings do, by real path.
    """
    seen: set[Path] = set()
    for path in paths:
        real = Path(os.path.realpath(path))
        spellings = [path, real] if path.is_symlink() else [real]
        if path.exists() and (is_withheld(real) or any(map(workspace.is_excluded, spellings))):
            on_skip(Skip(path, Reason.EXCLUDED))
            continue

        def is_excluded(entry: Path, named: Path = real) -> bool:
            return is_withheld(entry) or workspace.is_excluded(entry, named)

        found = files_in(path, is_excluded, on_skip) if path.is_dir() else [(path, real)]
        for file, real_file in found:
            if real_file in seen:
                continue
            if file is not path and (reason := _reason_to_pass(workspace, file, wanted)):
                on_skip(Skip(file, reason))
            else:
                seen.add(real_file)
                yield file


def _reason_to_pass(
    workspace: Workspace, file: Path, wanted: Callable[[Path], bool]
) -> Reason | None:
    if wanted(file):
        return None
    if has_comments(file):
        return None if workspace.settings(file).read_code else Reason.CODE
    return Reason.NOT_PROSE
