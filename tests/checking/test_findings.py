import re

import pytest

from ngram_lsp.checking.rules import in_figures
from ngram_lsp.model.models import Models
from ngram_lsp.training.build import personal_in_memory

# Each case marks what was typed and what was meant as {typed|meant}.
WRONG_WORDS = [
    "I got a letter {form|from} my bank.",
    "They lost {there|their} keys.",
    "The dog wagged {it's|its} tail.",
    "This one is much better {then|than} that.",
    "I don't want to {loose|lose} my job.",
    "{Their|There} are three reasons for this.",
    "It was a {peace|piece} of cake.",
    "Thanks for {you|your} help with the move.",
    "We had to leave {with out|without} them.",
]
NON_WORDS = [
    "We will {recieve|receive} it.",
    "The {elephnat|elephant} crossed the road.",
    "Thanks {alot|a lot} for the help.",
    "She {couldnt|couldn't} find the door.",
    "He showed me a {fotograf|photograph} of his house.",
    "{Teh|The} end came quickly.",
    "PLEASE DO NOT {RECIEVE|RECEIVE} GUESTS HERE.",
    "We met last {Wendesday|Wednesday} at noon.",
    "We flew to {Austrailia|Australia} in the spring.",
    "It is one {ofthe|of the} best.",
    "It was a very {inter esting|interesting} book.",
    "At {th esame|the same} time, we left.",
]
PHRASES = [
    "She put the book on {the the|the} table.",
    "We need to talk {the about|about the} budget.",
    "It is one of {the because most|the most} important things.",
    "I would {like know|like to know} the answer.",
]
CLEAN = [
    "I got a letter from my bank. They lost their keys. We will receive it.",
    "They tried to effect a rescue. The principal is due in May. Your turn comes next.",
    "She couldn’t find the cook’s ‘best’ saucepan.",
    "We organize the colour charts, and they organise the color charts.",
    "In my judgement the computer programme needs a software licence and a dialogue box.",
    "He parked at the kerb, full of scepticism, and began a dialog between them.",
    "The cells are 59 µm wide, said the naïve café owner.",
    "Last spring Tamsin Okonjo-Veld drove 1,240 miles to see Quillfeather’s farm.",
    "The lugubrious sexton genuflected before the reredos.",
    "Morgen fahren wir mit dem Zug ans Meer.",
    "The sign said hello. Nous sommes très heureux de vous voir aujourd’hui chez nous.",
    "We spent a week in 荆碑吧僵 and liked it.",
    "This is an exam-ple of a broken word.",
    "Pass the \ufffc to the tool, or see https://example.org/teh for more.",
    "",
]


def both(case):
    return (re.sub(r"\{(.*?)\|(.*?)\}", side, case) for side in (r"\1", r"\2"))


@pytest.mark.parametrize(
    ("case", "code"),
    [(case, "confused-word") for case in WRONG_WORDS]
    + [(case, "misspelling") for case in NON_WORDS]
    + [(case, "improbable-phrase") for case in PHRASES],
)
def test_a_mistake_is_mended(findings, corrected, case, code):
    typed, meant = both(case)
    assert corrected(typed) == meant
    assert [finding.code for finding in findings(typed)] == [code]
    assert findings(meant) == []


@pytest.mark.parametrize("text", CLEAN)
def test_good_text_is_left_alone(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    "case",
    [
        "I got a letter {form|from} {teh|the} bank.",
        "We will {definately|definitely} {recieve|receive} it.",
        "Some people {loose|lose} {there|their} jobs every year.",
        "I bought fresh mangoes at the {mar kit|market} today.",
        "It’s late and she {couldnt|couldn’t} find her aunt’s house.",
    ],
)
def test_neighbouring_mistakes_and_the_writers_apostrophe(corrected, case):
    typed, meant = both(case)
    assert corrected(typed) == meant


def test_gibberish_is_underlined_without_a_fix(corrected):
    assert corrected("The qzxwvkj broke.") == "The [qzxwvkj] broke."


def test_the_reason_gives_the_odds(findings):
    (finding,) = findings("I got a letter form my bank.")
    assert re.fullmatch(
        r'"from" is about [\d,]+ times likelier here than "form"\.', finding.message
    )
    assert 0.5 < finding.confidence <= 1


@pytest.mark.parametrize(
    ("log10", "text"),
    [(0.3, "about 2"), (2.96, "about 900"), (4.4, "about 30,000"), (7, "over a million")],
)
def test_ratios_have_one_significant_figure(log10, text):
    assert in_figures(log10) == text


def test_repeating_a_well_known_typo_does_not_excuse_it(findings):
    assert len(findings("\n".join(["We recieve it."] * 40))) == 40


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("us", "We organize the color charts at Pearl Harbor and the Labour Party."),
        ("uk", "We organise the colour charts at Pearl Harbor and the Labour Party."),
        ("oxford", "We organize the colour charts at Pearl Harbor and the Labour Party."),
    ],
)
def test_a_dialect_is_enforced_except_in_names(corrected, dialect, expected):
    for words in "organise the color", "organize the colour":
        text = f"We {words} charts at Pearl Harbor and the Labour Party."
        assert corrected(text, dialect=dialect) == expected


def test_accepted_words_pass_in_any_form(findings):
    text = "We recieve the colour that recieve’s owner chose."
    assert findings(text, dialect="us", accepted=frozenset({"Recieve", "colour"})) == []


def test_a_blocked_word_is_not_suggested(findings):
    (finding,) = findings("We will recieve it.", blocked=frozenset({"Receive"}))
    assert "receive" not in finding.suggestions


def test_a_code_can_be_turned_off(findings):
    found = findings("They lost there keys. We recieve it.", disabled=frozenset({"misspelling"}))
    assert [finding.code for finding in found] == ["confused-word"]


def test_higher_sensitivity_only_adds_findings(findings):
    text = "\n".join(next(both(case)) for case in WRONG_WORDS + NON_WORDS + PHRASES + CLEAN)
    low, normal, high = (
        {finding.paragraph for finding in findings(text, sensitivity=level)}
        for level in ("low", "normal", "high")
    )
    assert low <= normal <= high
    assert low < high


def test_plain_highlighting_marks_runs_of_unlikely_words(corrected):
    text = "Thank you very much for the marzipan accordion."
    assert (
        corrected(text, highlight_below=1e-5) == "Thank you very much for the [marzipan accordion]."
    )


def test_a_slip_in_the_drafts_own_name_is_found(corrected):
    story = "\n".join(f"On {day} we met Zorvane at the mill." for day in ("Monday", "Friday") * 3)
    assert corrected(f"{story}\nThen Zorvnae left.") == f"{story}\nThen Zorvane left."


def test_the_personal_model_vouches_for_a_habit_but_not_for_one_typo(english, corrected):
    notes = ["We flurb the logs daily."] * 3 + ["We definately agree."]
    models = Models(english.base, [personal_in_memory(english.base, [notes])])
    text = "We flurb the files, and I definately agree."
    assert corrected(text, models=models) == "We flurb the files, and I definitely agree."


def test_the_personal_model_does_not_turn_the_writer_against_other_words(english, findings):
    notes = ["The principle is sound, and the principle is simple."] * 20
    models = Models(english.base, [personal_in_memory(english.base, [notes])])
    assert findings("The principal is due in May.", models=models) == []


def test_a_term_from_the_corpus_passes_once_it_is_a_habit(corrected):
    assert corrected("Let me know iff you need it.") == "Let me know if you need it."
    text = "A set is open iff it is empty. It is small iff it is finite, and full iff it is not."
    assert corrected(text) == text
