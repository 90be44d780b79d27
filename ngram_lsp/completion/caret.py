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
    typed: str
    history: History
    before: str  # the paragraph up to the half-typed word
    after: str  # the rest of the paragraph


def caret_at(draft: Draft, cursor: Cursor) -> Caret | None:
    """None where no word can begin or go on, as in a number or straight after a comma."""
    chunk = cursor.before.rpartition(" ")[2]
    # With one more letter, the last piece is the word being typed, even after its apostrophe.
    word_start, _, key = split_chunk(chunk + "x")[-1]
    if not is_word(key):
        return None
    typed = chunk[word_start:]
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
    ids, shapes, starts, _, _ = draft.try_out(stem + ("xx" if typed[:1].islower() else "Xx"))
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
    return Caret(typed, history, before, after)
