"""What the model makes of the word under the pointer."""

from lsprotocol import types

from ngram_lsp.completion.insight import Insight
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.positions import Json
from ngram_lsp.server.suggestions import percent
from ngram_lsp.server.written_word import word_at


def hover(buffer: Buffer | None, position: types.Position) -> Json | None:
    if not buffer or not (word := word_at(buffer, buffer.lines.offset(position))):
        return None
    # Never Markdown: the writer's words must not become links or images.
    contents = {"kind": types.MarkupKind.PlainText.value, "value": _describe(word.insight)}
    return {"contents": contents, "range": buffer.lines.range(*word.span)}


def _describe(insight: Insight) -> str:
    if insight.is_known:
        lines = [f'"{insight.word}": {percent(insight.probability)} likely here']
    else:
        lines = [f'"{insight.word}" is not a word that the model knows']
    if insight.ngram:
        lines.append(f"Longest known n-gram: {insight.ngram}")
    if insight.alternatives:
        listed = (f"{other.word} {percent(other.probability)}" for other in insight.alternatives)
        lines.append(f"Likeliest: {', '.join(listed)}")
    return "\n".join(lines)
