"""The files that a list of paths stands for."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.ignore_rules import IgnoreRules

# Folders that programs fill with other people's files.
_INSTALLED = frozenset({"node_modules", "site-packages", "__MACOSX"})


def walk(
    paths: Iterable[Path],
    exclude: Callable[[Path], bool] = lambda path: False,
    wanted: Callable[[Path], bool] = lambda path: True,
    skipped: Callable[[Path, str], None] = lambda path, reason: None,
) -> Iterator[Path]:
    """Each file once, in a fixed order, spelled as the path that led to it was.

    A path that is not a folder is passed on as it is, even if it is missing. Inside a folder,
    hidden and git-ignored entries are left out, as are files and folders that `exclude` holds
    for, and files that `wanted` does not. Links found there are never followed: what they lead to
    is either reached anyway or was not asked for. `skipped` hears of links that lead outside and
    of folders that cannot be read.
    """
    seen: set[Path] = set()
    for path in paths:
        real = Path(os.path.realpath(path))
        found = _inside(path, real, exclude, skipped) if path.is_dir() else [(path, real)]
        for file, real_file in found:
            if real_file not in seen and (file is path or wanted(file)):
                seen.add(real_file)
                yield file


def _inside(
    root: Path,
    real_root: Path,
    exclude: Callable[[Path], bool],
    skipped: Callable[[Path, str], None],
) -> Iterator[tuple[Path, Path]]:
    """The files under a folder, each with its absolute path."""
    pending: list[tuple[Path, Path, IgnoreRules | None]] = [(root, real_root, None)]
    while pending:
        folder, real_folder, outer_rules = pending.pop()
        try:
            rules = (outer_rules or IgnoreRules.above(real_root)).inside(real_folder)
            entries = sorted(_entries(folder))
        except OSError as error:
            skipped(folder, error.strerror or str(error))
            continue
        except UserError as error:
            skipped(folder, f"its list of ignored files is {error}")
            continue
        subfolders = []
        for name, status in entries:
            path, real = folder / name, real_folder / name
            is_folder = stat.S_ISDIR(status.st_mode)
            if _is_hidden(name, status) or rules.ignores(real, is_folder) or exclude(path):
                continue
            if stat.S_ISREG(status.st_mode):
                yield path, real
            elif (target := Path(os.path.realpath(real))) != real:  # a link or a junction
                if not target.is_relative_to(real_root):
                    skipped(path, "a link that leads outside the folder; name it to have it read")
            elif is_folder and name not in _INSTALLED:
                subfolders.append((path, real, rules))
        pending += reversed(subfolders)


def _entries(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as listing:
        for entry in listing:
            with contextlib.suppress(FileNotFoundError):  # an editor's passing file, perhaps
                yield entry.name, entry.stat(follow_symlinks=False)


def _is_hidden(name: str, status: os.stat_result) -> bool:
    return bool(
        name.startswith((".", "~$"))  # Word keeps a "~$" file beside each open document
        or getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )
