import re

import pytest

from ngram_lsp.checking.messages import in_percent
from ngram_lsp.checking.rules import in_figures
from ngram_lsp.model.models import Models
from ngram_lsp.training.build import personal_in_memory
from tests.checking.proofreader import both, corrected, findings

MISTAKES = [
    ("We will {recieve|receive} it.", "misspelling", "replace"),
    ("{Teh|The} end came quickly.", "misspelling", "replace"),
    ("PLEASE DO NOT {RECIEVE|RECEIVE} GUESTS HERE.", "misspelling", "replace"),
    ("It’s late and she {couldnt|couldn’t} come.", "misspelling", "replace"),
    ("It is one {ofthe|of the} best.", "misspelling", "split"),
    ("I am very {inter ested|interested} in it.", "misspelling", "merge"),
    ("At {th esame|the same} time, we left.", "misspelling", "respace"),
    ("Thank you {fo ryour|for your} help.", "misspelling", "respace"),
    ("Please reply {assoonaspossible|as soon as possible}.", "misspelling", "segment"),
    ("I got a letter {form|from} my bank.", "confused-word", "replace"),
    ("I GOT A LETTER {FORM|FROM} MY BANK.", "confused-word", "replace"),
    ("They {was|were} late.", "grammar", "inflect"),
    ("We could {of|have} gone home.", "grammar", "function-word"),
    ("Please {let know|let me know} if you can come.", "grammar", "missing-word"),
    ("I left it on {the the|the} table.", "grammar", "doubled-word"),
    ("Please let {know me|me know} if you can come.", "improbable-phrase", "swap"),
    ("Tomorrow {i|I} will call you.", "capitals", "capital-name"),
    ("We are finished. {the|The} next step is yours.", "capitals", "capital-start"),
    ("{THe|The} report is ready.", "capitals", "second-capital"),
    ("The order {arrived.Please|arrived. Please} call me.", "capitals", "missing-space"),
]


@pytest.mark.parametrize(("case", "code", "edit"), MISTAKES)
def test_a_mistake_is_mended(english, case, code, edit):
    typed, meant = both(case)
    assert corrected(english, typed) == meant
    assert [(each.code, each.edit) for each in findings(english, typed)] == [(code, edit)]


@pytest.mark.parametrize(
    "text",
    [
        "Morgen fahren wir mit dem Zug ans Meer.",
        "The sign said hello. Nous sommes très heureux de vous voir aujourd’hui chez nous.",
        "We spent a week in 荆碑吧僵 and liked it.",
        "This is an exam-ple of a broken word.",
        "Please see \ufffc or https://example.org/teh for more.",
        "i will see you on monday. we can talk then.",
        "",
    ],
)
def test_what_is_not_the_checkers_business_is_left_alone(english, text):
    assert findings(english, text) == []


def test_neighbouring_mistakes_are_both_mended(english):
    typed, meant = both("We will {definately|definitely} {recieve|receive} it.")
    assert corrected(english, typed) == meant


def test_a_missing_capital_does_not_hide_a_misspelling(english):
    found = findings(english, "We are finished. youre welcome to come. It is free.")
    assert [each.code for each in found] == ["misspelling"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("The speed is given by\nwhere the distance is in miles.", 0),
        ("You will need:\na working copy of the form.\nthe name of your bank.", 0),
        ("He has a Ph.D. in physics.", 0),
        ("We are finished.\nthe next step is yours.", 1),
    ],
)
def test_a_sentence_that_goes_on_needs_no_capital(english, text, count):
    found = findings(english, f"Thank you. It is done. We are glad.\n{text}")
    assert [each.code for each in found].count("capitals") == count


def test_gibberish_is_underlined_with_no_guess(english):
    (finding,) = findings(english, "The qzxwvkj broke.")
    assert (finding.message, finding.suggestions) == ('"qzxwvkj" is not a known word.', ())


def test_the_message_gives_the_confidence(english):
    (finding,) = findings(english, "I got a letter form my bank.")
    match = re.fullmatch(r'"form" may be a slip for "from" \((\d+)% sure\)\.', finding.message)
    assert int(match[1]) == pytest.approx(100 * finding.confidence, abs=2.6)


@pytest.mark.parametrize(("confidence", "text"), [(0.01, "1%"), (0.43, "45%"), (1.0, "99%")])
def test_a_confidence_is_rounded_and_never_certain(confidence, text):
    assert in_percent(confidence) == text


@pytest.mark.parametrize(
    ("log10", "text"),
    [(0.3, "about 2"), (2.96, "about 900"), (4.4, "about 30,000"), (7, "over a million")],
)
def test_ratios_have_one_significant_figure(log10, text):
    assert in_figures(log10) == text


def test_repeating_a_well_known_typo_does_not_excuse_it(english):
    found = findings(english, "\n".join(["We recieve it."] * 40))
    assert [each.is_well_known for each in found] == [True] * 40


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        ("us", "We organize the color charts at Pearl Harbor and the Labour Party."),
        ("uk", "We organise the colour charts at Pearl Harbor and the Labour Party."),
        ("oxford", "We organize the colour charts at Pearl Harbor and the Labour Party."),
    ],
)
def test_a_dialect_is_enforced_except_in_names(english, dialect, expected):
    for words in "organise the color", "organize the colour":
        text = f"We {words} charts at Pearl Harbor and the Labour Party."
        assert corrected(english, text, dialect=dialect) == expected


@pytest.mark.parametrize(
    ("words", "hinted"),
    [
        ("colour colour color", {"colour"}),
        ("color color color colour", {"color"}),
        ("colour color", set()),
        ("colour favour centre honour colour flavor", {"flavour"}),
        ("colour favour flavor", set()),
        ("colour favour centre honour colour organize", set()),  # Oxford spelling
    ],
)
def test_a_spelling_against_the_documents_habit_gets_a_hint(english, words, hinted):
    found = findings(english, "\n".join(f"We like the {word}." for word in words.split()))
    assert {each.suggestions[0] for each in found if each.code == "consistency"} == hinted


def test_accepted_words_pass_in_any_form(english):
    text = "We recieve the colour that recieve’s owner chose."
    assert findings(english, text, dialect="us", accepted=frozenset({"Recieve", "colour"})) == []


def test_a_blocked_word_is_not_suggested(english):
    (finding,) = findings(english, "We will recieve it.", blocked=frozenset({"Receive"}))
    assert "receive" not in finding.suggestions


@pytest.mark.parametrize("code", sorted({code for _, code, _ in MISTAKES}))
def test_each_code_can_be_turned_off(english, code):
    text = "\n".join(both(case)[0] for case, *_ in MISTAKES)
    everything = {each.code for each in findings(english, text)}
    rest = {each.code for each in findings(english, text, disabled=frozenset({code}))}
    assert everything - rest == {code}


def test_terse_text_is_spared_grammar_and_capitals_but_not_slips(english):
    text = "Tomorrow i will call. They was late.\nWe recieve it on the the day."
    assert [each.edit for each in findings(english, text, is_terse=True)] == [
        "replace",
        "doubled-word",
    ]


def test_higher_sensitivity_only_adds_findings(english):
    texts = [both(case)[0] for case, *_ in MISTAKES] + ["We sat buy the see.", "A zorvane ran."]
    low, normal, high = (
        {each.paragraph for each in findings(english, "\n".join(texts), sensitivity=level)}
        for level in ("low", "normal", "high")
    )
    assert low <= normal <= high
    assert low < high


def test_plain_highlighting_marks_runs_of_unlikely_words(english):
    text = "Thank you very much for the velvet trumpet."
    marked = corrected(english, text, highlight_below=1e-5)
    assert marked == "Thank you very much for the [velvet trumpet]."


def test_a_slip_in_the_drafts_own_name_is_found(english):
    story = "\n".join(f"On {day} we met Zorvane at the mill." for day in ("Monday", "Friday") * 3)
    assert corrected(english, f"{story}\nThen Zorvnae left.") == f"{story}\nThen Zorvane left."


def test_the_personal_model_vouches_for_a_habit_but_not_for_one_typo(english):
    notes = ["We flurb the logs daily."] * 3 + ["We definately agree."]
    models = Models(english.base, [personal_in_memory(english.base, [notes])])
    text = "We flurb the files, and I definately agree."
    assert corrected(models, text) == "We flurb the files, and I definitely agree."


def test_the_personal_model_does_not_turn_the_writer_against_other_words(english):
    notes = ["The principle is sound, and the principle is simple."] * 20
    models = Models(english.base, [personal_in_memory(english.base, [notes])])
    assert findings(models, "The principal is due in May.") == []
