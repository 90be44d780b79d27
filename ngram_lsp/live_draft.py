"""A draft that follows its prose, without making the menu wait for it at every letter."""

from ngram_lsp.completion.caret import Caret, caret_at
from ngram_lsp.model.draft import Draft
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.prose import Splice


class LiveDraft:
    """A word's letters only filter its menu, so they are read once something else needs them."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._caret: Caret | None = None  # until some other paragraph changes
        self._unread: Splice | None = None  # the latest text of the caret's paragraph

    def current(self) -> Draft:
        if unread := self._unread:
            self._unread = None
            self._draft.splice(*unread)
        return self._draft

    def follow(self, splice: Splice) -> None:
        is_rewording = splice.removed == len(splice.added) == 1
        if self._caret and is_rewording and splice.first == self._caret.paragraph:
            self._unread = splice
        else:
            self._caret = None
            self.current().splice(*splice)

    def caret(self, cursor: Cursor) -> Caret | None:
        further = None
        if self._caret and cursor.in_paragraph and cursor.paragraph == self._caret.paragraph:
            read = self._draft.paragraphs[cursor.paragraph]
            further = self._caret.further(cursor, self._unread.added[0] if self._unread else read)
        self._caret = further or caret_at(self.current(), cursor)
        return self._caret
