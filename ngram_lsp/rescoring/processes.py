"""Calling the model in processes of its own, where it can neither crash nor stall ours."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from ngram_lsp.errors import UserError
from ngram_lsp.worker import Worker

if TYPE_CHECKING:  # only a worker imports the library
    from ngram_lsp.rescoring.causal_model import CausalModel

T = TypeVar("T")

_SILENT_SECONDS = 90  # after which a process counts as hung


class ModelProcess:
    def __init__(self, path: Path, threads: int, niceness: int = 0) -> None:
        self._worker, self._setup = Worker(), (str(path.absolute()), threads, niceness)

    def call(self, method: str, *arguments: object) -> Any:
        """A method of `CausalModel`. Every failure is a UserError."""
        watchdog = threading.Timer(_SILENT_SECONDS, self._worker.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            self._worker.start(_call, self._setup, method, arguments)
            return self._worker.result()
        except Exception as error:
            if type(error) is UserError:  # the model's own complaint
                raise
            raise UserError("it crashed or stopped answering") from error
        finally:
            watchdog.cancel()

    def close(self) -> None:
        self._worker.close()


def _call(setup: tuple[str, int, int], method: str, arguments: tuple[object, ...]) -> object:
    return getattr(_workers_model(*setup), method)(*arguments)


@cache
def _workers_model(path: str, threads: int, niceness: int) -> "CausalModel":
    if sys.platform != "win32":
        os.nice(niceness)
    try:
        from ngram_lsp.rescoring.causal_model import CausalModel
    except (ImportError, OSError, RuntimeError) as error:
        raise UserError(
            "llama-cpp-python is missing or broken; install ngram-lsp with its [rescore] extra"
        ) from error
    return CausalModel(path, threads)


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
