"""Quick fixes, the writer's controls beside them, and other words that fit."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from ngram_lsp.issue import Fix, Issue
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.checking import Checking
from ngram_lsp.server.commands import ADD_WORD, BLOCK_WORD, IGNORE_FINDING
from ngram_lsp.server.diagnostics import diagnostics
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session
from ngram_lsp.server.written_word import word_at

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_OTHER_WORD = f"{types.CodeActionKind.RefactorRewrite.value}.word"
KINDS = [_QUICK_FIX, _OTHER_WORD]

_MOST_FINDINGS = 10  # a menu for a whole selected book would help nobody
_MOST_OTHER_WORDS = 8


class Actions:
    def __init__(self, session: Session, checking: Checking) -> None:
        self._session, self._checking = session, checking

    async def offer(self, params: types.CodeActionParams) -> list[Json]:
        """Made from the text as it is now, never from the diagnostics that the editor holds."""
        context = params.context
        buffer = self._session.current(params.text_document.uri)
        if buffer is None:
            return []
        start, end = buffer.lines.span(params.range)
        wants_fixes = _is_wanted(_QUICK_FIX, context)
        issues = await self._issues_at(buffer, start, end) if wants_fixes else []
        actions = [action for issue in issues for action in self._for(buffer, issue)]
        # Offered unasked, the rest would put a light bulb on every word. Eglot does not say.
        if context.trigger_kind == types.CodeActionTriggerKind.Automatic:
            return actions
        is_misspelt = any(issue.code == "misspelling" and issue.fixes for issue in issues)
        wants_words = _is_wanted(_OTHER_WORD, context) and not is_misspelt
        word = word_at(buffer, start) if wants_fixes or wants_words else None
        if word and wants_words:
            fixed = {fix.suggestion for issue in issues for fix in issue.fixes}
            actions += [
                {"title": other.label, "kind": _OTHER_WORD, "edit": self._edit(buffer, other)}
                for other in word.replacements(_MOST_OTHER_WORDS)
                if other.suggestion not in fixed
            ]
        if word and wants_fixes and not issues:
            written = word.insight.word
            actions.append(_control(f'Never suggest "{written}"', BLOCK_WORD, written))
        return actions

    async def _issues_at(self, buffer: Buffer, start: int, end: int) -> list[Issue]:
        version, buffer.focus = buffer.version, start
        issues = await self._checking.issues_near_focus(buffer)
        if buffer.version != version:
            raise JsonRpcContentModified
        touched = [issue for issue in issues if issue.start <= end and start <= issue.end]
        touched.sort(key=lambda issue: (issue.start, issue.end) != (start, end))
        return touched[:_MOST_FINDINGS]

    def _for(self, buffer: Buffer, issue: Issue) -> Iterator[Json]:
        about = {"diagnostics": diagnostics([issue], buffer.lines)}
        for rank, fix in enumerate(issue.fixes):
            action = {"title": fix.label, "kind": _QUICK_FIX, "isPreferred": rank == 0}
            yield action | about | {"edit": self._edit(buffer, fix)}
        if word := issue.word:
            yield _control(f'Add "{word}" to your word list', ADD_WORD, word) | about
            if self._session.workspace.project_root(buffer.path):
                title = f'Add "{word}" to the project\'s word list'
                yield _control(title, ADD_WORD, word, "project", buffer.uri) | about
        arguments = buffer.uri, issue.code, issue.text, issue.start
        yield _control("Ignore this finding", IGNORE_FINDING, *arguments) | about

    def _edit(self, buffer: Buffer, fix: Fix) -> Json:
        edits = [{"range": buffer.lines.range(fix.start, fix.end), "newText": fix.new_text}]
        if not self._session.server.supports("workspace.workspace_edit.document_changes"):
            return {"changes": {buffer.uri: edits}}
        # With the version, the editor refuses the fix once the text has moved on.
        document = {"uri": buffer.uri, "version": buffer.version}
        return {"documentChanges": [{"textDocument": document, "edits": edits}]}


def _control(title: str, command: str, *arguments: object) -> Json:
    call = {"title": title, "command": command, "arguments": arguments}
    return {"title": title, "kind": _QUICK_FIX, "command": call}


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    """Saving asks for `source` actions only, and must not wait for a check."""
    return any(not only or f"{kind}.".startswith(f"{only}.") for only in context.only or [""])
