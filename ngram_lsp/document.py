"""A document under its project's rules, alike for the server, the command line and the API."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_lsp.config.ignored import phrase_at
from ngram_lsp.errors import UserError
from ngram_lsp.issue import Fix, Issue
from ngram_lsp.model.draft import Draft
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose
from ngram_lsp.text.tokens import fold
from ngram_lsp.workspace import Workspace

if TYPE_CHECKING:  # imported on first use, so that the first completion does not wait for it
    from ngram_lsp.checking import Checker, Finding
    from ngram_lsp.completion.ghost import Ghost
    from ngram_lsp.completion.menu import Menu


class Document:
    """`draft` is None while there is no model: the workspace says why, and edits still count."""

    def __init__(
        self,
        workspace: Workspace,
        source: str,
        path: Path | None = None,
        language_id: str | None = None,
    ) -> None:
        self.workspace = workspace
        self.path = path
        self.settings = workspace.settings(path)
        self.preferences = workspace.preferences(path)
        self._format = format_for(str(path) if path else None, language_id)
        self.prose = Prose(source, self._format, self.settings.prose_macros)
        self.draft: Draft | None = None
        self._checker: Checker | None = None
        self._edits = 0
        self.reload()

    def reload(self) -> None:
        """Follow a change in the workspace, redoing only what it affects."""
        workspace, path = self.workspace, self.path
        settings, preferences = workspace.settings(path), workspace.preferences(path)
        if settings.prose_macros != self.settings.prose_macros:
            self.prose = Prose(self.prose.source, self._format, settings.prose_macros)
            self.draft = None
            self._edits += 1
        if preferences != self.preferences:
            self._checker = None
        self.settings, self.preferences = settings, preferences
        self._is_checked = settings.enabled and not (path and workspace.is_excluded(path))
        self._ignored = workspace.ignored_phrases(path) if path else set()
        try:
            self.engine = workspace.engine(path)
        except UserError as error:
            self.draft = self._checker = None
            workspace.report(str(error))
            return
        models = self.engine.models
        if self.draft is None:
            self.draft, self._checker = Draft(models, self.prose.paragraphs), None
        elif self.draft.models is not models:
            self.draft, self._checker = self.draft.under(models), None

    def edit(self, start: int, end: int, text: str) -> None:
        """Replace a range of the source."""
        self._edits += 1
        splice = self.prose.edit(start, end, text)
        if self.draft is not None:
            self.draft.splice(*splice)

    def menu(self, offset: int, limit: int = 10) -> "Menu | None":
        """The next words at an offset of the source. None outside prose."""
        if self.draft is None or not (cursor := self.prose.cursor(offset)):
            return None
        return self.engine.completer.menu(self.draft, cursor, self.preferences, limit)

    def ghost(self, offset: int, selected: str | None = None) -> "Ghost | None":
        if self.draft is None or not (cursor := self.prose.cursor(offset)):
            return None
        return self.engine.completer.ghost(self.draft, cursor, self.preferences, selected)

    def advance(self) -> bool:
        """Do a short slice of the outstanding checking. True when none is left."""
        checker = self._active_checker()
        return checker is None or checker.advance()

    @staticmethod
    def check_together(documents: Iterable["Document"]) -> None:
        """Spare many small documents the fixed cost of a check each. Their issues are the same."""
        alike = defaultdict(list)
        for document in documents:
            if document.draft and (checker := document._active_checker()):
                alike[document.draft.models, document.preferences].append(checker)
        for checkers in alike.values():
            if len(checkers) > 1:
                checkers[0].examine_together(checkers)

    def issues(self) -> list[Issue]:
        """The findings that no directive silences and the writer has not ignored, in order."""
        checker = self._active_checker()
        if checker is None or self.draft is None:
            return []
        clitics = self.draft.models.lexicon.clitics
        prose, issues = self.prose, []
        source, paragraphs = prose.source, prose.paragraphs
        find_fixes = partial(self._fixes, self._edits)
        suspects = {phrase.text for phrase in self._ignored}
        for finding in checker.findings():
            paragraph, code = paragraphs[finding.paragraph], finding.code
            if (
                suspects
                and fold(paragraph[finding.start : finding.end]) in suspects
                and phrase_at(paragraph, finding.start, finding.end, code) in self._ignored
            ):
                continue
            start, end = prose.source_range(finding.paragraph, finding.start, finding.end)
            if not prose.is_silenced(start, code):
                issues.append(
                    Issue(
                        start,
                        end,
                        code,
                        source[start:end],
                        finding.message,
                        finding.confidence,
                        finding.suggestions,
                        finding,
                        paragraph,
                        clitics,
                        find_fixes,
                    )
                )
        return issues

    def _active_checker(self) -> "Checker | None":
        if self.draft is None or not self._is_checked:
            return None
        if self._checker is None:
            self._checker = self.engine.checker(self.draft, self.preferences)
        return self._checker

    def _fixes(self, edits: int, finding: "Finding") -> tuple[Fix, ...]:
        if edits != self._edits:
            return ()
        index, start, end = finding.paragraph, finding.start, finding.end
        old = self.prose.paragraphs[index][start:end].strip()
        return tuple(
            Fix(*edit, f'Change to "{new}"' if new.strip() else f'Delete "{old}"', new)
            for new in finding.suggestions
            if (edit := self.prose.replacement(index, start, end, new))
        )
