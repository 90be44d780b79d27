"""What a document's URI says about it."""

from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from pygls.uris import to_fs_path, uri_scheme

_NOTEBOOK_CELL, _COMMIT_BOX = "vscode-notebook-cell", "vscode-scm"
_HISTORY_SCHEMES = {"diffview", "fugitive", "git", "gitlens", "gitsigns", "hg", "review", "svn"}


def path_of(uri: str) -> Path | None:
    """None for an unsaved buffer, which Neovim may call `file://`."""
    path = Path(to_fs_path(uri) or "")
    return path if path.name and "\0" not in str(path) else None


def file_behind(uri: str) -> Path | None:
    """The file whose settings and lists apply: a cell's notebook, say."""
    if notebook_of(uri):
        return _path_on_any_host(uri)
    if uri_scheme(uri) == _COMMIT_BOX:
        repository = _path_on_any_host(
            parse_qs(unquote(urlsplit(uri).query)).get("rootUri", [""])[0]
        )
        return repository and repository / ".git" / "COMMIT_EDITMSG"
    return path_of(uri)


def notebook_of(uri: str) -> str | None:
    """The same for all the cells of one notebook, and None for any other document."""
    return uri.partition("#")[0] if uri_scheme(uri) == _NOTEBOOK_CELL else None


def is_history(uri: str) -> bool:
    """A read-only view of an old version, whose findings would repeat those of the file."""
    return uri_scheme(uri) in _HISTORY_SCHEMES


def has_no_tab(uri: str) -> bool:
    """VS Code pulls the findings only of documents with a tab of their own."""
    return uri_scheme(uri) in (_NOTEBOOK_CELL, _COMMIT_BOX)


def _path_on_any_host(uri: str) -> Path | None:
    """In a remote window the URI names our own machine."""
    path = urlsplit(uri).path
    return path_of(f"file://{path}") if path.startswith("/") else None
