import random

import pytest

from ngram_lsp.completion.caret import caret_at
from ngram_lsp.live_draft import LiveDraft
from ngram_lsp.model.draft import Draft
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose
from tests.writer import english

KEYS = "thank You. we Zorvane, very it's \b\b\b\b\n"
SOURCE = "Thank you very much. We met Zorvane there.\n\nIt is very good, Mr. Zorvane said."


def opened(source):
    prose = Prose(source, format_for("draft.md"))
    return prose, LiveDraft(Draft(english(), prose.paragraphs))


def spelt_out(caret):
    if caret is None:
        return None
    ids, shapes, places = (column.tolist() for column in caret.history)
    return list(map(caret.draft.word, ids)), shapes, places, caret.before, caret.typed, caret.after


@pytest.mark.parametrize("seed", range(8))
def test_while_typing_the_caret_is_that_of_a_fresh_draft(seed):
    (prose, live), chance, at = opened(SOURCE), random.Random(seed), len(SOURCE)
    for _ in range(250):
        if chance.random() < 0.1:
            at = chance.randint(0, len(prose.source))
        key = chance.choice(KEYS)
        start, new = (max(at - 1, 0), "") if key == "\b" else (at, key)
        live.follow(prose.edit(start, at, new))
        at = start + len(new)
        if chance.random() < 0.2:
            assert live.current().paragraphs == prose.paragraphs
        if cursor := prose.cursor(at):
            fresh = caret_at(Draft(english(), prose.paragraphs), cursor)
            assert spelt_out(live.caret(cursor)) == spelt_out(fresh)


def test_the_letters_of_a_word_are_not_read_for_its_menu():
    prose, live = opened("Thank you v")
    first = live.caret(prose.cursor(len(prose.source)))
    for letter in "ery":
        live.follow(prose.edit(len(prose.source), len(prose.source), letter))
        last = live.caret(prose.cursor(len(prose.source)))
    assert (last.typed, last.draft.paragraphs) == ("very", ["Thank you v"])
    assert last.history is first.history
