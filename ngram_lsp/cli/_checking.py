"""One run of `check`: finding the files, checking and fixing each, and keeping count."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

from ngram_lsp.autofix import apply, certain_fixes, rewrite
from ngram_lsp.cli._reports import patch
from ngram_lsp.cli._reports.checked import Checked
from ngram_lsp.cli._terminal import safe
from ngram_lsp.config.settings import Layer, matcher
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError, explain
from ngram_lsp.issue import Fix
from ngram_lsp.preferences import HINTS
from ngram_lsp.sources.decode import Decoded
from ngram_lsp.sources.text_files import read_stream, read_text
from ngram_lsp.sources.walk import walk
from ngram_lsp.text.formats import knows
from ngram_lsp.workspace import Workspace

STDIN = Path("-")

_BATCH_CHARACTERS, _BATCH_FILES = 60_000, 50


class _Opened(NamedTuple):
    path: Path
    decoded: Decoded
    document: Document


class Run:
    """A file that fails is named on standard error, and the others are still checked."""

    def __init__(
        self,
        model: Path | None,
        options: Layer,
        exclude: Sequence[str],
        language: str | None,
        stdin_filename: Path | None,
        min_confidence: float | None,
    ) -> None:
        self.checked = self.fixable = self.fixed = 0
        self.codes: Counter[str] = Counter()
        self._errors: set[str] = set()
        self._is_misconfigured = False
        self._workspace = Workspace(model=model, notify=self._misconfigured, options=options)
        self._matches_exclude = matcher(exclude, Path.cwd())
        self._language = language
        self._stdin_filename = stdin_filename
        self._min_confidence = min_confidence
        if model:
            self._workspace.engine()  # fail before anything is printed

    @property
    def status(self) -> int:
        return 2 if self._errors else int(not HINTS.issuperset(self.codes))

    def files(self, paths: Sequence[Path], fix: bool) -> Iterator[Checked]:
        for path, decoded, file in self._checked(paths):
            if fix:
                with self._carrying_on():
                    file = self._fix(path, decoded, file)
            else:
                self.fixable += len(self._fixes(decoded, file))
            self.codes.update(issue.code for issue in file.issues)
            yield file

    def patches(self, paths: Sequence[Path]) -> Iterator[bytes | str]:
        """Exact bytes for a pipe, so that they apply; for a terminal, text made safe."""
        for _, decoded, file in self._checked(paths):
            self.codes.update(issue.code for issue in file.issues)
            if not (fixes := self._fixes(decoded, file)):
                continue
            self.fixable += len(fixes)
            source, encoding = decoded.text, decoded.encoding
            if decoded.bom:
                source = "\ufeff" + source
                fixes = [fix._replace(start=fix.start + 1, end=fix.end + 1) for fix in fixes]
            if encoding.startswith("utf_16"):
                _notice(f"{file.name} is UTF-16, which no patch can be applied to. Use --fix.")
                encoding = "utf_8"
            text = patch.header(file.local_name) + "".join(patch.hunks(source, fixes))
            if sys.stdout.isatty():
                yield "\n".join(safe(line.removesuffix("\r")) for line in text.split("\n"))
            else:
                yield text.encode(encoding)

    def _checked(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Decoded, Checked]]:
        for batch in _batches(self._opened(paths)):
            Document.check_together(each.document for each in batch)
            for path, decoded, document in batch:
                self.checked += 1
                yield path, decoded, self._check(path, document)
        if not self.checked and not self._errors:
            _notice("There are no files to check.")

    def _opened(self, paths: Sequence[Path]) -> Iterator[_Opened]:
        for path in walk(paths, self._is_excluded, knows, self._skipped):
            with self._carrying_on():
                if path == STDIN:
                    decoded = read_stream(sys.stdin.buffer, "Standard input")
                elif path.exists() and self._is_excluded(path):
                    continue  # pre-commit names every changed file
                else:
                    decoded = read_text(path)
                yield _Opened(path, decoded, self._document(path, decoded.text))

    def _named(self, path: Path) -> Path:
        """Standard input without a name counts as a file "-" in the current folder."""
        return (self._stdin_filename or path) if path == STDIN else path

    def _document(self, path: Path, source: str) -> Document:
        self._workspace.engine(self._named(path))  # an editor can do without one; this cannot
        try:
            return Document(self._workspace, source, self._named(path), self._language)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

    def _check(self, path: Path, document: Document) -> Checked:
        return Checked(self._named(path).as_posix(), document, document.issues())

    def _fixes(self, decoded: Decoded, file: Checked) -> list[Fix]:
        return certain_fixes(file.document, file.issues, decoded.encoding, self._min_confidence)

    def _fix(self, path: Path, decoded: Decoded, file: Checked) -> Checked:
        fixes = self._fixes(decoded, file)
        if self._is_misconfigured:  # a list that was not read may hold the very words
            self._fail("Nothing more is fixed until that is mended.")
            fixes = []
        source = apply(decoded.text, fixes)
        if path == STDIN:
            click.echo(decoded.encode(source), nl=False)
        elif fixes:
            root = self._workspace.project_root(path)
            rewrite(path, decoded.encode(decoded.text), decoded.encode(source), root)
        self.fixed += len(fixes)
        return self._check(path, self._document(path, source)) if fixes else file

    def _is_excluded(self, path: Path) -> bool:
        return self._matches_exclude(path) or self._workspace.is_excluded(path)

    def _skipped(self, path: Path, reason: str) -> None:
        if not path.is_symlink():  # a folder that cannot be read
            self._fail(f"{path}: {reason}")
        elif path.is_dir() or knows(path):
            _notice(f"Skipped {path}: {reason}")

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self._fail(explain(error))

    def _misconfigured(self, problem: str) -> None:
        self._is_misconfigured = True
        self._fail(problem)

    def _fail(self, problem: str) -> None:
        if problem not in self._errors:
            self._errors.add(problem)
            _notice(f"Error: {problem}")


def _batches(files: Iterable[_Opened]) -> Iterator[list[_Opened]]:
    """Small files in groups, and large ones alone."""
    batch: list[_Opened] = []
    size = 0
    for file in files:
        size += len(file.decoded.text)
        if size > _BATCH_CHARACTERS or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], len(file.decoded.text)
        batch.append(file)
    yield batch


def _notice(message: str) -> None:
    click.echo(safe(message), err=True)
