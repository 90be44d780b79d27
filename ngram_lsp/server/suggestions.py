"""The completion menu and ghost text."""

import re
from dataclasses import dataclass
from time import monotonic
from unicodedata import normalize

from lsprotocol import types

from ngram_lsp.document import Document
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.held_requests import Hold
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session

TRIGGERS = [" ", "'", "’"]  # an apostrophe would otherwise close the menu

# An indent, perhaps with the marker of a list, a quote or a comment.
_NO_WORD_YET = re.compile(r"[\W_]*(?:(?:\d+[.)]|[a-z][.)]|[ivx]+[.)]|(?<=\\)item|[xX]])\s\W*)*")
_LONGEST_MARKER = 80
_BEFORE_TAB_OR_ENTER = ("  ", "\t", "| ")  # the last is a table's cell
_MENU_SIZE = 10


def percent(probability: float) -> str:
    if probability < 1e-6:
        return "<0.0001%"
    return ">99%" if probability >= 0.995 else f"{100 * probability:.2g}%"


@dataclass
class _Place:
    """A position in an open document."""

    buffer: Buffer
    document: Document
    offset: int

    def awaits_tab_or_enter(self) -> bool:
        """Where Tab indents, it must not accept a word."""
        text, offset = self.buffer.text, self.offset
        start = self.buffer.lines.start_of_line(offset)
        return text.endswith(_BEFORE_TAB_OR_ENTER, 0, offset) or (
            offset - start <= _LONGEST_MARKER and bool(_NO_WORD_YET.fullmatch(text, start, offset))
        )

    def start_of(self, typed: str) -> int | None:
        """Where the half-typed word starts in the source, whose accents may be decomposed."""
        text, end = self.buffer.text, self.offset
        longest = min(len(normalize("NFD", typed)), end)
        starts = range(end - len(typed), end - longest - 1, -1)
        return next((start for start in starts if normalize("NFC", text[start:end]) == typed), None)


class Suggestions:
    def __init__(self, session: Session) -> None:
        self._session = session

    def hold(self, params: types.CompletionParams | types.InlineCompletionParams) -> Hold | None:
        """How long to wait for the rescorer. All the requests for one word share its allowance."""
        buffer = self._session.buffers.get(params.text_document.uri)
        if not buffer or not buffer.workspace.settings(buffer.path).rescorer:
            return None
        place = self._place(params.text_document, params.position)
        if not place or not (
            place.document.settings.completion or place.document.settings.ghost_text
        ):
            return None
        if not (forecast := place.document.forecast(place.offset)) or forecast.job.done():
            return None
        deadline = forecast.asked_at + place.document.settings.rescorer_wait
        return Hold(forecast.job, deadline - monotonic())

    def menu(self, params: types.CompletionParams) -> Json:
        place = self._place(params.text_document, params.position)
        if not place or not place.document.prose.cursor(place.offset):
            return {"isIncomplete": False, "items": []}
        is_welcome = not place.awaits_tab_or_enter() or _is_asked_for(params, place)
        items = self._items(place) if is_welcome and place.document.settings.completion else []
        # Incomplete, so that each keystroke asks again instead of filtering these.
        return {"isIncomplete": True, "items": items}

    def ghost(self, params: types.InlineCompletionParams) -> list[Json]:
        place = self._place(params.text_document, params.position)
        if not place or not place.document.settings.ghost_text:
            return []
        if place.awaits_tab_or_enter() or place.buffer.rest_of_word(place.offset):
            return []
        selection = params.context.selected_completion_info
        is_invoked = params.context.trigger_kind == types.InlineCompletionTriggerKind.Invoked
        ghost = place.document.ghost(
            place.offset, selection.text if selection else None, insist=is_invoked, wait=False
        )
        if ghost is None or (start := place.start_of(ghost.typed)) is None:
            return []
        return [{"insertText": ghost.text, "range": place.buffer.lines.range(start, place.offset)}]

    def _items(self, place: _Place) -> list[Json]:
        rest = place.buffer.rest_of_word(place.offset)
        menu = place.document.menu(place.offset, _MENU_SIZE, ending=rest, wait=False)
        if menu is None or (start := place.start_of(menu.typed)) is None:
            return []
        end, gap = place.offset, ""
        if rest and menu.typed:  # inside a word
            end += len(rest)
        elif rest:  # just before a word
            gap = " "
        where = place.buffer.lines.range(start, end)
        items: list[Json] = [
            {
                "label": suggestion.word,
                "kind": types.CompletionItemKind.Text.value,
                "detail": percent(suggestion.probability),
                "sortText": f"{rank:03}",
                "textEdit": {"range": where, "newText": suggestion.word + gap},
            }
            for rank, suggestion in enumerate(menu.suggestions)
        ]
        shows_details = self._session.server.supports(
            "text_document.completion.completion_item.label_details_support"
        )
        # Sublime Text would show it in place of a label that starts otherwise.
        takes_filter_text = not self._session.editor_name.startswith("Sublime")
        for item in items:
            if shows_details:
                item["labelDetails"] = {"description": item["detail"]}
            if takes_filter_text:  # all match equally well, so none is dropped or reordered
                item["filterText"] = place.buffer.text[start : place.offset]
        return items

    def _place(self, item: types.TextDocumentIdentifier, position: types.Position) -> _Place | None:
        buffer = self._session.current(item.uri)
        if not buffer or not (document := buffer.document()):
            return None
        buffer.focus = buffer.lines.offset(position)
        return _Place(buffer, document, buffer.focus)


def _is_asked_for(params: types.CompletionParams, place: _Place) -> bool:
    if params.context:
        return params.context.trigger_kind == types.CompletionTriggerKind.Invoked
    return not place.buffer.text.endswith(tuple(TRIGGERS), 0, place.offset)
