"""The completion menu and ghost text."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from lsprotocol import types

from ngram_lsp.document import Document
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.positions import Json
from ngram_lsp.server.session import Session

TRIGGERS = [" ", "'", "’"]  # an apostrophe would otherwise close the menu

_INDENT_OR_MARKER = re.compile(r"[\s>]*+(?:(?:[-+*•]+|\d+[.)]|\\item)\s++(?:\[.\]\s+)?)?")
_LONGEST_MARKER = 80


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
        """After an indent, a list marker or two spaces, Tab must not accept a word."""
        text, offset = self.buffer.text, self.offset
        start = self.buffer.lines.start_of_line(offset)
        return text.endswith("  ", 0, offset) or (
            0 < offset - start <= _LONGEST_MARKER
            and bool(_INDENT_OR_MARKER.fullmatch(text, start, offset))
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

    def menu(self, params: types.CompletionParams) -> Json:
        is_invoked = (
            params.context and params.context.trigger_kind == types.CompletionTriggerKind.Invoked
        )
        place = self._place(params.text_document, params.position)
        items = []
        if place and place.document.settings.completion:
            items = self._items(place) if is_invoked or not place.awaits_tab_or_enter() else []
        # Incomplete, so that each keystroke asks again instead of filtering these.
        return {"isIncomplete": True, "items": items}

    def ghost(self, params: types.InlineCompletionParams) -> list[Json]:
        place = self._place(params.text_document, params.position)
        if not place or not place.document.settings.ghost_text or place.awaits_tab_or_enter():
            return []
        if place.buffer.text[place.offset : place.offset + 1].isalnum():
            return []
        selection = params.context.selected_completion_info
        selected = selection.text if selection else None
        ghost = place.document.ghost(place.offset, selected)
        if ghost is None or (start := place.start_of(ghost.typed)) is None:
            return []
        return [{"insertText": ghost.text, "range": place.buffer.lines.range(start, place.offset)}]

    def _items(self, place: _Place) -> list[Json]:
        menu = place.document.menu(place.offset)
        if menu is None or (start := place.start_of(menu.typed)) is None:
            return []
        where = place.buffer.lines.range(start, place.offset)
        # Every item matches what was typed equally well, so editors neither drop nor reorder any.
        written = place.buffer.text[start : place.offset]
        items: list[Json] = [
            {
                "label": suggestion.word,
                "kind": types.CompletionItemKind.Text.value,
                "detail": percent(suggestion.probability),
                "sortText": f"{rank:03}",
                "filterText": written,
                "textEdit": {"range": where, "newText": suggestion.word},
            }
            for rank, suggestion in enumerate(menu.suggestions)
        ]
        if self._session.server.supports(
            "text_document.completion.completion_item.label_details_support"
        ):
            for item in items:
                item["labelDetails"] = {"description": item["detail"]}
        return items

    def _place(self, item: types.TextDocumentIdentifier, position: types.Position) -> _Place | None:
        buffer = self._session.current(item.uri)
        if not buffer or not (document := buffer.document()):
            return None
        return _Place(buffer, document, buffer.lines.offset(position))
