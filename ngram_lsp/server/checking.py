"""When documents are checked, and how the editor comes to hear of the findings."""

import asyncio
from time import monotonic

from lsprotocol import types

from ngram_lsp.issue import Issue
from ngram_lsp.server.buffer import Buffer, Status
from ngram_lsp.server.diagnostics import MOST_SHOWN, diagnostics, is_unfinished, nearest
from ngram_lsp.server.jobs import shown_progress
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session
from ngram_lsp.server.uris import has_no_tab, notebook_of

STATUS = "$/ngram-lsp/status"

PAUSE_SECONDS = 1.5  # without an edit, after which the word at the caret counts as finished
# A recheck's steps take time in proportion to the text, so a book's waits for a lull in typing.
_BOOK_CHARACTERS = 1_500_000
_LULL_SECONDS = 0.25
_PREVIEW_REACH = 2000  # characters that the writer may move before another preview is due
_RESCORER_POLL_SECONDS, _PROGRESS_SECONDS = 0.02, 1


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
        self._statuses: dict[str, Status] = {}  # as last reported
        self._rescoring: set[Buffer] = set()
        self._edited_at = 0.0
        self._unreported: set[str] = set()  # documents whose first check is not over
        self._previews: dict[str, int] = {}  # of those: the offset around which findings are shown
        session.on_invalidated = self.report_again

    @property
    def is_pulled(self) -> bool:
        """Findings also change without an edit, so an editor that pulls must let us say when."""
        supports = self._session.server.supports
        return supports("text_document.diagnostic") and supports(
            "workspace.diagnostics.refresh_support"
        )

    async def issues(self, buffer: Buffer, is_requested: bool = True) -> list[Issue]:
        """Those of the text as it is on returning. Unrequested, they wait for a quiet moment."""
        while True:
            start = 0 if is_requested else self._session.server.busy_until
            if len(buffer.text) > _BOOK_CHARACTERS and buffer.uri not in self._unreported:
                start = max(start, self._edited_at + _LULL_SECONDS)
            if (wait := start - monotonic()) > 0:
                await asyncio.sleep(wait)
                continue
            async with self._turn:
                self._preview(buffer)
                if (issues := buffer.advance(monotonic() - self._edited_at)) is not None:
                    return self._without_names(issues, buffer)
                if buffer.rescored < 1 and buffer not in self._rescoring:
                    self._rescoring.add(buffer)
                    self._session.in_background(self._show_rescoring(buffer))
                await asyncio.sleep(0)
            if buffer.rescored < 1:
                await asyncio.sleep(_RESCORER_POLL_SECONDS)

    async def issues_near_focus(self, buffer: Buffer) -> list[Issue]:
        """Those at least. A quick fix need not wait for the rest of a long text."""
        near = buffer.issues_near_focus()
        return await self.issues(buffer) if near is None else self._without_names(near, buffer)

    async def pull(self, params: types.DocumentDiagnosticParams) -> Json:
        buffer = self._session.current(params.text_document.uri)
        if buffer is None or has_no_tab(buffer.uri):
            return {"kind": "full", "items": []}
        found = self._report(buffer, await self.issues(buffer))
        if self._end_preview(buffer.uri) and self.is_pulled:
            self._publish({"uri": buffer.uri, "diagnostics": []})
        return {"kind": "full", "items": found}

    def opened(self, buffer: Buffer) -> None:
        self._unreported.add(buffer.uri)
        self._push_soon(buffer)

    def edited(self, buffer: Buffer) -> None:
        if pause := self._pauses.get(buffer.uri):
            pause.cancel()
        self._edited_at, loop = monotonic(), asyncio.get_running_loop()
        self._pauses[buffer.uri] = loop.call_later(PAUSE_SECONDS, self.settle, buffer)
        self._push_soon(buffer)

    def settle(self, buffer: Buffer) -> None:
        """The writer has paused or saved, so nothing counts as unfinished."""
        buffer.is_being_typed = False
        if buffer.uri in self._previews:
            self._preview(buffer, is_stale=True)
        if buffer.uri in self._withholding:
            self._withholding.remove(buffer.uri)
            self.report_again([buffer])

    def report_again(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            self._push_soon(buffer)
        if not all(self._is_pushed(buffer.uri) for buffer in buffers):
            self._session.server.workspace_diagnostic_refresh(None)

    def closed(self, uri: str) -> None:
        for pending in (self._pushes.pop(uri, None), self._pauses.pop(uri, None)):
            if pending:
                pending.cancel()
        self._withholding.discard(uri)
        self._statuses.pop(uri, None)
        if self._end_preview(uri) or self._is_pushed(uri):
            self._publish({"uri": uri, "diagnostics": []})

    def _preview(self, buffer: Buffer, is_stale: bool = False) -> None:
        """The findings around the writer come first. They are pushed, as a pull gets them all."""
        shown_at = self._previews.get(buffer.uri)
        is_due = is_stale or shown_at is None or abs(buffer.focus - shown_at) > _PREVIEW_REACH
        near = buffer.issues_near_focus() if is_due and buffer.uri in self._unreported else None
        if near is not None:
            self._previews[buffer.uri] = buffer.focus
            self._push_now(buffer, self._without_names(near, buffer))

    def _end_preview(self, uri: str) -> bool:
        """Whether there was one."""
        self._unreported.discard(uri)
        return self._previews.pop(uri, None) is not None

    def _report(self, buffer: Buffer, found: list[Issue]) -> list[Json]:
        issues = found
        self._report_status(buffer)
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

    async def _show_rescoring(self, buffer: Buffer) -> None:
        """Unless it is soon over, as after most edits."""
        check = asyncio.create_task(self.issues(buffer, is_requested=False))
        check.add_done_callback(lambda _: self._rescoring.discard(buffer))
        await asyncio.wait([check], timeout=_PROGRESS_SECONDS)
        if check.done():
            return
        async with shown_progress(self._session.server, "Rescoring", None, False) as report:
            while not check.done():
                report(buffer.path.name if buffer.path else "", buffer.rescored)
                await asyncio.wait([check], timeout=_PROGRESS_SECONDS)

    def _without_names(self, issues: list[Issue], buffer: Buffer) -> list[Issue]:
        """A name in one cell of a notebook is no mistake in the others."""
        if not issues or not (notebook := notebook_of(buffer.uri)):
            return issues
        cells = (
            each for uri, each in self._session.buffers.items() if notebook_of(uri) == notebook
        )
        documents = [document for cell in cells if (document := cell.document())]
        return [
            issue
            for issue in issues
            if not (issue.word and any(each.prose.is_name(issue.word) for each in documents))
        ]

    def _report_status(self, buffer: Buffer) -> None:
        if (status := buffer.status) != self._statuses.get(buffer.uri, "on"):
            self._statuses[buffer.uri] = status
            self._session.server.send(method=STATUS, params={"uri": buffer.uri, "status": status})

    def _is_pushed(self, uri: str) -> bool:
        return not self.is_pulled or has_no_tab(uri)

    def _push_soon(self, buffer: Buffer) -> None:
        pending = self._pushes.get(buffer.uri)
        if self._is_pushed(buffer.uri) and (pending is None or pending.done()):
            self._pushes[buffer.uri] = asyncio.create_task(self._push(buffer))

    async def _push(self, buffer: Buffer) -> None:
        self._push_now(buffer, await self.issues(buffer, is_requested=False))
        self._end_preview(buffer.uri)

    def _push_now(self, buffer: Buffer, issues: list[Issue]) -> None:
        found = self._report(buffer, issues)
        self._publish({"uri": buffer.uri, "version": buffer.version, "diagnostics": found})

    def _publish(self, params: Json) -> None:
        self._session.server.send(method=types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params=params)
