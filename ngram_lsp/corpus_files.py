"""Reading the files that a model is trained on, with an account of what was left out."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ngram_lsp.errors import UserError
from ngram_lsp.selection import select
from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.kinds import EVERYONE, is_code, is_document
from ngram_lsp.sources.skips import Reason, Skip
from ngram_lsp.sources.streams import STDIN, UnreadableError, read_blocks, unpacked_name
from ngram_lsp.workspace import Workspace

_Item = TypeVar("_Item")

NO_PROSE = "holds no prose"


@dataclass
class Account:
    """What one training read and what it did not."""

    files: int = 0
    skipped: list[tuple[Path, str]] = field(default_factory=list)  # each with the reason
    other_files: Counter[str] = field(default_factory=Counter)  # not documents, by suffix
    excluded: int = 0  # files and folders, by the settings or by `forget`

    def skip(self, path: Path, reason: str) -> None:
        if (path, reason) not in self.skipped[-1:]:
            self.skipped.append((path, reason))

    def pass_over(self, skip: Skip) -> None:
        if skip.detail:
            self.skip(skip.path, skip.detail)
        elif skip.reason == Reason.EXCLUDED:
            self.excluded += 1
        elif skip.reason in (Reason.CODE, Reason.NOT_PROSE):
            self.other_files[skip.path.suffix.lower()] += 1

    def nothing_read(self, advice: str = "") -> UserError:
        reasons = [f"{name_of(path)}: {reason}" for path, reason in self.skipped[:3]]
        if len(self.skipped) > len(reasons):
            reasons.append(f"{len(self.skipped) - len(reasons):,} more skipped")
        if self.other_files:
            reasons.append(f"files that are not documents: {self.other_files.total():,}")
        if self.excluded:
            reasons.append(f"excluded or forgotten: {self.excluded:,}")
        why = "; ".join(reasons) or "no files, other than hidden or ignored ones"
        return UserError(f"Found no text to train on ({why}). {advice}".strip())


@dataclass
class Sources:
    workspace: Workspace
    senders: Sequence[str] = EVERYONE
    lines: bool = False
    piped_language: str | None = None
    account: Account = field(default_factory=Account)

    def files(
        self,
        paths: Iterable[Path],
        wanted: Callable[[Path], bool] = is_document,
        is_withheld: Callable[[Path], bool] = lambda path: False,
    ) -> Iterator[Path]:
        """The files named, and the wanted ones in the folders named."""
        return select(self.workspace, paths, self.account.pass_over, wanted, is_withheld)

    def documents(self, file: Path) -> Iterator[list[str]]:
        return self._accounted(
            file,
            read_documents(
                file,
                lines=self.lines,
                language=self.piped_language if is_piped(file) else None,
                prose_macros=self.workspace.settings(file).prose_macros,
                senders=self.senders,
                note=lambda left_out: self.account.skip(file, left_out),
            ),
        )

    def blocks(self, file: Path) -> Iterator[str]:
        """The file's text as it stands, markup and all."""
        return self._accounted(file, (block for block in read_blocks(file) if not block.isspace()))

    def _accounted(self, file: Path, items: Iterator[_Item]) -> Iterator[_Item]:
        started = False
        try:
            for item in items:
                self.account.files += not started
                started = True
                yield item
        except UnreadableError as error:
            self.account.skip(file, f"the rest of it: {error.reason}" if started else error.reason)
        else:
            if not started:
                self.account.skip(file, NO_PROSE)


def require_existing(paths: Iterable[Path]) -> None:
    """A mistyped name should stop a training before it starts."""
    for path in paths:
        if path != STDIN and not os.path.lexists(path):
            raise UserError(f"{path} does not exist.")


def is_piped(path: Path) -> bool:
    """Whether the path can be read only once."""
    return path in (STDIN, Path("/dev/stdin")) or path.is_fifo()


def is_corpus_file(path: Path) -> bool:
    """Corpora often come as text files with no suffix."""
    return is_document(path) or not (unpacked_name(path).suffix or is_code(path))


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)
