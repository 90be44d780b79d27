"""The files that a list of paths stands for, whatever the settings."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ngram_lsp.sources.folders import files_in


def walk(
    paths: Iterable[Path],
    exclude: Callable[[Path], bool] = lambda path: False,
    wanted: Callable[[Path], bool] = lambda path: True,
    skipped: Callable[[Path, str], None] = lambda path, reason: None,
) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = files_in(
                path, exclude, lambda s: skipped(s.path, s.detail) if s.detail else None
            )
            yield from (file for file, _ in found if wanted(file))
        else:
            yield path
