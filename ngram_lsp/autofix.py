"""Applying the fixes that need no human to look at them."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterable
from pathlib import Path

from ngram_lsp.config.paths import absolute, confined
from ngram_lsp.errors import UserError
from ngram_lsp.files import replacing
from ngram_lsp.issue import Fix, Issue

CONFIDENT = 0.98


def confident_fixes(issues: Iterable[Issue], encoding: str, least: float = CONFIDENT) -> list[Fix]:
    """Each sure issue's first suggestion, where markup and encoding allow; in order, and apart."""
    sure = [
        issue.fixes[0]
        for issue in issues
        if issue.confidence >= least
        and issue.fixes
        and issue.fixes[0].suggestion == issue.suggestions[0]
    ]
    chosen: list[Fix] = []
    for fix in sorted(sure):
        fits = fix.new_text.encode(encoding, "ignore").decode(encoding) == fix.new_text
        if fits and (not chosen or fix.start >= chosen[-1].end):
            chosen.append(fix)
    return chosen


def apply(text: str, fixes: Iterable[Fix], offset: int = 0) -> str:
    """`text` is the source from `offset` on."""
    parts: list[str] = []
    done = 0
    for fix in fixes:
        parts += text[done : fix.start - offset], fix.new_text
        done = fix.end - offset
    return "".join(parts) + text[done:]


def rewrite(path: Path, old: bytes, new: bytes, root: Path | None) -> None:
    """Replace a file's contents in one step, keeping its permissions, owner and any link to it."""
    target = confined(absolute(path), root) if root else path.resolve()
    if not os.access(target, os.W_OK):  # a rename would get round that
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    status = target.stat()
    with replacing(target, stat.S_IMODE(status.st_mode)) as file:
        file.write(new)
        if hasattr(os, "fchown"):
            for owner, group in (status.st_uid, -1), (-1, status.st_gid):
                with contextlib.suppress(OSError):  # only root may give a file away
                    os.fchown(file.fileno(), owner, group)
        if target.read_bytes() != old:
            raise UserError(f"{path} changed while it was being checked, so it is not fixed.")
