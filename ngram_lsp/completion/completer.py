"""What the editors and the command line ask of the mixture."""

from ngram_lsp.completion import ghost, insight, menu
from ngram_lsp.lm.table import Scores
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor


class Completer:
    def __init__(self, models: Models) -> None:
        self._models = models

    def menu(
        self, draft: Draft, cursor: Cursor, preferences: Preferences, limit: int = 10
    ) -> menu.Menu:
        return menu.complete(draft, cursor, preferences, limit)

    def ghost(
        self, draft: Draft, cursor: Cursor, preferences: Preferences, selected: str | None = None
    ) -> ghost.Ghost | None:
        return ghost.continuation(draft, cursor, preferences, selected)

    def explain(
        self, draft: Draft, paragraph: int, offset: int, preferences: Preferences
    ) -> insight.Insight | None:
        return insight.explain(draft, paragraph, offset, preferences)

    def score(self, draft: Draft) -> Scores:
        return insight.score(draft)
