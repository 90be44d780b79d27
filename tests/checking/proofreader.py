import re

from ngram_lsp.checking import Checker
from ngram_lsp.checking.classifier import Classifier
from ngram_lsp.model.draft import Draft
from ngram_lsp.preferences import Preferences


def checker(draft, **preferences):
    return Checker(draft, Preferences(**preferences), Classifier.of(draft.models.base))


def findings(models, text, **preferences):
    """Of a text with one paragraph a line."""
    return checker(Draft(models, text.split("\n")), **preferences).findings()


def corrected(models, text, **preferences):
    """The text with each finding's first suggestion, and `[...]` round those that have none."""
    paragraphs = text.split("\n")
    for each in reversed(findings(models, text, **preferences)):
        old = paragraphs[each.paragraph]
        new = each.suggestions[0] if each.suggestions else f"[{old[each.start : each.end]}]"
        paragraphs[each.paragraph] = old[: each.start] + new + old[each.end :]
    return "\n".join(paragraphs)


def both(case):
    """The text as typed and as meant, where each mistake is marked {typed|meant}."""
    return [re.sub(r"\{(.*?)\|(.*?)\}", side, case) for side in (r"\1", r"\2")]
