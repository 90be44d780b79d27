"""The editor's settings, and its help in watching the files that hold the rest."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ngram_lsp.config import manifest, paths
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.connection import NAME
from ngram_lsp.server.session import Session
from ngram_lsp.workspace import Workspace


class Configuration:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._initial: Any = None
        self._general: Any = None

    def start_with(self, options: Any) -> None:
        self._initial = options.get(NAME, options) if isinstance(options, dict) else None
        self._apply(self._initial)

    def changed(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and NAME in params.settings:
            self._apply(params.settings[NAME])
        else:
            self.ask()
        self.ask_about(list(self._session.buffers.values()))

    def ask(self) -> None:
        async def apply_answer() -> None:
            for answer in await self._answers([None]):
                self._apply(answer or self._initial)

        self._session.in_background(apply_answer())

    def ask_about(self, buffers: list[Buffer]) -> None:
        async def apply_answers() -> None:
            workspaces = await self.workspaces_for([buffer.uri for buffer in buffers])
            for buffer, workspace in zip(buffers, workspaces, strict=True):
                self._session.move(buffer, workspace)

        self._session.in_background(apply_answers())

    async def workspaces_for(self, scopes: Sequence[str | None]) -> list[Workspace]:
        """One for each URI, as a folder or a language may have editor settings of its own."""
        session = self._session
        return [
            session.variant(answer) if answer and answer != self._general else session.workspace
            for answer in await self._answers(scopes) or [None] * len(scopes)
        ]

    def watch_files(self) -> None:
        """Without the editor's help, a changed file is noticed a moment later."""
        if not self._session.server.supports(
            "workspace.did_change_watched_files.dynamic_registration"
        ):
            return
        patterns: list[types.GlobPattern] = [
            f"**/{paths.PROJECT_SETTINGS}",
            f"**/{paths.PROJECT_FOLDER}/*",
        ]
        if self._session.server.supports(
            "workspace.did_change_watched_files.relative_pattern_support"
        ):
            stamp = manifest.stamp_path()
            patterns += [
                types.RelativePattern(paths.config_folder().as_uri(), "*"),
                types.RelativePattern(stamp.parent.as_uri(), stamp.name),
            ]
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(pattern) for pattern in patterns]
        )
        registration = types.Registration(NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        self._session.server.client_register_capability(types.RegistrationParams([registration]))

    async def _answers(self, scopes: Sequence[str | None]) -> Sequence[Any]:
        """An answer for each scope, or none at all."""
        server = self._session.server
        if scopes and server.supports("workspace.configuration"):
            items = [types.ConfigurationItem(scope, NAME) for scope in scopes]
            with suppress(JsonRpcException):
                answers = await server.workspace_configuration_async(
                    types.ConfigurationParams(items)
                )
                return answers if len(answers or ()) == len(scopes) else ()
        return ()

    def _apply(self, settings: Any) -> None:
        self._general = settings or None  # Lua's empty table arrives as []
        self._session.workspace.configure(self._general)
        self._session.refresh()
