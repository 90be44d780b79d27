"""HTML, and the tags and entities that Markdown shares with it."""

import html
import re
from functools import cache
from typing import ClassVar

from ngram_lsp.markers import GAP
from ngram_lsp.text.formats import maths
from ngram_lsp.text.formats.patterns import Match, Pattern, names, regex
from ngram_lsp.text.formats.reader import (
    Reader,
    Rules,
    comment_until,
    gap,
    gap_until,
    split,
)

_BLOCKS = frozenset(
    names("""address article aside blockquote body button caption center dd details dialog div dl
        dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend
        li link main menu meta nav ol option p section select summary table tbody td tfoot th
        thead title tr ul""")
)
_WITHIN_WORDS = frozenset(
    names("""a abbr b bdi bdo big cite del dfn em font i ins mark q s small span strike strong time
        u wbr""")
)
_CODE_BLOCKS = frozenset(["pre", "script", "style", "textarea", "svg", "xmp"])
_CODE_SPANS = frozenset(names("code kbd samp tt var math sub sup rt"))
CODE_TAGS = "|".join(sorted(_CODE_BLOCKS | _CODE_SPANS))
_BLOCK_START = r"<(?i:p|div|li|h[1-6]|tr|dt|dd)[\s>]"

_EXPRESSION = r"\{(?:[^{}<]++|\{[^{}<]*+\})*+\}"
_VALUE = "|".join(rf"{q}[^{q}<]*+{q}|{q}[^{q}\n]{{0,500}}+{q}(?=[\s/>])" for q in "\"'")
_ATTRIBUTES = rf"""(?:[^<>"'{{]++|{_VALUE}|{_EXPRESSION}|["'{{])*+"""
_TAG = rf"<(?P<closing>/?)(?P<tag>[A-Za-z][\w.:-]*+)(?=[\s/>]){_ATTRIBUTES}>"


@cache
def _end_of(name: str) -> Pattern:
    # Code left open within a line gives up at the next block.
    limit = rf"|(?={_BLOCK_START})|</(?:p|li|td)>|\n[ \t]*\n" if name in _CODE_SPANS else ""
    return regex(rf"</{name}\s*>{limit}", re.IGNORECASE)


def _tag(reader: Reader, match: Match) -> int:
    name, (start, end) = match["tag"].lower(), match.span()
    opens = not match["closing"] and not match[0].endswith("/>")
    if name in _WITHIN_WORDS:
        return end
    if name == "br":
        return reader.put(start, end, "\n")
    if name in _CODE_SPANS and opens:
        return reader.gap(start, reader.skip_past(_end_of(name), end))
    if name in _CODE_BLOCKS or name in _BLOCKS:
        reader.end_paragraph()
        return reader.skip_past(_end_of(name), end) if name in _CODE_BLOCKS and opens else end
    # An image, a component or a placeholder, which may stand for anything.
    return reader.put(start, end, f" {GAP} ")


def _entity(reader: Reader, match: Match) -> int:
    text = html.unescape(match[0])
    return reader.gap(*match.span()) if text.endswith(";") else reader.put(*match.span(), text)


ENTITY = (r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,31});", _entity)
TAGS = (
    (r"<!(?=--)", comment_until("-->")),
    (r"<!\[CDATA\[", gap_until(r"\]\]>")),
    (r"<\?(?:php|=)", gap_until(r"\?>")),
    (r"<[!?%][^<>]*>", split),
    (_TAG, _tag),
    # A tag that is still being typed.
    (r"""</?[A-Za-z][\w:-]*+(?:\s++[\w:-]++=(?:"[^"<\n]*+"?|'[^'<\n]*+'?|[^\s<]*+))++""", gap),
    ENTITY,
    # Jinja, Liquid, Hugo and their kin.
    (r"\{%-?\s*(?:highlight|comment)\b[^%{]*%\}", gap_until(r"\{%-?\s*end(?:highlight|comment).*")),
    (r"\{\{[<%]\s*highlight\b[^{}]*\}\}", gap_until(r"\{\{[<%]\s*/highlight.*")),
    (r"\{\{[^{}]*+\}\}\}?", gap),
    (r"\{%[^{}]*+\}", gap),
)
_INLINE = Rules(
    *TAGS,
    (r"</?[A-Za-z][\w:-]*+", gap),
    *maths.TEX,
    (maths.DISPLAY, gap),
)


class Html(Reader):
    boundary = regex(f"(?={_BLOCK_START})")
    escapes: ClassVar = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}

    def read(self, position: int) -> None:
        self.inline(_INLINE, position, len(self.source))
