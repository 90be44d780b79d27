"""When documents are checked, and how the editor comes to hear of the findings."""

import asyncio
from time import monotonic

from lsprotocol import types

from ngram_lsp.issue import Issue
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.diagnostics import MOST_SHOWN, diagnostics, is_unfinished, nearest
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session

PAUSE_SECONDS = 1.5  # without an edit, after which the word at the caret counts as finished
_PUSH_DELAY_SECONDS = 0.02  # lets the completion request that follows an edit go first
# Some steps of a check take time in proportion to the text, so a book's waits for a lull in typing.
_BOOK_CHARACTERS = 1_500_000
_LULL_SECONDS = 0.5


class Checking:
    """Checks run on the event loop a slice at a time, so requests are served in between.

    A slice always works on the newest text: there is no stale result to discard.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._turn = asyncio.Lock()  # one slice for each turn of the loop, however many wait
        self._pushes: dict[str, asyncio.Task[None]] = {}
        self._pauses: dict[str, asyncio.TimerHandle] = {}
        self._withholding: set[str] = set()  # documents last reported without some finding
        session.on_invalidated = self._report_all_again

    @property
    def is_pulled(self) -> bool:
        return self._session.server.supports("text_document.diagnostic")

    async def issues(self, buffer: Buffer) -> list[Issue]:
        """Those of the text as it is on returning."""
        while True:
            until_lull = buffer.edited_at + _LULL_SECONDS - monotonic()
            if until_lull > 0 and len(buffer.text) > _BOOK_CHARACTERS:
                await asyncio.sleep(until_lull)
                continue
            async with self._turn:
                if (issues := buffer.advance()) is not None:
                    return issues
                await asyncio.sleep(0)

    async def pull(self, params: types.DocumentDiagnosticParams) -> Json:
        buffer = self._session.current(params.text_document.uri)
        return {"kind": "full", "items": await self._report(buffer) if buffer else []}

    def opened(self, buffer: Buffer) -> None:
        self._push_soon(buffer)

    def edited(self, buffer: Buffer) -> None:
        if pause := self._pauses.get(buffer.uri):
            pause.cancel()
        loop = asyncio.get_running_loop()
        self._pauses[buffer.uri] = loop.call_later(PAUSE_SECONDS, self.settle, buffer)
        self._push_soon(buffer)

    def settle(self, buffer: Buffer) -> None:
        """The writer has paused or saved, so nothing counts as unfinished."""
        buffer.is_being_typed = False
        if buffer.uri in self._withholding:
            self._withholding.remove(buffer.uri)
            self._push_soon(buffer)
            self._ask_to_pull()

    def closed(self, uri: str) -> None:
        for pending in (self._pushes.pop(uri, None), self._pauses.pop(uri, None)):
            if pending:
                pending.cancel()
        self._withholding.discard(uri)
        if not self.is_pulled:
            self._publish({"uri": uri, "diagnostics": []})

    async def _report(self, buffer: Buffer) -> list[Json]:
        issues = found = await self.issues(buffer)
        self._withholding.discard(buffer.uri)
        if buffer.is_being_typed:
            text, caret = buffer.text, buffer.caret
            issues = [issue for issue in found if not is_unfinished(issue, text, caret)]
            if len(issues) < len(found):
                self._withholding.add(buffer.uri)
        if len(issues) > MOST_SHOWN:
            issues = nearest(issues, buffer.caret)
            self._session.workspace.report(
                f"{buffer.path or buffer.uri} has over {MOST_SHOWN:,} findings. Those nearest "
                "your last edit are shown; `ngram-lsp check` lists them all."
            )
        return diagnostics(issues, buffer.lines)

    def _report_all_again(self) -> None:
        for buffer in self._session.buffers.values():
            self._push_soon(buffer)
        if self._session.buffers:
            self._ask_to_pull()

    def _ask_to_pull(self) -> None:
        if self.is_pulled and self._session.server.supports(
            "workspace.diagnostics.refresh_support"
        ):
            self._session.server.workspace_diagnostic_refresh(None)

    def _push_soon(self, buffer: Buffer) -> None:
        pending = self._pushes.get(buffer.uri)
        if not self.is_pulled and (pending is None or pending.done()):
            self._pushes[buffer.uri] = asyncio.create_task(self._push(buffer))

    async def _push(self, buffer: Buffer) -> None:
        await asyncio.sleep(_PUSH_DELAY_SECONDS)
        self._session.refresh()
        found = await self._report(buffer)
        self._publish({"uri": buffer.uri, "version": buffer.version, "diagnostics": found})

    def _publish(self, params: Json) -> None:
        self._session.server.send(method=types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params=params)
