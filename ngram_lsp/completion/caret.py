"""What surrounds the cursor: the half-typed word, and the draft's tokens without it."""

from typing import NamedTuple

import numpy as np

from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.prediction.history import History, Place
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.chunks import CLOSE_QUOTE, ELLIPSIS, is_word, split_chunk

_SPACE_MUST_FOLLOW = frozenset({*".,;:!?)]%", CLOSE_QUOTE, ELLIPSIS})


class Caret(NamedTuple):
    draft: Draft
    numbering: object  # the draft's, in which the history is written
    history: History
    paragraph: int
    before: str  # the paragraph up to the half-typed word
    typed: str
    after: str  # the rest of the paragraph

    def further(self, cursor: Cursor, paragraph: str) -> "Caret | None":
        """In a new text of its paragraph. None unless only the half-typed word has changed."""
        typed = _half_typed(cursor)
        if typed is None or cursor.before != self.before + typed or (self.typed and not typed):
            return None
        if paragraph != (cursor.before + self.after).rstrip():
            return None
        # A word decides whether a stop after it ends the sentence, and its case, one before it.
        if not (self.after.partition(" ")[0] + "x").isalpha():
            return None
        is_open = bool(self.typed) or self.history.ids[-1] == START_ID
        if is_open and typed[:1].islower() != self.typed[:1].islower():
            return None
        return self._replace(typed=typed) if self.numbering is self.draft.numbering else None


def caret_at(draft: Draft, cursor: Cursor) -> Caret | None:
    """None where no word can begin or go on, as in a number or straight after a comma."""
    if (typed := _half_typed(cursor)) is None:
        return None
    before = stem = cursor.before.removesuffix(typed)
    start = resume = int(draft.bounds[cursor.paragraph])
    after = ""
    if cursor.in_paragraph:
        text = draft.paragraphs[cursor.paragraph]
        tokens = slice(start, draft.bounds[cursor.paragraph + 1])
        after, starts = text[len(cursor.before) :], draft.starts[tokens]
        resume += int(starts.searchsorted(len(cursor.before), "right"))
        # The paragraph's earlier sentences need not be read again.
        sentences = np.flatnonzero((draft.ids[tokens] == START_ID) & (starts < len(stem)))
        if len(sentences) and text.startswith(stem):
            start, stem = start + int(sentences[-1]), stem[starts[sentences[-1]] :]

    # The tokens that a word would follow are found by trying one, as its case may end a sentence.
    ids, shapes, starts, _, _ = draft.read([stem + ("xx" if typed[:1].islower() else "Xx")])
    if starts[-2] != len(stem):
        return None
    ids, shapes = ids[:-2], shapes[:-2]
    if not typed and not stem.endswith(" ") and draft.word(ids[-1]) in _SPACE_MUST_FOLLOW:
        return None
    # What follows the cursor was written too, so it counts, as the oldest text.
    whole = History.of(draft)
    own = History.of_ids(ids)._replace(shapes=shapes)
    if start == draft.bounds[cursor.paragraph]:
        own.places[0] = min(cursor.paragraph + 1, Place.LATER)
    history = History.joined(whole.between(resume, None), whole.between(0, start), own)
    return Caret(draft, draft.numbering, history, cursor.paragraph, before, typed, after)


def _half_typed(cursor: Cursor) -> str | None:
    chunk = cursor.before.rpartition(" ")[2]
    # With one more letter, the last piece is the word being typed, even after its apostrophe.
    word_start, _, key = split_chunk(chunk + "x")[-1]
    return chunk[word_start:] if is_word(key) else None
