"""One run of `check`: checking and fixing each file, and keeping count."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import click

from ngram_lsp.autofix import apply, certain_fixes, rewrite
from ngram_lsp.cli._reports import patch
from ngram_lsp.cli._reports.checked import Checked, is_notebook
from ngram_lsp.cli._scope import Scope
from ngram_lsp.cli._source import Source
from ngram_lsp.cli._terminal import notice, progress_bar, safe
from ngram_lsp.config.settings import Layer
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError, explain
from ngram_lsp.issue import Fix
from ngram_lsp.preferences import HINTS
from ngram_lsp.sources.kinds import is_code
from ngram_lsp.sources.skips import Reason, Skip
from ngram_lsp.sources.streams import STDIN
from ngram_lsp.text.formats import format_for, knows
from ngram_lsp.workspace import Workspace

_BATCH_CHARACTERS, _BATCH_FILES = 200_000, 500


@dataclass(frozen=True)
class Options:
    settings: Layer  # these overrule all others
    model: Path | None
    language: str | None
    stdin_filename: Path | None
    min_confidence: float | None


class _Opened(NamedTuple):
    path: Path
    source: Source
    document: Document


class Run:
    """A file that fails is named on standard error, and the others are still checked."""

    def __init__(self, scope: Scope, options: Options) -> None:
        self.checked = self.fixable = self.fixed = 0
        self.codes: Counter[str] = Counter()
        self.skipped: list[Skip] = []
        self._scope, self._options = scope, options
        self._errors: set[str] = set()
        self._is_misconfigured = False
        self._workspace = Workspace(
            model=options.model, notify=self._misconfigured, options=options.settings, warn=notice
        )
        if options.model:
            self._workspace.engine()  # fail before anything is printed

    @property
    def status(self) -> int:
        return 2 if self._errors else int(not HINTS.issuperset(self.codes))

    def files(self, paths: Sequence[Path], fix: bool, count_fixable: bool) -> Iterator[Checked]:
        for opened, file in self._checked(paths):
            if fix:
                with self._carrying_on():
                    file = self._fix(opened, file)
            elif count_fixable and file.issues and not self._obstacle(opened):
                self.fixable += len(self._fixes(opened, file))
            self.codes.update(issue.code for issue in file.issues)
            yield file

    def patches(self, paths: Sequence[Path]) -> Iterator[bytes | str]:
        """Exact bytes for a pipe, so that they apply; for a terminal, text made safe."""
        for opened, file in self._checked(paths):
            self.codes.update(issue.code for issue in file.issues)
            if not self._may_fix(opened, file) or not (fixes := self._fixes(opened, file)):
                continue
            self.fixable += len(fixes)
            source, encoding = opened.source.text, opened.source.encoding
            if opened.source.decoded and opened.source.decoded.bom:
                source = "\ufeff" + source
                fixes = [fix._replace(start=fix.start + 1, end=fix.end + 1) for fix in fixes]
            if encoding.startswith("utf_16"):
                notice(f"{file.name} is UTF-16, which no patch can be applied to. Use --fix.")
                encoding = "utf_8"
            text = patch.header(file.local_name) + "".join(patch.hunks(source, fixes))
            if sys.stdout.isatty():
                yield "\n".join(safe(line.removesuffix("\r")) for line in text.split("\n"))
            else:
                yield text.encode(encoding)

    def _checked(self, paths: Sequence[Path]) -> Iterator[tuple[_Opened, Checked]]:
        for batch in _batches(self._opened(paths)):
            Document.check_together(each.document for each in batch)
            for opened in batch:
                self.checked += opened.document.is_checked
                yield opened, self._check(opened)

    def _opened(self, paths: Sequence[Path]) -> Iterator[_Opened]:
        for path in self._scope.files(self._workspace, paths, self._skip):
            with self._carrying_on():
                if source := self._scope.read(path, self._named(path)):
                    opened = self._open(path, source)
                    if not opened.document.is_checked:
                        is_off = not opened.document.settings.enabled
                        detail = "checking is turned off in its settings" if is_off else ""
                        self._skip(Skip(self._named(path), Reason.EXCLUDED, detail))
                    yield opened

    def _named(self, path: Path) -> Path:
        """Standard input without a name counts as a file "-" in the current folder."""
        return (self._options.stdin_filename or path) if path == STDIN else path

    def _open(self, path: Path, source: Source) -> _Opened:
        name, format = self._named(path), None if source.decoded else format_for(None)
        self._workspace.engine(name)  # an editor can do without one; this cannot
        try:
            document = Document(self._workspace, source.text, name, self._options.language, format)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error
        return _Opened(path, source, document)

    def _check(self, opened: _Opened) -> Checked:
        name, issues = self._named(opened.path), []
        with self._carrying_on():
            if opened.document.rescorer:
                with progress_bar() as report:
                    opened.document.issues(lambda stage, done: report(f"{stage} {name}", done))
            issues = self._scope.within(name, opened.source, opened.document.issues())
        return Checked(name.as_posix(), opened.document, issues, opened.source.places)

    def _obstacle(self, opened: _Opened) -> str | None:
        """Why nothing in a file can be fixed."""
        name = self._named(opened.path)
        if not opened.source.decoded:
            return "its text is packed or encoded"
        if not opened.source.is_saved:
            return "it has changes that are not staged"
        if is_notebook(opened.document):
            return "it is a notebook"
        is_guess = opened.document.prose.format is format_for(None) and not self._options.language
        if is_guess and not knows(name) and (name.suffix == ".txt" or is_code(name)):
            return "it is code or data, in which prose cannot be told from the rest"
        return None

    def _may_fix(self, opened: _Opened, file: Checked) -> bool:
        if not (obstacle := self._obstacle(opened)):
            return True
        message = f"{file.name} is not fixed, as {obstacle}."
        if not opened.source.decoded:
            self._fail(message)
        elif file.issues:
            notice(message)
        return False

    def _fixes(self, opened: _Opened, file: Checked) -> list[Fix]:
        encoding, bar = opened.source.encoding, self._options.min_confidence
        return certain_fixes(file.document, file.issues, encoding, bar)

    def _fix(self, opened: _Opened, file: Checked) -> Checked:
        path, decoded = opened.path, opened.source.decoded
        fixes = self._fixes(opened, file) if self._may_fix(opened, file) else []
        if decoded is None:
            return file
        if self._is_misconfigured:  # a list that was not read may hold the very words
            self._fail("Nothing more is fixed until that is mended.")
            fixes = []
        fixed = decoded._replace(text=apply(decoded.text, fixes))
        if path == STDIN:
            click.echo(decoded.encode(fixed.text), nl=False)
        elif fixes:
            root = self._workspace.project_root(path)
            rewrite(path, decoded.encode(decoded.text), decoded.encode(fixed.text), root)
        self.fixed += len(fixes)
        return self._check(self._open(path, Source(fixed.text, fixed))) if fixes else file

    def _skip(self, skip: Skip) -> None:
        if skip.reason is Reason.UNREADABLE:
            self._fail(f"{skip.path}: {skip.explanation}")
        else:
            self.skipped.append(skip)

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
            notice(f"Error: {problem}")


def _batches(files: Iterable[_Opened]) -> Iterator[list[_Opened]]:
    """Small files in groups, and large ones alone."""
    batch: list[_Opened] = []
    size = 0
    for file in files:
        size += len(file.source.text)
        if size > _BATCH_CHARACTERS or len(batch) == _BATCH_FILES:
            yield batch
            batch, size = [], len(file.source.text)
        batch.append(file)
    yield batch
