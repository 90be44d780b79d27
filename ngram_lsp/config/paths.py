"""Where the user's and a project's files live."""

import os
from pathlib import Path

from ngram_lsp.errors import UserError

_APPLICATION = "ngram-lsp"

PROJECT_SETTINGS = ".ngram-lsp.toml"
PROJECT_FOLDER = ".ngram-lsp"  # holds a project's lists

USER_SETTINGS = "settings.toml"

# The user and each project may have one of each.
BLOCKED_WORDS = "blocked.txt"
ACCEPTED_WORDS = "words.txt"
IGNORED_FINDINGS = "ignored.jsonl"


def data_folder() -> Path:
    """Holds what was learned from the user's text. It may not exist yet."""
    return _user_folder("XDG_DATA_HOME", "user_data_path")


def config_folder() -> Path:
    """Holds the user's settings and word lists. It may not exist yet."""
    return _user_folder("XDG_CONFIG_HOME", "user_config_path")


def list_path(name: str, root: Path | None) -> Path:
    """A project's list of this name, or with no root the user's."""
    return root / PROJECT_FOLDER / name if root else config_folder() / name


def writable_list(name: str, root: Path | None) -> Path:
    """The user's list may be a link to anywhere; a project's must lie in the project."""
    path = list_path(name, root)
    return confined(path, root) if root else path


def _user_folder(variable: str, default: str) -> Path:
    # The variables count on every system, so that one setting isolates a test or a CI job.
    chosen = Path(os.environ.get(variable, ""))
    if chosen.is_absolute():
        return chosen / _APPLICATION
    import platformdirs

    return Path(getattr(platformdirs, default)(_APPLICATION, appauthor=False))


def absolute(path: Path) -> Path:
    """The path with its folder resolved. A linked file belongs to the project its link is in."""
    if path.name == "..":
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent), path.name)


def name_within(folder: Path | None, path: Path) -> str:
    """The path with forward slashes: from the folder if it lies inside, else in full."""
    path = absolute(path)
    return (path.relative_to(folder) if folder and path.is_relative_to(folder) else path).as_posix()


def confined(path: Path, root: Path) -> Path:
    """Where a project's path really leads, provided that it stays in the project.

    A project may be a stranger's, and its links and settings may point anywhere.
    """
    # Merely resolving a path on another drive may call a file server.
    target = Path(os.path.realpath(path)) if path.drive in ("", root.drive) else path
    if not target.is_relative_to(root):
        raise UserError(f"{path} leads outside the project {root}, so it is not used.")
    if ".git" in (part.lower() for part in target.relative_to(root).parts):
        raise UserError(f"{path} leads into Git's own files, so it is not used.")
    return target
