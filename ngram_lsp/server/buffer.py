"""One open document: the editor's text, and what has been worked out about it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from lsprotocol import types

from ngram_lsp.config.ignored import IgnoredPhrase
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError
from ngram_lsp.issue import Issue
from ngram_lsp.server.failures import log_failure
from ngram_lsp.server.positions import LineIndex, difference
from ngram_lsp.server.uris import file_behind
from ngram_lsp.workspace import Workspace

Status = Literal["on", "rescoring", "off", "excluded"]

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_REST_OF_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_LONG_CHARACTERS = 200_000  # from which a first check takes long enough to notice
_MOST_EDITS_FOLLOWED = 200  # in one change, such as a replace-all; reading afresh is then quicker


class Buffer:
    """The text stays equal to the editor's, whatever becomes of its analysis."""

    def __init__(self, item: types.TextDocumentItem, workspace: Workspace, encoding: str) -> None:
        self.uri, self.version, self.path = item.uri, item.version, file_behind(item.uri)
        self.lines = LineIndex(_encodable(item.text), encoding)
        self.caret = 0  # where the latest edit ended
        self.focus = 0  # where the writer was last seen: at an edit, a menu or a quick fix
        self.is_being_typed = False  # from an edit until a pause or a save
        self.workspace, self._language = workspace, item.language_id
        self._document: Document | None = None
        self._issues: list[Issue] | None = None
        self._ignored: set[IgnoredPhrase] = set()  # with no file to store them under
        self._is_examined = False  # only gathering the findings is left, as a slice of its own
        self._needs_reload = False
        self._status: Status | None = None
        self._is_refused = False
        self._has_failed = False  # ever: the writer is told once, not at every keystroke
        self._is_open = True

    @property
    def text(self) -> str:
        return self.lines.text

    @property
    def status(self) -> Status:
        if self._status is None:
            is_excluded = self.path and self.workspace.is_excluded(self.path)
            is_enabled = self.workspace.settings(self.path).enabled
            self._status = "off" if not is_enabled else "excluded" if is_excluded else "on"
        rescorer = self._status == "on" and self.workspace.rescorer(self.path)
        return "rescoring" if rescorer and rescorer.is_working else self._status

    @property
    def rescored(self) -> float:
        """The share of the second pass that is done. One if none is under way."""
        return self._document.rescored if self._document else 1.0

    def rest_of_word(self, offset: int) -> str:
        rest = _REST_OF_WORD.match(self.text, offset)
        return rest[0] if rest else ""

    def document(self) -> Document | None:
        """Read when first needed. None if closed, switched off or past a limit."""
        if not self._is_open or self._is_refused or not self.workspace.settings(self.path).enabled:
            return None
        with self._analysing():
            if self._document is None:
                self._document = Document(self.workspace, self.text, self.path, self._language)
            elif self._needs_reload:
                self._document.reload()
            self._needs_reload = False
        return self._document

    def apply(self, version: int, changes: Sequence[types.TextDocumentContentChangeEvent]) -> None:
        self.version = version
        if len(changes) > _MOST_EDITS_FOLLOWED:
            self._document = None
        for change in changes:
            new = _encodable(change.text)
            if isinstance(change, types.TextDocumentContentChangePartial):
                self._edit(*self.lines.span(change.range), new)
            else:
                self._edit(*difference(self.text, new))

    def advance(self, quiet_seconds: float = 0) -> list[Issue] | None:
        """Do one short slice of checking. None until the check is complete."""
        if self._issues is None:
            if (document := self.document()) is None:
                return []
            with self._analysing():
                if self._is_examined:
                    self._issues = self._unignored(document.issues())
                else:
                    self._is_examined = document.advance(quiet_seconds)
        return self._issues

    def issues_near_focus(self) -> list[Issue] | None:
        """None unless the check of the whole text is far from done, and these can come first."""
        if len(self.text) < _LONG_CHARACTERS or self._is_examined:
            return None
        if document := self.document():
            with self._analysing():
                issues = document.issues_near(self.focus)
                return issues and self._unignored(issues)
        return None

    def invalidate(self) -> None:
        """Settings, word lists or models have changed."""
        self._needs_reload, self._status = True, None
        self._forget_findings()

    def reload(self) -> None:
        """Follow an invalidation now, rather than at the next keystroke."""
        if self._document:
            self._document = self.document()
        with self._analysing():
            if self._document and self._document.draft:
                _ = self._document.engine.completer  # set up on first use

    def move_to(self, workspace: Workspace) -> None:
        self.workspace, self._document = workspace, None
        self.invalidate()

    def ignore(self, issue: Issue) -> None:
        """Hide the finding: for good in a file, else until the buffer is closed."""
        if self.path:
            self.workspace.ignore(self.path, issue)
        else:
            self._ignored.add(issue.phrase)
            self._forget_findings()

    def close(self) -> None:
        self._is_open, self._document, self._issues = False, None, None

    def _unignored(self, issues: list[Issue]) -> list[Issue]:
        return [each for each in issues if not (self._ignored and each.phrase in self._ignored)]

    def _forget_findings(self) -> None:
        self._issues, self._is_examined, self._is_refused = None, False, False

    def _edit(self, start: int, end: int, new: str) -> None:
        if start == end and not new:
            return
        self.caret = self.focus = start + len(new)
        self.is_being_typed = True
        self._forget_findings()
        if self._document:
            with self._analysing():
                self._document.edit(start, end, new)
        old = self.text
        text = self._document.prose.source if self._document else old[:start] + new + old[end:]
        self.lines.follow(text, start, end)

    @contextmanager
    def _analysing(self) -> Iterator[None]:
        """A failure may leave the analysis half updated, so the next edit starts it afresh."""
        try:
            yield
        except Exception as error:
            self._document, self._is_refused = None, True
            if self._has_failed:
                return
            self._has_failed, reason = True, str(error)
            if not isinstance(error, UserError):
                log_failure(error)
                reason = "an internal error; the server's log says where"
            self.workspace.report(f"{self.path or self.uri} is not checked: {reason}")


def _encodable(text: str) -> str:
    """U+FFFD is as wide as half a surrogate pair in every position encoding."""
    return _LONE_SURROGATE.sub("\ufffd", text)
