"""A word that is already in a document, and what else could stand there."""

from dataclasses import dataclass

from ngram_lsp.completion.insight import Insight
from ngram_lsp.document import Document
from ngram_lsp.issue import Fix
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.suggestions import percent

_LEAST_SHARE = 0.001  # below which a word cannot be said to fit


@dataclass
class WrittenWord:
    document: Document
    paragraph: int
    insight: Insight

    @property
    def span(self) -> tuple[int, int]:
        """Its range in the source."""
        insight = self.insight
        return self.document.prose.source_range(self.paragraph, insight.start, insight.end)

    def replacements(self, limit: int) -> list[Fix]:
        """The other words that fit between its neighbours, best first."""
        document, paragraph = self.document, self.paragraph
        assert document.draft
        found = document.engine.completer.alternatives(
            document.draft, paragraph, self.insight.start, document.preferences, limit
        )
        if found is None:
            return []
        return [
            Fix(*edit, f'Replace "{found.word}" with "{word}" ({percent(share)})', word)
            for word, share in found.others
            if share >= _LEAST_SHARE
            and (edit := document.prose.replacement(paragraph, found.start, found.end, word))
        ]


def word_at(buffer: Buffer, offset: int) -> WrittenWord | None:
    document = buffer.document()
    if not document or not document.draft:
        return None
    # From its end: a letter typed before "Read" would make an identifier of it.
    cursor = document.prose.cursor(offset + len(buffer.rest_of_word(offset)))
    if not cursor or not cursor.in_paragraph:
        return None
    insight = document.engine.completer.explain(
        document.draft, cursor.paragraph, len(cursor.before), document.preferences
    )
    if insight is None:
        return None
    word = WrittenWord(document, cursor.paragraph, insight)
    start, end = word.span
    return word if start <= offset <= end else None
