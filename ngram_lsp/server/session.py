"""What one editor has open, and the workspace that governs it."""

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.uris import uri_scheme

from ngram_lsp.server.buffer import Buffer, path_of
from ngram_lsp.server.connection import Server
from ngram_lsp.workspace import Workspace

# Read-only views of a file's history, whose findings would repeat those of the file.
_HISTORY_SCHEMES = {"diffview", "fugitive", "git", "gitlens", "gitsigns", "hg", "review", "svn"}


class Session:
    def __init__(self, server: Server, model: Path | None) -> None:
        self.server, self.model = server, model
        self.workspace = Workspace(model=model, notify=self._warn)
        self.buffers: dict[str, Buffer] = {}
        self.on_invalidated: Callable[[], None] = lambda: None

    def open(self, item: types.TextDocumentItem) -> Buffer | None:
        self.close(item.uri)
        self.refresh()
        if uri_scheme(item.uri) in _HISTORY_SCHEMES:
            return None
        encoding = types.PositionEncodingKind(self.server.workspace.position_encoding)
        buffer = self.buffers[item.uri] = Buffer(item, self.workspace, encoding.value)
        return buffer

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            buffer.close()

    def current(self, uri: str) -> Buffer | None:
        """The buffer that a request is about, under the files as they are now."""
        self.refresh()
        return self.buffers.get(uri)

    def require(self, uri: str) -> Buffer:
        if (buffer := self.current(uri)) is None:
            raise JsonRpcInvalidParams("That document is not open.")
        return buffer

    def refresh(self) -> None:
        """Notice changed settings, lists and models. Requests call this; no timer does."""
        if self.workspace.refresh():
            for buffer in self.buffers.values():
                buffer.invalidate()
            self.on_invalidated()

    def follow_folders(self) -> None:
        opened = self.server.workspace
        uris = list(opened.folders) or [opened.root_uri or ""]
        self.workspace.folders = [path for uri in uris if (path := path_of(uri))]

    def _warn(self, problem: str) -> None:
        self.server.show(problem, types.MessageType.Warning)
