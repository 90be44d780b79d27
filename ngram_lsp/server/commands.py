"""What `workspace/executeCommand` can do."""

from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ngram_lsp.config.manifest import read_manifest
from ngram_lsp.errors import UserError
from ngram_lsp.server.checking import Checking
from ngram_lsp.server.configuration import Configuration
from ngram_lsp.server.connection import NAME
from ngram_lsp.server.jobs import run_job
from ngram_lsp.server.session import Session
from ngram_lsp.server.uris import file_behind, path_of
from ngram_lsp.workspace import Scope, Workspace

RETRAIN = f"{NAME}.retrain"
FORGET = f"{NAME}.forget"
SOURCES = f"{NAME}.sources"
ADD_WORD = f"{NAME}.addWord"
BLOCK_WORD = f"{NAME}.blockWord"
IGNORE_FINDING = f"{NAME}.ignoreFinding"
COMMANDS = [RETRAIN, FORGET, SOURCES, ADD_WORD, BLOCK_WORD, IGNORE_FINDING]


class Commands:
    def __init__(self, session: Session, configuration: Configuration, checking: Checking) -> None:
        self._session, self._configuration, self._checking = session, configuration, checking

    async def execute(self, params: types.ExecuteCommandParams) -> str | list[str] | None:
        if params.command == SOURCES:
            return [Path(source).as_uri() for source in read_manifest().sources]
        try:
            message = await self._dispatch(params)
        finally:
            self._session.refresh()
        if message:
            self._session.server.show(message)
        return message

    async def _dispatch(self, params: types.ExecuteCommandParams) -> str | None:
        server, token = self._session.server, params.work_done_token
        arguments = list(params.arguments or ())
        match arguments:
            case [*uris] if params.command == RETRAIN:
                lines = [
                    ["train", "--progress-json", *self._base(workspace), *operands]
                    for workspace, operands in await self._by_settings(uris)
                ]
                return await run_job(server, "Training", lines, token)
            case [] | [_] if params.command == FORGET:
                [(_, operands)] = await self._by_settings(arguments)
                return await run_job(server, "Forgetting", [["forget", "--yes", *operands]], token)
            case [str(word)] | [str(word), "user"] if params.command == ADD_WORD:
                self._session.workspace.add_word(word)
            case [str(word), "user" | "project" as chosen, str(uri)] if params.command == ADD_WORD:
                scope: Scope = "user" if chosen == "user" else "project"
                self._session.workspace.add_word(word, scope, file_behind(uri))
            case [str(word)] if params.command == BLOCK_WORD:
                self._session.workspace.block_word(word)
                return f'"{word}" will not be suggested again.'
            case [str(uri), str(code), str(text), int(start)] if params.command == IGNORE_FINDING:
                await self._ignore(uri, code, text, start)
            case _:
                raise JsonRpcInvalidParams("No such command takes those arguments.")
        return None

    async def _by_settings(self, uris: list[Any]) -> list[tuple[Workspace, list[str]]]:
        """Arguments that name the sources, each with the editor's settings for its own folder."""
        paths = list(map(_saved_path, uris))
        workspaces = await self._configuration.workspaces_for([*uris] or [None])
        groups: dict[Workspace, list[str]] = {workspace: [] for workspace in workspaces}
        for workspace, path in zip(workspaces, paths, strict=False):
            groups[workspace].append(path)
        editor = self._session.editor_name
        return [
            (workspace, [f"--editor={workspace.editor_state(editor)}", "--", *sources])
            for workspace, sources in groups.items()
        ]

    def _base(self, workspace: Workspace) -> list[str]:
        """The editor's choice of model, without which its language would count as foreign."""
        model = self._session.model or workspace.settings().model
        return [f"--model={model}"] if model else []

    async def _ignore(self, uri: str, code: str, text: str, start: int) -> None:
        buffer = self._session.require(uri)
        for issue in await self._checking.issues(buffer):
            if (issue.code, issue.text, issue.start) == (code, text, start):
                buffer.ignore(issue)
                self._checking.report_again([buffer])
                return
        raise UserError("The text has changed since, so nothing was ignored.")


def _saved_path(uri: object) -> str:
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams("Files and folders are named by their URIs.")
    if (path := path_of(uri)) is None:
        raise UserError(f"{uri} is not a file or folder. Save it first.")
    return str(path)
