import json

import pytest

from ngram_lsp import UserError, train
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from tests.writer import completer, model_of

TEXT = [
    *["It depends on the weather."] * 4,
    *["It depends what you mean."] * 9,
    *["We had heavy rain in Lisbon."] * 3,
    *["We had strong tea in bed."] * 6,
    *["They live in a big house."] * 3,
]
MODELS = Models(model_of(*TEXT))


def phrases(pattern, models=MODELS, **preferences):
    return dict(completer(models).phrases(pattern, Preferences(**preferences), limit=1000))


@pytest.mark.parametrize(
    ("pattern", "best"),
    [
        ("it depends ?", "it depends what"),
        ("it depends ? the weather", "it depends on the weather"),
        ("[strong big heavy] rain", "heavy rain"),
        ("[heavy big strong] tea", "strong tea"),
        ("? tea", "strong tea"),
        ("We had ? rain in ?.", "We had heavy rain in Lisbon."),
        ("? live in a [heavy big] house", "they live in a big house"),
        ("Does it  depends ? the weather?", "Does it depends on the weather?"),
        ("[zorvane big] house", "big house"),
    ],
)
def test_a_gap_is_filled_by_the_words_on_both_sides(pattern, best):
    found = phrases(pattern)
    assert next(iter(found)) == best
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert sum(found.values()) == pytest.approx(1)


def test_every_choice_is_ranked_once():
    assert sorted(phrases("[big heavy big zorvane] rain")) == [
        "big rain",
        "heavy rain",
        "zorvane rain",
    ]


def test_the_writer_s_own_text_counts():
    models = Models(MODELS.base, [model_of(*["We had quorvath tea in bed."] * 30)])
    assert "had quorvath tea" in list(phrases("had ? tea", models))[:2]


def test_a_blocked_word_fills_no_gap():
    assert "heavy rain" not in phrases("? rain", blocked=frozenset({"heavy"}))


@pytest.mark.parametrize(
    "pattern",
    ["", "no gap", "why?", "[a b rain", "a ] ?", "[a b]c", "[ ] ?", "? ? ? ? ?", "a " * 200 + "?"],
)
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(UserError):
        phrases(pattern)


def test_other_words_are_offered_in_a_word_s_place():
    draft = Draft(MODELS, ["Hello.", "We had BIG rain there. 12"])
    ask = completer(MODELS).alternatives
    start, end, word, share, others = ask(draft, 1, 8, Preferences(), limit=3)
    assert (start, end, word, len(others)) == (7, 10, "BIG", 3)
    assert others[0].word == "HEAVY"
    assert share < others[0].probability
    assert ask(draft, 1, 24, Preferences()) is None


def test_the_command_and_the_api_agree(cli, tmp_path):
    model = train(TEXT, tmp_path / "m.ngram", lm_only=True)
    printed = cli("phrase", "--json", "--limit", 2, "--model", "m.ngram", "had ? rain").stdout
    assert json.loads(printed) == [each._asdict() for each in model.phrase("had ? rain", limit=2)]
    assert cli("phrase", "no gap").returncode == 2
