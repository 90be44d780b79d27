"""The files inside a folder, apart from those that nobody means by naming it."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.ignore_rules import IgnoreRules, rules_in
from ngram_lsp.sources.skips import OnSkip, Reason, Skip

# Folders that programs fill with other people's files.
_INSTALLED = frozenset({"node_modules", "site-packages", "__MACOSX"})
_LEADS_OUTSIDE = "a link that leads outside the folder; name it to have it read"


def files_in(
    root: Path, is_excluded: Callable[[Path], bool], on_skip: OnSkip
) -> Iterator[tuple[Path, Path]]:
    """Each file in a fixed order: spelled as `root` is, and by its real path.

    Links are never followed, as what they lead to is either reached anyway or was not asked for.
    """
    real_root = Path(os.path.realpath(root))
    pending: list[tuple[Path, Path, IgnoreRules | None]] = [(root, real_root, None)]
    while pending:
        folder, real_folder, outer_rules = pending.pop()
        try:
            entries = sorted(_entries(folder))
            rules = rules_in(real_folder, outer_rules)
        except OSError as error:
            on_skip(Skip(folder, Reason.UNREADABLE, error.strerror or str(error)))
            continue
        except UserError as error:
            on_skip(Skip(folder, Reason.UNREADABLE, f"its list of ignored files is {error}"))
            continue
        subfolders = []
        for name, status in entries:
            path, real = folder / name, real_folder / name
            is_folder = stat.S_ISDIR(status.st_mode)
            if _is_hidden(name, status):
                on_skip(Skip(path, Reason.HIDDEN))
            elif is_excluded(real):
                on_skip(Skip(path, Reason.EXCLUDED))
            elif rules.ignores(real, is_folder):
                on_skip(Skip(path, Reason.IGNORED))
            elif stat.S_ISREG(status.st_mode):
                yield path, real
            elif (target := Path(os.path.realpath(real))) != real:  # a link or a junction
                is_inside = target.is_relative_to(real_root)
                on_skip(Skip(path, Reason.LINK, "" if is_inside else _LEADS_OUTSIDE))
            elif not is_folder:
                on_skip(Skip(path, Reason.NOT_PROSE))
            elif name in _INSTALLED:
                on_skip(Skip(path, Reason.INSTALLED))
            else:
                subfolders.append((path, real, rules))
        pending += reversed(subfolders)


def _entries(folder: Path) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as listing:
        for entry in listing:
            with contextlib.suppress(FileNotFoundError):  # an editor's passing file, perhaps
                if entry.name != ".git":
                    yield entry.name, entry.stat(follow_symlinks=False)


def _is_hidden(name: str, status: os.stat_result) -> bool:
    return bool(
        name.startswith((".", "~$"))  # Word keeps a "~$" file beside each open document
        or getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
        or getattr(status, "st_flags", 0) & stat.UF_HIDDEN
    )
