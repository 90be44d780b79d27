"""Every way in which a file is written: whole or not at all, and never over a stranger."""

import errno
import os
import secrets
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ngram_lsp.errors import UserError

OWNER_ONLY = 0o600
_ORDINARY = 0o666  # less the umask
_OPEN_FILES = Path("/proc/self/fd")


class Output(NamedTuple):
    """A kind of file that a command makes, and so may replace."""

    name: str
    recognises: Callable[[Path], bool]

    def destination(self, path: Path) -> Path:
        """Where the path leads. Call it early, to refuse now what would fail after the work."""
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise UserError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.exists():
            if not (target.is_file() and (not target.stat().st_size or self.recognises(target))):
                raise UserError(
                    f"{path} exists and is not {self.name} made by ngram-lsp, so it is left alone. "
                    "Choose another name, or delete it first."
                )
            _require_writable(path)
        return target

    @contextmanager
    def writing(self, path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
        """Without a `mode`, a file that is replaced keeps its permissions."""
        target = self.destination(path)
        if mode is None and target.exists():
            mode = stat.S_IMODE(target.stat().st_mode)
        _remove_orphaned_drafts(target)
        with replacing(target, mode) as file:
            yield file
            self.destination(path)  # something else may have been saved there meanwhile


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block succeeds, and vanishes if it fails.

    On Linux it has no name until it is whole, so even a killed process leaves nothing behind.
    Elsewhere it is a hidden draft that only its owner can read.
    """
    draft = path.with_name(f"{_draft_prefix(path)}{os.getpid()}.{secrets.token_hex(4)}.tmp")
    with _naming(path, draft):
        try:
            nameless = _open_nameless(path.parent)
            with nameless or draft.open("xb") as file:
                handle = file.fileno() if nameless else draft
                final_mode = stat.S_IMODE(os.fstat(file.fileno()).st_mode) if mode is None else mode
                os.chmod(handle, OWNER_ONLY)  # noqa: PTH101
                yield file
                _sync(file)
                os.chmod(handle, final_mode)  # noqa: PTH101
                if nameless:
                    # With a folder's descriptor, which is otherwise unused, the link is followed.
                    os.link(_OPEN_FILES / str(handle), draft, src_dir_fd=file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def overwrite(path: Path, data: bytes) -> None:
    """Give the user's own file new contents, keeping its links, owner and attributes."""
    _require_writable(path)
    status = path.stat()
    if status.st_nlink == 1 and hasattr(os, "listxattr"):
        # A new file cannot always be made here, or be given all that the old one has.
        with suppress(PermissionError), replacing(path, stat.S_IMODE(status.st_mode)) as file:
            file.write(data)
            os.fchown(file.fileno(), status.st_uid, status.st_gid)
            for name in _attribute_names(path):
                os.setxattr(file.fileno(), name, os.getxattr(path, name))
        if path.stat().st_ino != status.st_ino:
            return
    append(path, data[status.st_size :])  # first, so that a full disk changes nothing
    with _naming(path), path.open("r+b") as file:
        file.write(data)
        file.truncate()
        _sync(file)


def append(path: Path, data: bytes, mode: int = _ORDINARY) -> None:
    """Add to a file in one write, so that two programs at once lose nothing."""
    with (
        _naming(path),
        open(path, "ab", buffering=0, opener=lambda name, how: os.open(name, how, mode)) as file,
    ):
        if (written := file.write(data)) < len(data):
            file.truncate(file.tell() - written)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _open_nameless(folder: Path) -> BinaryIO | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # not every file system can
            return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_WRONLY, _ORDINARY), "wb")
    return None


def _draft_prefix(path: Path) -> str:
    return f".{path.name[:50]}.ngram-lsp-"


def _remove_orphaned_drafts(path: Path) -> None:
    """Those of processes that were killed as they wrote."""
    prefix = _draft_prefix(path)
    for draft in path.parent.glob(".*.tmp"):
        writer = draft.name.removeprefix(prefix).partition(".")[0]
        if writer.isdecimal():
            import psutil

            if not psutil.pid_exists(int(writer)):
                draft.unlink(missing_ok=True)


def _attribute_names(path: Path) -> list[str]:
    try:
        return os.listxattr(path)
    except OSError:  # a file system that has none
        return []


def _require_writable(path: Path) -> None:
    """A rename would get round a file's permissions."""
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def _sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def _naming(path: Path, draft: Path | None = None) -> Iterator[None]:
    """Make an error name the file that the user knows."""
    try:
        yield
    except OSError as error:
        if error.filename is None or str(draft) in (str(error.filename), str(error.filename2)):
            error.filename, error.filename2 = str(path), None
        raise
