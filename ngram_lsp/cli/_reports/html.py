"""One self-contained page: the prose shaded by surprisal, with each finding's reason beside it."""

import html
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ngram_lsp.cli._reports.checked import Checked, tally
from ngram_lsp.cli._terminal import counted, progress_bar, safe
from ngram_lsp.issue import Issue
from ngram_lsp.lm.options import Progress
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import GAP
from ngram_lsp.model.draft import Draft
from ngram_lsp.preferences import HINTS

_SHADES = (6, 9, 12, 15, 18)  # bits of surprisal at which each deeper shade begins

_Word = tuple[int, int, float]  # start, end, bits


class _Numbered(NamedTuple):
    issue: Issue
    number: int
    anchor: str  # of its number in the text; its note's ends in "-note"


_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>ngram-lsp: {total}</title>
<style>
{style}</style>
<input type="checkbox" id="shade" checked><input type="checkbox" id="only">
<header>
<h1>{total}</h1>
<div class="legend"><span>expected</span>{legend}<span>surprising</span></div>
<div class="switches">
<label for="shade">Shading</label><label for="only">Findings only</label>
</div>
</header>
<main>
<p class="about">A word's shade is its surprisal, in bits: how hard it was to guess from the words
before it. Point at one for its odds. A rare word is surprising without being wrong: only
<mark class="mistake">mistakes</mark> and <mark class="hint">hints</mark> are findings.</p>
"""


def render(files: Iterable[Checked]) -> Iterator[str]:
    sections, contents, codes = [], [], Counter[str]()
    with progress_bar() as report:
        for number, file in enumerate(files):
            own = Counter[str](issue.code for issue in file.issues)
            codes += own
            anchor = f"file-{number}"
            sections.append(_section(file, anchor, tally(own), report))
            link = f'<a href="#{anchor}">{_escape(file.name)}</a>'
            contents.append(f"<li>{link} <span>{tally(own)}</span>")
    legend = "".join(
        f'<i class="s{shade}" title="{_odds(bits)} or less">{bits}</i>'
        for shade, bits in enumerate((0, *_SHADES))
    )
    yield _HEAD.format(
        total=f"{tally(codes).capitalize()} in {counted(len(sections), 'file')}",
        style=Path(__file__).with_name("page.css").read_text("utf-8"),
        legend=legend,
    )
    if len(sections) > 1:
        yield "<nav><ul>\n" + "\n".join(contents) + "\n</ul></nav>\n"
    yield from sections
    yield "</main>\n</html>\n"


def _section(file: Checked, anchor: str, findings: str, progress: Progress) -> str:
    draft = file.document.draft
    assert draft is not None  # a file is not checked without a model
    scores = file.document.engine.completer.score(
        draft, lambda _, fraction: progress(f"Shading {file.name}", fraction)
    )
    words = _words(draft, scores)
    by_paragraph = defaultdict(list)
    for number, issue in enumerate(file.issues, 1):
        by_paragraph[issue.finding.paragraph].append(_Numbered(issue, number, f"{anchor}-{number}"))
    parts = [f'<section id="{anchor}">', f"<h2>{_escape(file.name)} <span>{findings}</span></h2>"]
    for index, paragraph in enumerate(draft.paragraphs):
        issues = by_paragraph[index]
        text = _prose(paragraph, words[draft.bounds[index] : draft.bounds[index + 1]], issues)
        if issues:
            notes = "".join(_note(file, *numbered) for numbered in issues)
            parts.append(f'<div class="found"><aside>{notes}</aside><p dir="auto">{text}</p></div>')
        else:
            parts.append(f'<p dir="auto">{text}</p>')
    return "\n".join([*parts, "</section>\n"])


def _words(draft: Draft, scores: Scores) -> list[_Word]:
    """One for each token. The sentence markers are empty."""
    bits = scores.log10 / -math.log10(2)
    # On its first use, a new word's score is that of all unknown words together.
    ids, first_uses = np.unique(draft.ids, return_index=True)
    bits[first_uses[ids >= draft.models.size]] = math.inf
    return list(zip(draft.starts.tolist(), draft.ends.tolist(), bits.tolist(), strict=True))


def _prose(paragraph: str, words: list[_Word], issues: list[_Numbered]) -> str:
    """Findings may overlap and may cut words, so the text is split wherever anything changes."""
    opening: dict[int, str] = {}
    closing: dict[int, str] = defaultdict(str)
    reached = 0
    for issue, number, anchor in issues:
        start, end = max(issue.finding.start, reached), max(issue.finding.end, reached)
        if start < end:
            opening[start] = f'<mark class="{_kind(issue)}" title="{_escape(issue.message)}">'
            closing[end] += "</mark>"
        link = f'<a id="{anchor}" href="#{anchor}-note">{number}</a>'
        closing[end] += f'<sup class="{_kind(issue)}">{link}</sup>'
        reached = end
    word_at = {word[0]: word for word in words if word[0] < word[1]}
    cuts = {0, len(paragraph), *opening, *closing, *word_at, *(end for _, end, _ in words)}
    parts: list[str] = []
    word = (0, 0, 0.0)
    for start, end in pairwise(sorted(cuts)):
        word = word_at.get(start, word)
        text = _escape(paragraph[start:end])
        if start < word[1] and text != GAP:
            shade = bisect_right(_SHADES, word[2])
            text = f'<span class="s{shade}" title="{_odds(word[2])}">{text}</span>'
        parts += closing.get(start, ""), opening.get(start, ""), text
    parts.append(closing.get(len(paragraph), ""))
    return "".join(parts).replace(GAP, '<span class="gap" title="not prose">…</span>')


def _note(file: Checked, issue: Issue, number: int, anchor: str) -> str:
    where = file.label(issue) if file.place(issue).part else f"line {file.label(issue)}"
    flagged = issue.paragraph[issue.finding.start : issue.finding.end].replace(GAP, "…")
    fixes = " or ".join(
        f"<ins>{_escape(new)}</ins>" if new.strip() else "<ins><em>delete</em></ins>"
        for new in issue.suggestions[:3]
    )
    change = f"<del>{_escape(flagged)}</del> → {fixes}" if fixes else _escape(flagged)
    sure = f" · {min(issue.confidence, 0.99):.0%} sure" if fixes and issue.code != "term" else ""
    return (
        f'<div class="note {_kind(issue)}" id="{anchor}-note">'
        f'<b><a href="#{anchor}">{number}</a></b>'
        f'<small title="{issue.code}">{where}{sure}</small>'
        f"<strong>{change}</strong>{_escape(issue.message)}</div>"
    )


def _kind(issue: Issue) -> str:
    return "hint" if issue.code in HINTS else "mistake"


def _odds(bits: float) -> str:
    if bits == math.inf:
        return "new to the model"
    return f"{bits:.1f} bits: 1 in {float(f'{2**bits:.2g}'):,.10g}"


@lru_cache(maxsize=1 << 14)  # most calls are for a space or a common word
def _escape(text: str) -> str:
    return html.escape(safe(text))
