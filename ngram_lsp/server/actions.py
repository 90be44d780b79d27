"""Quick fixes, and the writer's controls beside them."""

from collections.abc import Iterator

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from ngram_lsp.issue import Fix, Issue
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.checking import Checking
from ngram_lsp.server.commands import ADD_WORD, BLOCK_WORD, IGNORE_FINDING
from ngram_lsp.server.diagnostics import diagnostics
from ngram_lsp.server.hover import word_at
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session

QUICK_FIX = types.CodeActionKind.QuickFix.value
_MOST_FINDINGS = 10  # a menu for a whole selected book would help nobody


class Actions:
    def __init__(self, session: Session, checking: Checking) -> None:
        self._session, self._checking = session, checking

    async def offer(self, params: types.CodeActionParams) -> list[Json]:
        """Made from the text as it is now, never from the diagnostics that the editor holds."""
        context = params.context
        buffer = self._session.current(params.text_document.uri)
        if buffer is None or (context.only and not {"", QUICK_FIX} & set(context.only)):
            return []  # at once: saving asks for `source` actions
        version = buffer.version
        issues = await self._checking.issues(buffer)
        if buffer.version != version:
            raise JsonRpcContentModified
        start, end = buffer.lines.span(params.range)
        touched = [issue for issue in issues if issue.start <= end and start <= issue.end]
        touched.sort(key=lambda issue: (issue.start, issue.end) != (start, end))
        if not touched and context.trigger_kind == types.CodeActionTriggerKind.Invoked:
            return [*self._for_word(buffer, start)]
        return [action for issue in touched[:_MOST_FINDINGS] for action in self._for(buffer, issue)]

    def _for(self, buffer: Buffer, issue: Issue) -> Iterator[Json]:
        about = {"diagnostics": diagnostics([issue], buffer.lines)}
        for rank, fix in enumerate(issue.fixes):
            action = {"title": fix.label, "kind": QUICK_FIX, "isPreferred": rank == 0}
            yield action | about | {"edit": self._edit(buffer, fix)}
        if word := issue.word:
            yield _control(f'Add "{word}" to your word list', ADD_WORD, word) | about
            if self._session.workspace.project_root(buffer.path):
                title = f'Add "{word}" to the project\'s word list'
                yield _control(title, ADD_WORD, word, "project", buffer.uri) | about
        if buffer.path:
            arguments = buffer.uri, issue.code, issue.text, issue.start
            yield _control("Ignore this finding", IGNORE_FINDING, *arguments) | about

    def _for_word(self, buffer: Buffer, offset: int) -> Iterator[Json]:
        if found := word_at(buffer, offset):
            word = found[0].word
            yield _control(f'Never suggest "{word}"', BLOCK_WORD, word)

    def _edit(self, buffer: Buffer, fix: Fix) -> Json:
        edits = [{"range": buffer.lines.range(fix.start, fix.end), "newText": fix.new_text}]
        if not self._session.server.supports("workspace.workspace_edit.document_changes"):
            return {"changes": {buffer.uri: edits}}
        # With the version, the editor refuses the fix once the text has moved on.
        document = {"uri": buffer.uri, "version": buffer.version}
        return {"documentChanges": [{"textDocument": document, "edits": edits}]}


def _control(title: str, command: str, *arguments: object) -> Json:
    call = {"title": title, "command": command, "arguments": arguments}
    return {"title": title, "kind": QUICK_FIX, "command": call}
