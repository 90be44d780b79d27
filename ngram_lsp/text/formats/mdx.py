"""MDX: Markdown with JavaScript's imports, expressions and components."""

import math

from ngram_lsp.text.formats import markdown_inline as inline
from ngram_lsp.text.formats.markdown import Markdown
from ngram_lsp.text.formats.patterns import Match, regex
from ngram_lsp.text.formats.reader import Rules, gap, split

_STATEMENT = regex(r"(?:import|export)[ {*]")
# Code may hold blank lines, so it lasts until one is followed by something that is not code.
_STATEMENT_END = regex(r"\n[ \t]*\n(?=[^\s})\]])|\A(?=[^\s})\]])")
_EXPRESSIONS = (
    inline.JSX_COMMENT,
    (r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}", gap),
    (r"\{[^\s{}]*", gap),
    (r"</?>", split),
)


class Mdx(Markdown):
    prose = Rules(*_EXPRESSIONS, *inline.PROSE.rules)
    cells = Rules(*_EXPRESSIONS, *inline.CELLS.rules)
    code_indent = math.inf

    def block(self, line: Match) -> int:
        if _STATEMENT.match(self.source, line.start()):
            return self.skip_past(_STATEMENT_END, line.start() + 1)
        return super().block(line)
