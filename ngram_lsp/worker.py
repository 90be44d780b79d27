"""Calling functions in another process: to use a second core, or to survive their crashing.

`multiprocessing` would run the main script of whoever imports us, and import from their folder.
"""

import os
import pickle
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, Self

from ngram_lsp.errors import UserError

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerEndedError(UserError):
    def __init__(self) -> None:
        super().__init__("A helper process was stopped, perhaps for lack of memory.")


class Worker:
    """One call at a time. What a function caches there lasts until the worker is closed."""

    def __init__(self) -> None:
        self._process = Popen(
            [sys.executable, "-P", "-c", _PROGRAM, *map(os.path.abspath, sys.path)],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,  # it may quote the writer
            cwd=Path(__file__).parent,  # native code may load libraries from the working folder
        )

    def start(self, function: Callable[..., object], *arguments: object) -> None:
        assert self._process.stdin
        try:
            pickle.dump((function, arguments), self._process.stdin)
            self._process.stdin.flush()
        except (OSError, ValueError) as error:
            raise WorkerEndedError from error

    def result(self) -> Any:
        """Waits for the call that was started, and raises whatever that did."""
        assert self._process.stdout
        try:
            reply = pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerEndedError from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    def kill(self) -> None:
        """From any thread."""
        self._process.kill()

    def close(self) -> None:
        with suppress(OSError), self._process:
            self.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


def serve() -> None:
    """The worker's side: it answers calls until its input ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # whatever a library prints is no reply
        while sys.stdin.buffer.peek():  # type: ignore[union-attr]
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                reply = function(*arguments)
            except Exception as error:
                reply = error
            pickle.dump(reply, replies)
            replies.flush()
