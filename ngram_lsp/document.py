"""A document under its project's rules, alike for the server, the command line and the API."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_lsp.completion.caret import Caret
from ngram_lsp.errors import UserError
from ngram_lsp.issue import Fix, Issue
from ngram_lsp.live_draft import LiveDraft
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.text.formats import Format, format_for
from ngram_lsp.text.prose import Prose
from ngram_lsp.text.tokens import fold
from ngram_lsp.workspace import Workspace

if TYPE_CHECKING:  # imported on first use, so that the first completion does not wait for it
    from ngram_lsp.checking import Checker, Finding
    from ngram_lsp.completion.ghost import Ghost
    from ngram_lsp.completion.menu import Menu
    from ngram_lsp.ignore_patterns import IgnorePatterns
    from ngram_lsp.rescoring.next_word import Forecast
    from ngram_lsp.rescoring.rescorer import Rescorer
    from ngram_lsp.term_checker import TermChecker


class Document:
    def __init__(
        self,
        workspace: Workspace,
        source: str,
        path: Path | None = None,
        language_id: str | None = None,
        format: Format | None = None,
    ) -> None:
        """A `format` is used whatever the path and the language say."""
        self.workspace = workspace
        self.path = path
        self.settings = workspace.settings(path)
        self.preferences = workspace.preferences(path)
        self._format = format or format_for(str(path) if path else None, language_id)
        self.prose = Prose(source, self._format, self.settings.prose_macros)
        self._models: Models | None = None
        self._draft: LiveDraft | None = None
        self._checker: Checker | None = None
        self._term_checker: TermChecker | None = None
        self.rescorer: Rescorer | None = None
        self._edits = 0
        self.reload()

    def reload(self) -> None:
        """Follow a change in the workspace, redoing only what it affects."""
        workspace, path = self.workspace, self.path
        settings, preferences = workspace.settings(path), workspace.preferences(path)
        if self._format.is_code:
            preferences = replace(preferences, is_terse=True)
        if settings.prose_macros != self.settings.prose_macros:
            self.prose = Prose(self.prose.source, self._format, settings.prose_macros)
            self._draft = self._checker = None
            self._edits += 1
        if preferences != self.preferences:
            self._checker = self._term_checker = None
        if (rescorer := workspace.rescorer(path)) is not self.rescorer:
            self.rescorer, self._checker = rescorer, None
        self.settings, self.preferences = settings, preferences
        self.is_checked = settings.enabled and not (path and workspace.is_excluded(path))
        self._ignored = workspace.ignored_phrases(path) if path else set()
        self._ignore_patterns: IgnorePatterns | None = None
        if settings.ignore_patterns:
            from ngram_lsp import ignore_patterns

            self._ignore_patterns = ignore_patterns.IgnorePatterns(
                settings.ignore_patterns, workspace.report
            )
        try:
            self.engine = workspace.engine(path)
        except UserError as error:
            self._models = self._draft = self._checker = None
            workspace.report(str(error))
            return
        self._models = models = self.engine.models
        if self._draft and (draft := self._draft.current()).models is not models:
            self._draft, self._checker = LiveDraft(draft.under(models)), None

    @property
    def draft(self) -> Draft | None:
        """None while there is no model: the workspace says why."""
        return live.current() if (live := self._live_draft()) else None

    def edit(self, start: int, end: int, text: str) -> None:
        """Replace a range of the source."""
        self._edits += 1
        splice = self.prose.edit(start, end, text)
        if self._draft is not None:
            self._draft.follow(splice)

    def forecast(self, offset: int) -> "Forecast | None":
        """Sets the rescorer, if there is one, to work on the word at an offset."""
        if not (self.rescorer and self.rescorer.is_working) or not (caret := self._caret(offset)):
            return None
        return self.rescorer.words.at(caret)

    def menu(
        self, offset: int, limit: int = 10, ending: str = "", wait: bool = True
    ) -> "Menu | None":
        """The next words at an offset of the source. None outside prose.

        Without `wait`, the rescorer has a say only if it has answered already.
        """
        if self._models is None or not self.prose.cursor(offset):
            return None
        caret, forecast = self._caret(offset), self._timely_forecast(offset, wait)
        return self.engine.completer.menu(caret, self.preferences, limit, ending, forecast)

    def ghost(
        self, offset: int, selected: str | None = None, insist: bool = False, wait: bool = True
    ) -> "Ghost | None":
        if not (caret := self._caret(offset)):
            return None
        forecast = self._timely_forecast(offset, wait)
        return self.engine.completer.ghost(caret, self.preferences, selected, insist, forecast)

    def advance(self, quiet_seconds: float = 0) -> bool:
        """Do a short slice of the outstanding checking. True when none is left."""
        checker = self._active_checker()
        return checker is None or checker.advance(quiet_seconds)

    @property
    def rescored(self) -> float:
        """The share of the second pass that `advance` has done. One if none is under way."""
        return self._checker.rescored if self._checker else 1.0

    @staticmethod
    def check_together(documents: Iterable["Document"]) -> None:
        """Spare many small documents the fixed cost of a check each. Their issues are the same."""
        alike = defaultdict(list)
        for document in documents:
            if document._models and document._draft is None and document.is_checked:
                alike[document._models, document.preferences].append(document)
        for (models, _), group in alike.items():
            if len(group) == 1:
                continue
            joint = Draft(models, [text for each in group for text in each.prose.paragraphs])
            bounds = accumulate((len(each.prose.paragraphs) for each in group), initial=0)
            for document, (first, stop) in zip(group, pairwise(bounds), strict=True):
                document._draft = LiveDraft(joint.excerpt(first, stop))
            checkers = [checker for each in group if (checker := each._active_checker())]
            checkers[0].examine_together(checkers, joint)

    def issues(self, progress: Progress = no_progress) -> list[Issue]:
        """The findings that nothing silences and the writer has not ignored, in order."""
        checker = self._active_checker()
        return self._issues_of(checker.findings(progress)) if checker else []

    def issues_near(self, offset: int) -> list[Issue] | None:
        """Those of `issues` that are around a source offset. None if they cannot be had at once."""
        checker = self._active_checker()
        if checker is None or not checker.is_ready or self.rescorer:
            return None
        return self._issues_of(checker.findings_near(self.prose.paragraph_near(offset)))

    def _issues_of(self, findings: list["Finding"]) -> list[Issue]:
        clitics = self.engine.models.lexicon.clitics
        find_fixes = partial(self._fixes, self._edits)
        prose, issues = self.prose, []
        ignored_texts = {phrase.text for phrase in self._ignored}
        for finding in self._with_terms(findings):
            paragraph = prose.paragraphs[finding.paragraph]
            start, end = prose.source_range(finding.paragraph, finding.start, finding.end)
            issue = Issue(
                start,
                end,
                finding.code,
                prose.source[start:end],
                finding.message,
                finding.confidence,
                finding.suggestions,
                finding,
                paragraph,
                clitics,
                find_fixes,
            )
            written = paragraph[finding.start : finding.end]
            is_ignored = fold(written) in ignored_texts and issue.phrase in self._ignored
            is_name = issue.code != "term" and self._is_name(issue.word or written)
            if not (is_ignored or is_name or prose.is_silenced(start, issue.code)):
                issues.append(issue)
        if issues and self._ignore_patterns:
            return self._ignore_patterns.unmatched(issues, prose.source)
        return issues

    def _live_draft(self) -> LiveDraft | None:
        """Read when it is first needed."""
        if self._draft is None and self._models is not None:
            self._draft = LiveDraft(Draft(self._models, self.prose.paragraphs))
        return self._draft

    def _caret(self, offset: int) -> Caret | None:
        live, cursor = self._live_draft(), self.prose.cursor(offset)
        return live.caret(cursor) if live and cursor else None

    def _timely_forecast(self, offset: int, wait: bool) -> "Forecast | None":
        forecast = self.forecast(offset)
        return forecast if forecast and (wait or forecast.job.done()) else None

    def _is_name(self, word: str) -> bool:
        """Whether the code uses it, or it names the source file's module or package."""
        if self.path and self._format.is_code:
            own = self.path.stem.lower(), self.path.absolute().parent.name.lower()
            return word.lower() in own or self.prose.is_name(word)
        return self.prose.is_name(word)

    def _with_terms(self, findings: list["Finding"]) -> list["Finding"]:
        if not self.preferences.terms or "term" in self.preferences.disabled:
            return findings
        if self._term_checker is None:
            from ngram_lsp.term_checker import TermChecker

            self._term_checker = TermChecker(self.preferences.terms)
        return self._term_checker.merged(self.prose.paragraphs, findings)

    def _active_checker(self) -> "Checker | None":
        if not self.is_checked or self.draft is None:
            return None
        if self._checker is None:
            second_pass = self.rescorer.edits if self.rescorer else None
            self._checker = self.engine.checker(self.draft, self.preferences, second_pass)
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
