"""The editor's settings, and its help in watching the files that hold the rest."""

from typing import Any

from lsprotocol import types

from ngram_lsp.config import manifest as personal
from ngram_lsp.config import paths
from ngram_lsp.server.connection import NAME
from ngram_lsp.server.session import Session


class Configuration:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._initial: Any = None

    def start_with(self, options: Any) -> None:
        self._initial = options.get(NAME, options) if isinstance(options, dict) else None
        self._apply(self._initial)

    def changed(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and NAME in params.settings:
            self._apply(params.settings[NAME])
        else:
            self.ask()

    def ask(self) -> None:
        def answered(sections: Any) -> None:
            self._apply((sections and sections[0]) or self._initial)

        if self._session.server.supports("workspace.configuration"):
            wanted = types.ConfigurationParams([types.ConfigurationItem(section=NAME)])
            self._session.server.workspace_configuration(wanted, answered)

    def watch_files(self) -> None:
        """Without the editor's help, a changed file is noticed at the next request."""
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
            stamp = personal.stamp_path()
            patterns += [
                types.RelativePattern(paths.config_folder().as_uri(), "*"),
                types.RelativePattern(stamp.parent.as_uri(), stamp.name),
            ]
        options = types.DidChangeWatchedFilesRegistrationOptions(
            [types.FileSystemWatcher(pattern) for pattern in patterns]
        )
        registration = types.Registration(NAME, types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        self._session.server.client_register_capability(types.RegistrationParams([registration]))

    def _apply(self, settings: Any) -> None:
        self._session.workspace.configure(settings or None)  # Lua's empty table arrives as []
        self._session.refresh()
