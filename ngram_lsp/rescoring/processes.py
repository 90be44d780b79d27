"""Calling the model in processes of its own, where it can neither crash nor stall ours."""

import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, TypeVar

from ngram_lsp.errors import UserError

T = TypeVar("T")

_SILENT_SECONDS = 90  # after which a process counts as hung


class ModelProcess:
    def __init__(self, path: Path, threads: int, niceness: int = 0) -> None:
        worker = sys.executable, "-P", "-m", "ngram_lsp.rescoring.worker"
        self._process = Popen(
            [*worker, path.absolute(), str(threads), str(niceness)],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,  # it may quote the writer
            cwd=Path(__file__).parent,  # llama.cpp may load libraries from the working folder
        )

    def call(self, method: str, *arguments: object) -> Any:
        """A method of `CausalModel`. Every failure is a UserError."""
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        watchdog = threading.Timer(_SILENT_SECONDS, self._process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump((method, arguments), requests)
            requests.flush()
            reply = pickle.load(replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise UserError("it crashed or stopped answering") from error
        finally:
            watchdog.cancel()
        if isinstance(reply, UserError):
            raise reply
        return reply

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Pool:
    """Runs jobs in the order given. Unlike an executor's, its threads do not hold up an exit."""

    def __init__(self, path: Path, processes: int, threads: int, niceness: int = 0) -> None:
        self._start, self._size = partial(ModelProcess, path, threads, niceness), processes
        self._processes: list[ModelProcess] = []
        self._jobs: SimpleQueue[tuple[Callable[[ModelProcess], Any], Future[Any]] | None] = (
            SimpleQueue()
        )

    def submit(self, job: Callable[[ModelProcess], T]) -> Future[T]:
        """Each of the first few starts a process."""
        future = Future[T]()
        try:
            if not self._size:
                raise UserError("it has been switched off")
            if len(self._processes) < self._size:
                self._processes.append(process := self._start())
                threading.Thread(target=self._work, args=(process,), daemon=True).start()
            self._jobs.put((job, future))
        except (UserError, OSError) as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        """Unfinished and later jobs fail."""
        self._size = 0
        while self._processes:
            self._processes.pop().close()
            self._jobs.put(None)

    def _work(self, process: ModelProcess) -> None:
        for job, future in iter(self._jobs.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job(process))
                except Exception as error:
                    future.set_exception(error)
            del job, future  # they may hold a personal model, which must close when it is forgotten
