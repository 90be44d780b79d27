"""What one editor has open, and the workspace that governs it."""

import asyncio
import gc
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.connection import Server
from ngram_lsp.server.uris import is_history, path_of
from ngram_lsp.workspace import Workspace

_POLL_SECONDS = 2


class Session:
    def __init__(self, server: Server, model: Path | None) -> None:
        self.server, self.model = server, model
        self.editor_name = ""
        self.workspace = Workspace(model=model, notify=self._warn)
        self.buffers: dict[str, Buffer] = {}
        self.on_invalidated: Callable[[list[Buffer]], None] = lambda _: None
        # For the folders and languages that have editor settings of their own, by those settings.
        self._variants = WeakValueDictionary[str, Workspace]()
        self._tasks: set[asyncio.Task[None]] = set()

    def open(self, item: types.TextDocumentItem) -> Buffer | None:
        self.close(item.uri)
        self.refresh()
        if is_history(item.uri):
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

    def variant(self, editor_settings: Any) -> Workspace:
        variant = self.workspace.with_editor_settings(editor_settings)
        return self._variants.setdefault(repr(editor_settings), variant)

    def move(self, buffer: Buffer, workspace: Workspace) -> None:
        if workspace is not buffer.workspace and self.buffers.get(buffer.uri) is buffer:
            buffer.move_to(workspace)
            self.on_invalidated([buffer])

    def refresh(self) -> None:
        """Notice changed settings, lists and models."""
        changed = [each for each in (self.workspace, *self._variants.values()) if each.refresh()]
        if not changed:
            return
        stale = [buffer for buffer in self.buffers.values() if buffer.workspace in changed]
        for buffer in stale:
            buffer.invalidate()
        self.on_invalidated(stale)
        self.in_background(self._reload(stale))

    def in_background(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def poll(self) -> None:
        """Not every editor watches files, and an idle one must let go of a forgotten model too."""
        asyncio.get_running_loop().call_later(_POLL_SECONDS, self.poll)
        self.refresh()

    def follow_folders(self) -> None:
        opened = self.server.workspace
        uris = list(opened.folders) or [opened.root_uri or ""]
        for workspace in self.workspace, *self._variants.values():
            workspace.folders = [path for uri in uris if (path := path_of(uri))]

    async def _reload(self, buffers: list[Buffer]) -> None:
        """Until every document has moved on, a replaced or deleted model stays mapped."""
        for buffer in buffers:
            await asyncio.sleep(0)
            buffer.reload()
        gc.collect()  # models sit in reference cycles

    def _warn(self, problem: str) -> None:
        self.server.show(problem, types.MessageType.Warning)
