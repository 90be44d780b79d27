"""MDX: Markdown with JavaScript's imports, expressions and components."""

from ngram_lsp.text.formats.markdown import Markdown
from ngram_lsp.text.formats.markdown_extensions import INLINE, JSX_COMMENT
from ngram_lsp.text.formats.patterns import Match, regex
from ngram_lsp.text.formats.reader import Reader, Rules, gap, split

_INDENTATION = regex(r"(\n|\A)([ \t]++)")
# Code may hold blank lines, so it lasts until one is followed by something that is not code.
_STATEMENT_END = regex(r"\n[ \t]*\n(?=[^\s})\]])|\A(?=[^\s})\]])")


def _statement(reader: Reader, match: Match) -> int:
    return reader.skip_past(_STATEMENT_END, match.end())


class Mdx(Markdown):
    rules = Rules(
        *((rf"{word}(?<![^\n]{word})[ {{*]", _statement) for word in ("import", "export")),
        JSX_COMMENT,
        (r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}", gap),
        (r"\{[^\s{}]*", gap),
        (r"</?>", split),
        *INLINE.rules,
    )

    def stand_in(self, text: str) -> str:
        """MDX has neither indented code nor blocks of HTML."""
        flush = _INDENTATION.sub(lambda line: line[2][1 - len(line[1]) :] + "\n", text)
        return super().stand_in(flush.replace("<", "?"))
