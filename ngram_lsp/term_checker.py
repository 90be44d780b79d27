"""Findings for a project's house terms, which overrule the model's."""

from collections.abc import Iterable, Sequence

from ngram_lsp.checking import Finding
from ngram_lsp.preferences import TermTable
from ngram_lsp.spans import Spans
from ngram_lsp.terms import Use, terms_of


class TermChecker:
    """Each paragraph is searched once, for as long as it stays in the document."""

    def __init__(self, table: TermTable) -> None:
        self._terms = terms_of(table)
        self._uses: dict[str, list[Use]] = {}
        self._settled: dict[str, Spans] = {}  # where a term of either kind stands

    def merged(self, paragraphs: Sequence[str], others: Iterable[Finding]) -> list[Finding]:
        """Its own findings, and those of the others that are not about a term; in order."""
        known, settled = self._uses, self._settled
        self._uses = {p: known[p] if p in known else self._terms.uses(p) for p in paragraphs}
        self._settled = {text: spans for text, spans in settled.items() if text in self._uses}
        findings = [each for each in others if not self._is_settled(paragraphs, each)]
        for index, text in enumerate(paragraphs):
            findings += (_finding(index, text, use) for use in self._uses[text])
        return sorted(findings)

    def _is_settled(self, paragraphs: Sequence[str], finding: Finding) -> bool:
        text = paragraphs[finding.paragraph]
        if text not in self._settled:
            self._settled[text] = self._terms.places(text)
        return self._settled[text].overlap(finding.start, finding.end)


def _finding(index: int, paragraph: str, use: Use) -> Finding:
    typed, place = paragraph[use.start : use.end], (index, use.start, use.end)
    if not use.preferred:
        return Finding(*place, "term", f'House style rules out "{typed}".', (), 1.0)
    message = f'House style prefers "{use.preferred}" to "{typed}".'
    return Finding(*place, "term", message, (use.preferred,), 1.0)
