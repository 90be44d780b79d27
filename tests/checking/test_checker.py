import random
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_lsp.checking import Checker
from ngram_lsp.checking.records import CANDIDATE
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from tests.checking.proofreader import checker
from tests.writer import bundled

SENTENCES = [
    "I got a letter form my bank.",
    "Zorvane kept the the ledger, and Zorvane’s aunt read it.",
    "Then Zorvnae left with out a word.",
    "We will recieve it on Monday.",
    "She couldnt say why.",
    "Morgen fahren wir mit dem Zug ans Meer.",
    "Nothing is wrong with this one.",
]


def without_confidence(findings):
    return [finding._replace(confidence=0) for finding in findings]


@pytest.mark.parametrize("seed", range(3))
def test_findings_after_edits_equal_fresh_ones(english, seed):
    rng = random.Random(seed)
    draft = Draft(english)
    ongoing = checker(draft)
    for _ in range(25):
        first = rng.randint(0, len(draft.paragraphs))
        removed = rng.randint(0, min(2, len(draft.paragraphs) - first))
        sizes = rng.choices([0, 1, 2, 60], [1, 5, 5, 1], k=rng.randint(0, 3))
        draft.splice(first, removed, [" ".join(rng.choices(SENTENCES, k=size)) for size in sizes])
        if rng.random() < 0.3:
            ongoing.advance()  # left half done
            continue
        fresh = checker(Draft(english, draft.paragraphs)).findings()
        assert without_confidence(ongoing.findings()) == without_confidence(fresh)


def test_small_steps_and_joint_examination_find_the_same(english):
    whole = checker(Draft(english, SENTENCES * 30)).findings()
    stepped = checker(Draft(english, SENTENCES * 30))
    while not stepped.advance():
        pass
    assert without_confidence(stepped.findings()) == without_confidence(whole)

    together = [checker(Draft(english, [text])) for text in SENTENCES]
    Checker.examine_together(together, Draft(english, SENTENCES))
    apart = [checker(Draft(english, [text])) for text in SENTENCES]
    for one, other in zip(together, apart, strict=True):
        assert without_confidence(one.findings()) == without_confidence(other.findings())


def test_the_end_of_a_very_long_paragraph_is_checked(english):
    text = "Nothing is wrong with this one. " * 1000 + "We recieve it."
    (finding,) = checker(Draft(english, [text])).findings()
    assert text[finding.start : finding.end] == "recieve"


PIECES = [
    "the",
    "teh",
    "form",
    "A",
    "É",
    "İ",
    "ß",
    "ﬁ",
    "'",
    "’s",
    "-",
    ".",
    " ",
    " ",
    "1",
    "🙂",
    "\ud83d",
    "\0",
    "^",
    "\ufffc",
]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), max_size=3))
def test_any_text_gives_ordered_findings_inside_it(english, paragraphs):
    reached = (0, 0)
    for finding in checker(Draft(english, paragraphs)).findings():
        assert reached <= (finding.paragraph, finding.start)
        assert finding.start < finding.end <= len(paragraphs[finding.paragraph])
        assert 0 <= finding.confidence <= 1
        reached = finding.paragraph, finding.end


@pytest.mark.parametrize("paragraph", [0, 200, 599, 600])
def test_the_findings_near_a_paragraph_are_those_of_a_whole_check(english, paragraph):
    rng = random.Random(paragraph)
    paragraphs = [" ".join(rng.choices(SENTENCES, k=3)) for _ in range(600)]
    whole = checker(Draft(english, paragraphs)).findings()
    near = checker(Draft(english, paragraphs)).findings_near(paragraph)
    first, last = near[0].paragraph, near[-1].paragraph
    assert first - 5 < paragraph < last + 5 < first + 200
    expected = [finding for finding in whole if first <= finding.paragraph <= last]
    assert without_confidence(near) == without_confidence(expected)


def test_a_text_of_one_repeated_word_does_not_hold_all_its_features_at_once():
    english = Models(bundled())  # the small model has few candidates for it

    def peak_memory(paragraphs):
        ongoing = checker(Draft(english, ["the " * 100] * paragraphs))
        tracemalloc.start()
        try:
            ongoing.findings()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak_memory(1)  # which loads the tables
    candidates = 2000 * 100 * 2  # about two for each word
    assert peak_memory(2000) < candidates * CANDIDATE.itemsize
