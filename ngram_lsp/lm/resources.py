"""Memory, disk and cores for long jobs."""

import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.errors import UserError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

CORES = min(os.cpu_count() or 1, 8)
_SHARE_OF_FREE_MEMORY = 0.6
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Budget:
    """A limit on the memory of this whole process."""

    def __init__(self, limit: int | None) -> None:
        import psutil

        self._process = psutil.Process()
        free = psutil.virtual_memory().available
        with suppress(OSError, ValueError):
            free = min(free, int(_CONTAINER_LIMIT.read_text()))
        self._limit = limit or self._used() + int(free * _SHARE_OF_FREE_MEMORY)

    def room(self, needed: int = 0) -> int:
        """The bytes that will be left once `needed` more are in use."""
        room = self._limit - self._used() - needed
        if room < 0:
            raise UserError(
                f"This text needs at least {(self._limit - room >> 20) + 1}M of memory and the "
                f"budget is {self._limit >> 20}M; raise --memory or train on less."
            )
        return room

    def _used(self) -> int:
        return self._process.memory_info().rss


@dataclass(frozen=True)
class Spilled:
    """An array on disk, read back by slicing."""

    scratch: "Scratch"
    offset: int
    dtype: np.dtype[Any]
    length: int

    def __getitem__(self, part: slice) -> Array:
        start, stop, _ = part.indices(self.length)
        array = np.empty(stop - start, self.dtype)
        self.scratch.read(self.offset + start * self.dtype.itemsize, array)
        return array


class Scratch:
    """Keeps arrays in memory while its allowance lasts, then in a file that cannot outlive it."""

    def __init__(self, allowance: int, folder: Path | None) -> None:
        self._allowance = allowance
        self._folder = folder
        self._lock = threading.Lock()
        self.spilled = 0  # bytes

    @cached_property
    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self._folder)

    def keep(self, array: Array) -> Array | Spilled:
        with self._lock:
            if array.nbytes <= self._allowance:
                self._allowance -= array.nbytes
                return array
            kept = Spilled(self, self.spilled, array.dtype, len(array))
            self._file.seek(self.spilled)
            self.spilled += self._file.write(array.data)
            return kept

    def read(self, offset: int, into: Array) -> None:
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(into.data)  # type: ignore[attr-defined]

    def close(self) -> None:
        if "_file" in vars(self):
            self._file.close()


def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], threads: int = CORES
) -> Iterator[_Result]:
    """`map` on threads, for work that NumPy does. Only a few results ever wait in memory."""
    pending: deque[Future[_Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
