"""One model file at work, until its first failure."""

import weakref
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from ngram_lsp.errors import UserError, explain
from ngram_lsp.lm.resources import CORES
from ngram_lsp.rescoring.processes import Pool
from ngram_lsp.sources.text_files import require_file

T = TypeVar("T")

# Threads of llama.cpp spin while they wait for each other, so no process gets every core.
_THREADS = max(CORES // 2, 1)
CHECKING_PROCESSES = min(CORES, 2)
_CHECKING_NICENESS = 10  # a check gives way to typing


class Runner:
    """Completion has a process to itself, so that a word never queues behind a check."""

    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self._path, self._report = path, report
        self.for_completion = Pool(path, 1, _THREADS)
        self.for_checking = Pool(path, CHECKING_PROCESSES, _THREADS, _CHECKING_NICENESS)
        self._closers = [
            weakref.finalize(self, pool.close) for pool in (self.for_completion, self.for_checking)
        ]
        self.is_working = True
        try:
            require_file(path)
        except UserError:
            self._fail("it is not an ordinary file")
        except OSError as error:
            self._fail(error.strerror or explain(error))

    def result(self, job: Future[T]) -> T | None:
        """Waits for it. None if the model has failed, of which the user is told once."""
        try:
            return job.result()
        except (UserError, OSError) as error:
            self._fail(explain(error))
            return None

    def close(self) -> None:
        self.is_working = False
        for close in self._closers:
            close()

    def _fail(self, reason: str) -> None:
        if self.is_working:
            self.close()
            self._report(f"Cannot use the rescorer {self._path}: {reason}. The n-grams carry on.")
