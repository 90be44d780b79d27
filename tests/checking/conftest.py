import pytest

from ngram_lsp.checking import Checker
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences


@pytest.fixture(scope="session")
def english():
    return Models(Model.open(BUNDLED))


@pytest.fixture
def findings(english):
    """Of a text with one paragraph a line."""

    def find(text, models=english, **preferences):
        return Checker(Draft(models, text.split("\n")), Preferences(**preferences)).findings()

    return find


@pytest.fixture
def corrected(findings):
    """The text with each finding's first suggestion, and `[...]` round those that have none."""

    def correct(text, **options):
        paragraphs = text.split("\n")
        for each in reversed(findings(text, **options)):
            old = paragraphs[each.paragraph]
            new = each.suggestions[0] if each.suggestions else f"[{old[each.start : each.end]}]"
            paragraphs[each.paragraph] = old[: each.start] + new + old[each.end :]
        return "\n".join(paragraphs)

    return correct
