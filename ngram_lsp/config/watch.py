"""Noticing that files have changed, appeared or gone."""

import os
from collections.abc import Callable
from pathlib import Path


def stamp(path: Path) -> tuple[int, ...] | None:
    """Differs whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Watch:
    """Remembers what was seen of each path. Look before reading, and no change can slip by."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Callable[[Path], object], Path], object] = {}

    def exists(self, path: Path) -> bool:
        """Watches only for the path's coming and going."""
        return bool(self._look(os.path.lexists, path))

    def stamp(self, path: Path) -> object:
        return self._look(stamp, path)

    def has_changed(self) -> bool:
        return any(probe(path) != seen for (probe, path), seen in self._seen.items())

    def _look(self, probe: Callable[[Path], object], path: Path) -> object:
        if (probe, path) not in self._seen:
            self._seen[probe, path] = probe(path)
        return self._seen[probe, path]
