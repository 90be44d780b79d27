"""What is proposed and planted, whatever the classifier then makes of it."""

from pathlib import Path

import numpy as np
import pytest

from ngram_lsp.checking.candidates import KINDS, mends_constraint, propose
from ngram_lsp.checking.injector import CleanText
from ngram_lsp.checking.passages import Passages
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.spelling.candidate_table import NO_WORD

LETTERS = Path(__file__).parents[2] / "models" / "english" / "correspondence"
NEED_MORE_TEXT = "own-word", "set-phrase", "collocation"


def passages_of(draft):
    return Passages(draft, np.arange(len(draft.ids)), draft.ids, draft.bounds, frozenset())


def offered(models, sentence, word, mending=False):
    """The new words of each edit at a word."""
    draft = Draft(models, [sentence])
    text = passages_of(draft)
    edits = propose(text, KINDS)
    is_there = np.array([draft.written(at) == word for at in edits.position.tolist()], bool)
    edits = edits.select(is_there & (mends_constraint(text, edits) | (not mending)))
    return {
        " ".join(draft.word(each) for each in pair if each != NO_WORD)
        for pair in zip(edits.first, edits.second, strict=True)
    }


@pytest.mark.parametrize(
    ("sentence", "wrong", "right"),
    [
        ("He don't know.", "don't", "doesn't"),
        ("They never was late.", "was", "were"),
        ("I have went there.", "went", "gone"),
        ("Did you received it?", "received", "receive"),
        ("We work a 8 hour day.", "a", "an"),
        ("We waited a hour.", "a", "an"),
        ("It is an useful thing.", "an", "a"),
        ("We could of gone.", "of", "have"),
        ("We will able to come.", "able", "be"),
        ("It is more better.", "more", ""),
    ],
)
def test_a_broken_constraint_names_what_mends_it(english, sentence, wrong, right):
    assert right in offered(english, sentence, wrong, mending=True)


@pytest.mark.parametrize(
    "sentence",
    [
        "Does he have a car?",
        "If she were here, we would know.",
        "Make it work.",
        "You and he are late.",
        "We waited an hour, and a 180 page book came.",
        "What we did was wrong.",
    ],
)
def test_right_grammar_breaks_no_constraint(english, sentence):
    assert not passages_of(Draft(english, [sentence])).breaches.strictness.any()


@pytest.mark.parametrize(
    ("sentence", "typed", "barred"),
    [
        ("He have a question.", "He", "we"),
        ("Thank you for our help.", "our", "your"),
        ("Ms Smith will call.", "Ms", "mrs"),
        ("I am now sure.", "now", "not"),
        ("Please let me not know.", "not", ""),
        ("I unfollowed him.", "unfollowed", "followed"),
    ],
)
def test_frequency_alone_changes_no_meaning(english, sentence, typed, barred):
    assert barred not in offered(english, sentence, typed)


@pytest.mark.parametrize(
    ("sentence", "word"),
    [
        ("Take 50 mcg daily.", "mcg"),
        ("I met Sania there.", "Sania"),
        ("Ask Bill Form now.", "Form"),
    ],
)
def test_names_and_units_are_not_replaced(english, sentence, word):
    assert offered(english, sentence, word) <= {"<unk>", "the", "a", "to", "me"}


@pytest.fixture(scope="module")
def letters(english):
    texts = [path.read_text("utf-8") for path in sorted(LETTERS.glob("*.txt"))]
    lines = [line for text in texts for line in text.splitlines(keepends=True)]
    return CleanText(Draft(english, [line.strip() for line in lines if line.strip()]))


@pytest.mark.parametrize(
    "kind", [k for k in KINDS if k.name not in NEED_MORE_TEXT], ids=lambda k: k.name
)
def test_each_kind_proposes_something_where_it_plants(letters, kind):
    draft, tokens, mistakes = letters.corrupted(kind.plant(letters))
    edits = propose(passages_of(draft), [kind])
    assert mistakes
    assert np.isin(tokens, edits.position).mean() > 0.3
