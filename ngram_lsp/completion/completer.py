"""What the editors and the command line ask of the mixture."""

from ngram_lsp.completion import ghost, insight, phrases
from ngram_lsp.completion.caret import Caret
from ngram_lsp.completion.menu import Choices, Menu, Reweighting, Suggester
from ngram_lsp.completion.phrases import Phrase
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.lm.table import Scores
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.preferences import Preferences


class Completer:
    """Drafts must be under the same models."""

    def __init__(self, models: Models) -> None:
        self._predictor = Predictor(models)
        self._suggester = Suggester(self._predictor)

    def menu(
        self,
        caret: Caret | None,
        preferences: Preferences,
        limit: int = 10,
        ending: str = "",
        reweighting: Reweighting | None = None,
    ) -> Menu:
        """`ending` is the rest of a word that the caret is inside, which suggestions must keep."""
        if caret is None:
            return Menu("", [])
        choices = self._suggester.at(caret, preferences, reweighting)
        return Menu(caret.typed, choices.best(caret.typed, limit, ending if caret.typed else ""))

    def ghost(
        self,
        caret: Caret,
        preferences: Preferences,
        selected: str | None = None,
        insist: bool = False,
        reweighting: Reweighting | None = None,
    ) -> ghost.Ghost | None:
        """`selected` is the menu's highlighted item, which the text then extends.

        With `insist`, it does so by the likeliest next word even if that is unlikely.
        """
        if caret.after[:1].isalnum():
            return None
        choices = self._suggester.at(caret, preferences, reweighting)
        return ghost.continuation(choices, caret, selected, insist)

    def explain(
        self, draft: Draft, paragraph: int, offset: int, preferences: Preferences
    ) -> insight.Insight | None:
        """The word at an offset into a paragraph, as `score` sees it."""
        if (token := insight.word_at(draft, paragraph, offset)) is None:
            return None
        history = History.of(draft).between(0, token)
        before = draft.paragraphs[paragraph][: draft.starts[token]]
        choices = Choices(self._suggester, draft, history, before, preferences)
        return insight.explain(draft, token, choices)

    def alternatives(
        self, draft: Draft, paragraph: int, offset: int, preferences: Preferences, limit: int = 8
    ) -> phrases.Alternatives | None:
        """The words that fit in the place of the one at an offset, by the text on both sides."""
        if (token := insight.word_at(draft, paragraph, offset)) is None:
            return None
        return phrases.alternatives(self._suggester, draft, token, preferences, limit)

    def phrases(self, pattern: str, preferences: Preferences, limit: int = 10) -> list[Phrase]:
        """Ways to fill a pattern, best first: `?` is one word, and `[a b]` a choice."""
        return phrases.look_up(self._suggester, pattern, preferences)[:limit]

    def score(self, draft: Draft, progress: Progress = no_progress) -> Scores:
        """Each token of the draft, given the tokens before it. `<s>` scores zero."""
        return self._predictor.score(History.of(draft), draft.size, progress)
