"""Completion and checking over one set of models. Each part is made when it is first used."""

from functools import cached_property
from typing import TYPE_CHECKING

from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences

if TYPE_CHECKING:  # imported on first use: a check needs no menu, and the first menu no checker
    from ngram_lsp.checking import Checker
    from ngram_lsp.checking.checker import SecondPass
    from ngram_lsp.checking.classifier import Classifier
    from ngram_lsp.completion.completer import Completer


class Engine:
    def __init__(self, models: Models) -> None:
        self.models = models

    @cached_property
    def completer(self) -> "Completer":
        from ngram_lsp.completion.completer import Completer

        return Completer(self.models)

    @cached_property
    def classifier(self) -> "Classifier":
        from ngram_lsp.checking.classifier import Classifier

        return Classifier.of(self.models.base)

    def checker(
        self, draft: Draft, preferences: Preferences, second_pass: "SecondPass | None" = None
    ) -> "Checker":
        from ngram_lsp.checking import Checker

        return Checker(draft, preferences, self.classifier, second_pass)
