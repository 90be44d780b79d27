"""Changing the personal model's folder: one process at a time, and all or nothing."""

import functools
import gc
import hashlib
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ngram_lsp.config import manifest as personal
from ngram_lsp.errors import UserError
from ngram_lsp.files import OWNER_ONLY, replacing
from ngram_lsp.markers import GAP, NUMBER, OPAQUE
from ngram_lsp.text.chunks import split_chunk

_OWNER_ONLY_FOLDER = 0o700
_LOCK = "lock"
_RETRY_PAUSES = 0.0, 0.2, 1.0  # seconds for a server on Windows to let go of the old model
_STAND_INS = {OPAQUE: GAP, NUMBER: "0"}
_CHUNK = re.compile(r"\S+")


@contextmanager
def changing(on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold the folder's lock. However the block ends, only what the manifest names is left.

    The lock is the operating system's, so a killed process does not keep it.
    """
    from filelock import FileLock, Timeout

    folder = personal.folder()
    folder.mkdir(_OWNER_ONLY_FOLDER, parents=True, exist_ok=True)
    folder.chmod(_OWNER_ONLY_FOLDER)
    lock = FileLock(folder / _LOCK, mode=OWNER_ONLY)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire()
    try:
        yield
    finally:
        try:
            with suppress(UserError):  # with no manifest to go by, nothing is known to be spare
                _sweep()
        finally:
            lock.release()


def erase(on_wait: Callable[[], None]) -> bool:
    """Remove all that was learned, even with a damaged manifest. False if there was nothing."""
    if not personal.folder().is_dir():
        return False
    with changing(on_wait):
        was_stored = any(path.name != _LOCK for path in personal.folder().iterdir())
        personal.stamp_path().unlink(missing_ok=True)
    return was_stored


def spare_files() -> list[Path]:
    """Earlier models, and whatever a killed run left behind."""
    if not personal.folder().is_dir():
        return []
    used = {_LOCK, personal.stamp_path().name, *personal.read_manifest().stored}
    return sorted(path for path in personal.folder().iterdir() if path.name not in used)


def new_model_path() -> Path:
    return personal.folder() / f"model-{secrets.token_hex(6)}.ngram"


def keep_piped(paragraphs: list[str]) -> str:
    """Store text that cannot be read again, a paragraph a line, and return the file's name.

    The name follows from the text, so the same text piped twice is kept once.
    """
    redact = functools.cache(_redacted)
    data = _CHUNK.sub(lambda chunk: redact(chunk[0]), "\n".join([*paragraphs, ""])).encode()
    name = f"piped-{hashlib.sha256(data).hexdigest()[:12]}.txt"
    with replacing(personal.folder() / name, OWNER_ONLY) as file:
        file.write(data)
    return name


def _redacted(chunk: str) -> str:
    """Without the addresses, keys and numbers, which training does not look at."""
    parts: list[str] = []
    position = 0
    for start, end, key in split_chunk(chunk):
        if key in _STAND_INS:
            parts += chunk[position:start], _STAND_INS[key]
            position = end
    return "".join(parts) + chunk[position:]


def _sweep() -> None:
    for pause in _RETRY_PAUSES:
        time.sleep(pause)
        for path in spare_files():
            with suppress(OSError):
                path.unlink()
        if not spare_files():
            return
        gc.collect()  # this process may be the one that still has it mapped
