"""Which findings `--fix` acts on. It runs unattended, so its bar is far above an underline's."""

from collections.abc import Iterable

from ngram_lsp.autofix.change import Slip, change_of
from ngram_lsp.autofix.deliberate import Surroundings, may_be_deliberate
from ngram_lsp.autofix.verbatim import Verbatim
from ngram_lsp.document import Document
from ngram_lsp.issue import Fix, Issue

# The only kinds of slip that are mended, each with the confidence that it takes.
BARS: dict[Slip, float] = {
    "well-known": 0.9,  # recieve
    "short well-known": 0.999,  # woud, which is as near to several other words
    "one letter": 0.98,  # worksheeet
    "apostrophe": 0.95,  # doesnt
    "run together": 0.98,  # ofthe
    "broken": 0.995,  # bec ause
    "dialect": 0.98,  # color, where the settings ask for UK spelling
    "doubled": 0.8,  # the the
    "homophone": 0.95,  # its for it's
}


def certain_fixes(
    document: Document, issues: Iterable[Issue], encoding: str, bar: float | None = None
) -> list[Fix]:
    """In order, and apart. `bar` takes the place of all of `BARS`."""
    surroundings, verbatim = Surroundings(document), Verbatim(document.prose)
    chosen: list[Fix] = []
    for issue in issues:
        change = change_of(issue, document)
        if change is None or issue.confidence < (BARS[change.slip] if bar is None else bar):
            continue
        if verbatim.covers(issue) or may_be_deliberate(change, surroundings):
            continue
        fix = next(iter(issue.fixes), None)
        if fix is None or fix.suggestion != issue.suggestions[0]:  # the markup forbids the best
            continue
        fits = fix.new_text.encode(encoding, "ignore").decode(encoding) == fix.new_text
        if fits and (not chosen or fix.start >= chosen[-1].end):
            chosen.append(fix)
    return chosen
