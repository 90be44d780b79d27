"""What surrounds the cursor: the half-typed word, and the draft's tokens without it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import shape_of
from ngram_lsp.prediction.history import History, Place
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.chunks import CLOSE_QUOTE, ELLIPSIS, is_word, split_chunk
from ngram_lsp.text.tokens import Tokenizer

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

    context = _context(stem, typed[:1].islower(), draft.models.lexicon.abbreviations)
    if context is None:
        return None
    keys, forms, shapes = context
    if not typed and not stem.endswith(" ") and keys[forms[-1]] in _SPACE_MUST_FOLLOW:
        return None
    ids = np.array([draft.id(key) for key in keys], np.int32)[forms]
    # What follows the cursor was written too, so it counts, as the oldest text.
    whole = History.of(draft)
    own = History.of_ids(ids)._replace(shapes=shapes)
    if start == draft.bounds[cursor.paragraph]:
        own.places[0] = min(cursor.paragraph + 1, Place.LATER)
    history = History.joined(whole.between(resume, None), whole.between(0, start), own)
    return Caret(typed, history, before, after)


@lru_cache(maxsize=2)
def _context(
    stem: str, is_lower: bool, abbreviations: frozenset[str]
) -> tuple[list[str], Ints, Ints] | None:
    """The tokens that a word would follow, found by trying one: its case may end a sentence."""
    tokenizer, probe = Tokenizer(abbreviations), "xx" if is_lower else "Xx"
    forms = tokenizer.read([stem + probe]).forms
    if tokenizer.forms[forms[-2]] != probe:
        return None
    shapes = np.array([shape_of(form) for form in tokenizer.forms], np.uint8)
    return tokenizer.keys, forms[:-2], shapes[forms[:-2]]
