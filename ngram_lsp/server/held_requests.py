"""Requests whose answers will be better in a moment, when the rescorer has had its say."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple


class Hold(NamedTuple):
    until: Future[Any]
    seconds: float  # at most


class HeldRequests:
    def __init__(self) -> None:
        self._answers: list[Callable[[], None]] = []

    def add(self, answer: Callable[[], None], hold: Hold) -> None:
        loop = asyncio.get_running_loop()

        def release() -> None:
            if answer in self._answers:
                self._answers.remove(answer)
                answer()

        def from_any_thread(_: object) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(release)

        self._answers.append(answer)
        loop.call_later(hold.seconds, release)
        hold.until.add_done_callback(from_any_thread)

    def release(self) -> None:
        """Answer them all now, before the text that they are about changes."""
        while self._answers:
            self._answers.pop(0)()
