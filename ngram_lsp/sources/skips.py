"""Why a file or folder was left out."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Reason(StrEnum):
    EXCLUDED = "excluded"
    IGNORED = "ignored by git"
    HIDDEN = "hidden"
    INSTALLED = "installed packages"
    LINK = "symbolic link"
    CODE = "source code"
    NOT_PROSE = "no prose format"
    UNREADABLE = "unreadable"  # the only one that is an error


class Skip(NamedTuple):
    path: Path
    reason: Reason
    detail: str = ""  # where there is something that the user may want to mend

    @property
    def explanation(self) -> str:
        return self.detail or self.reason.value


OnSkip = Callable[[Skip], None]
