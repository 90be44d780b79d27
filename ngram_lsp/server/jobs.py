"""Running one of our own commands in a subprocess, with progress and a way to cancel.

A thread would compete with completion for the interpreter, and could not be stopped.
"""

import asyncio
import json
import os
import sys
import uuid
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from ngram_lsp.errors import UserError
from ngram_lsp.server.connection import Server
from ngram_lsp.server.failures import inert

Report = Callable[[str, float], None]

# The working directory is the workspace: -P keeps its files from being imported.
_OURSELVES = (sys.executable, "-P", "-m", "ngram_lsp")
_CLEAN_UP_SECONDS = 3
_NICENESS = 5


async def run_job(
    server: Server, title: str, lines: list[list[str]], token: types.ProgressToken | None
) -> str:
    """Run command lines in turn, for the last one's summary. Cancelling stops the process."""
    async with shown_progress(server, title, token) as report:
        return [await _run(title, arguments, report) for arguments in lines][-1]


async def _run(title: str, arguments: list[str], report: Report) -> str:
    # asyncio's own subprocesses can hang the loop's shutdown if cancelled as they start.
    process = Popen(
        [*_OURSELVES, *arguments],
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=PIPE,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8:replace"},
    )
    assert process.stdout and process.stderr
    with process:
        try:
            _give_way_to_typing(process)
            summary, complaints, status = await asyncio.gather(
                asyncio.to_thread(_follow, process.stdout, report, asyncio.get_running_loop()),
                asyncio.to_thread(process.stderr.read),
                asyncio.to_thread(process.wait),
            )
        finally:
            await _stop(process)
    if status:
        reasons = complaints.strip().splitlines()
        reason = reasons[-1].removeprefix("Error: ") if reasons else f"exit status {status}"
        raise UserError(f"{title} failed: {reason}")
    return summary


def _follow(output: Iterable[str], report: Report, loop: asyncio.AbstractEventLoop) -> str:
    summary = []
    for line in output:
        match json.loads(line) if line.startswith("{") else line:
            case {"stage": stage, "fraction": int() | float() as fraction}:
                loop.call_soon_threadsafe(report, stage, fraction)
            case {"summary": text} | str(text):
                summary.append(text.strip())
    return "\n".join(summary)


def _give_way_to_typing(process: Popen[str]) -> None:
    import psutil

    with suppress(psutil.Error):
        if sys.platform == "win32":
            psutil.Process(process.pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            psutil.Process(process.pid).nice(_NICENESS)


async def _stop(process: Popen[str]) -> None:
    process.terminate()
    try:
        await asyncio.to_thread(process.wait, _CLEAN_UP_SECONDS)
    except TimeoutExpired:
        process.kill()


@asynccontextmanager
async def shown_progress(
    server: Server, title: str, token: types.ProgressToken | None, cancellable: bool = True
) -> AsyncIterator[Report]:
    if token is None and (token := await _new_token(server)) is None:
        yield lambda stage, fraction: None
        return
    progress, task = server.work_done_progress, asyncio.current_task()
    assert task

    def report(stage: str, fraction: float) -> None:
        percentage = min(100, max(0, int(100 * fraction)))
        value = types.WorkDoneProgressReport(message=inert(stage), percentage=percentage)
        if token in progress.tokens:  # a stopped process may have had more to say
            progress.report(token, value)

    progress.begin(token, types.WorkDoneProgressBegin(title, cancellable=cancellable, percentage=0))
    progress.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield report
    finally:
        progress.end(token, types.WorkDoneProgressEnd())


async def _new_token(server: Server) -> str | None:
    if not server.supports("window.work_done_progress"):
        return None
    token = str(uuid.uuid4())
    try:
        await server.work_done_progress.create_async(token)
    except JsonRpcException:
        return None
    return token
