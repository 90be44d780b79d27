"""What `workspace/executeCommand` can do."""

from pathlib import Path

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from ngram_lsp.errors import UserError
from ngram_lsp.server.buffer import path_of
from ngram_lsp.server.checking import Checking
from ngram_lsp.server.connection import NAME
from ngram_lsp.server.jobs import run_job
from ngram_lsp.server.session import Session
from ngram_lsp.workspace import Scope

RETRAIN = f"{NAME}.retrain"
FORGET = f"{NAME}.forget"
ADD_WORD = f"{NAME}.addWord"
BLOCK_WORD = f"{NAME}.blockWord"
IGNORE_FINDING = f"{NAME}.ignoreFinding"
COMMANDS = [RETRAIN, FORGET, ADD_WORD, BLOCK_WORD, IGNORE_FINDING]


class Commands:
    def __init__(self, session: Session, checking: Checking) -> None:
        self._session, self._checking = session, checking

    async def execute(self, params: types.ExecuteCommandParams) -> str | None:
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
                line = ["train", "--progress-json", *self._base(), "--", *map(_saved_path, uris)]
                return await run_job(server, "Training", line, token)
            case [] | [_] if params.command == FORGET:
                line = ["forget", "--yes", "--", *map(_saved_path, arguments)]
                return await run_job(server, "Forgetting", line, token)
            case [str(word)] | [str(word), "user"] if params.command == ADD_WORD:
                self._session.workspace.add_word(word)
            case [str(word), "user" | "project" as chosen, str(uri)] if params.command == ADD_WORD:
                scope: Scope = "user" if chosen == "user" else "project"
                self._session.workspace.add_word(word, scope, path_of(uri))
            case [str(word)] if params.command == BLOCK_WORD:
                self._session.workspace.block_word(word)
                return f'"{word}" will not be suggested again.'
            case [str(uri), str(code), str(text), int(start)] if params.command == IGNORE_FINDING:
                await self._ignore(uri, code, text, start)
            case _:
                raise JsonRpcInvalidParams("No such command takes those arguments.")
        return None

    def _base(self) -> list[str]:
        """The editor's choice of model, without which its language would count as foreign."""
        model = self._session.model or self._session.workspace.settings().model
        return [f"--model={model}"] if model else []

    async def _ignore(self, uri: str, code: str, text: str, start: int) -> None:
        path = Path(_saved_path(uri))
        for issue in await self._checking.issues(self._session.require(uri)):
            if (issue.code, issue.text, issue.start) == (code, text, start):
                self._session.workspace.ignore(path, issue)
                return
        raise UserError("The text has changed since, so nothing was ignored.")


def _saved_path(uri: object) -> str:
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams("Files and folders are named by their URIs.")
    if (path := path_of(uri)) is None:
        raise UserError(f"{uri} is not a file or folder. Save it first.")
    return str(path)
