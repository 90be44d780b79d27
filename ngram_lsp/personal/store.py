"""Changing the personal model's folder: one process at a time, and all or nothing."""

import gc
import hashlib
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ngram_lsp.config.manifest import Manifest, personal_folder, read_manifest, stamp_path
from ngram_lsp.errors import UserError
from ngram_lsp.files import OWNER_ONLY, replacing
from ngram_lsp.personal.withheld import Withheld, read_withheld, write_withheld

_OWNER_ONLY_FOLDER = 0o700
_LOCK = "lock"
_RETRY_PAUSES = 0.0, 0.2, 1.0  # seconds for a server on Windows to let go of the old model


@contextmanager
def changing(on_wait: Callable[[], None]) -> Iterator[None]:
    """Hold the folder's lock. However the block ends, only what the manifest names is left.

    The lock is the operating system's, so a killed process does not keep it.
    """
    from filelock import FileLock, Timeout

    folder = personal_folder()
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


def read() -> tuple[Manifest, Withheld]:
    manifest = read_manifest()
    return replace(manifest, forgotten=[]), read_withheld().forgetting(manifest.forgotten)


def erase(on_wait: Callable[[], None]) -> bool:
    """Remove all that was learned, even with a damaged manifest. False if there was nothing."""
    if not personal_folder().is_dir():
        return False
    with changing(on_wait):
        was_stored = any(path.name != _LOCK for path in personal_folder().iterdir())
        with suppress(UserError):
            write_withheld(read()[1])  # an old manifest holds a part of it
        stamp_path().unlink(missing_ok=True)
    return was_stored


def spare_files() -> list[Path]:
    """Earlier models, and whatever a killed run left behind."""
    if not personal_folder().is_dir():
        return []
    used = {_LOCK, stamp_path().name, *read_manifest().stored}
    return sorted(path for path in personal_folder().iterdir() if path.name not in used)


def new_model_path() -> Path:
    return personal_folder() / f"model-{secrets.token_hex(6)}.ngram"


def keep_piped(paragraphs: list[str]) -> str:
    """Store text that cannot be read again, a paragraph a line, and return the file's name.

    The name follows from the text, so the same text piped twice is kept once.
    """
    data = "\n".join([*paragraphs, ""]).encode()
    name = f"piped-{hashlib.sha256(data).hexdigest()[:12]}.txt"
    with replacing(personal_folder() / name, OWNER_ONLY) as file:
        file.write(data)
    return name


def _sweep() -> None:
    for pause in _RETRY_PAUSES:
        time.sleep(pause)
        for path in spare_files():
            with suppress(OSError):
                path.unlink()
        if not spare_files():
            return
        gc.collect()  # this process may be the one that still has it mapped
