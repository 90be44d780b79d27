"""What the model makes of the word under the pointer."""

from lsprotocol import types

from ngram_lsp.completion.insight import Insight
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.positions import Json
from ngram_lsp.server.suggestions import percent


def word_at(buffer: Buffer, offset: int) -> tuple[Insight, tuple[int, int]] | None:
    """The word at an offset of the source, and its range there."""
    document = buffer.document()
    if not document or not document.draft:
        return None
    cursor = document.prose.cursor(offset)
    if not cursor or not cursor.in_paragraph:
        return None
    insight = document.engine.completer.explain(
        document.draft, cursor.paragraph, len(cursor.before), document.preferences
    )
    if insight is None:
        return None
    start, end = document.prose.source_range(cursor.paragraph, insight.start, insight.end)
    return (insight, (start, end)) if start <= offset <= end else None


def hover(buffer: Buffer | None, position: types.Position) -> Json | None:
    if not buffer or not (found := word_at(buffer, buffer.lines.offset(position))):
        return None
    insight, span = found
    lines = [f'"{insight.word}": {percent(insight.probability)} likely here']
    if insight.ngram:
        lines.append(f"Longest known n-gram: {insight.ngram}")
    if insight.alternatives:
        listed = (f"{other.word} {percent(other.probability)}" for other in insight.alternatives)
        lines.append(f"Likeliest: {', '.join(listed)}")
    # Never Markdown: the writer's words must not become links or images.
    contents = {"kind": types.MarkupKind.PlainText.value, "value": "\n".join(lines)}
    return {"contents": contents, "range": buffer.lines.range(*span)}
