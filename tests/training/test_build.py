"""Standalone models, of every size and in another language, drive the whole product."""

import json
import string
from pathlib import Path

import psutil
import pytest

from ngram_lsp.checking import classifier
from ngram_lsp.completion.caret import caret_at
from ngram_lsp.completion.completer import Completer
from ngram_lsp.errors import UserError
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import SMOOTHINGS, NgramOptions
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import Lexicon
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor
from ngram_lsp.training import standalone_model
from ngram_lsp.training.ngrams import build_ngrams
from ngram_lsp.training.standalone_model import build_model
from tests.checking.proofreader import checker

LETTERS = Path(__file__).parents[2] / "models" / "english" / "correspondence"
GREEK = str.maketrans(string.ascii_lowercase, "αβψδεφγηιξκλμνοπϙρστθωϝχυζ")


def drive(path):
    """The first completion after "Rain fell", and the fixes for a typo."""
    draft = Draft(Models(Model.open(path)), ["Rain fell all dya.", "Rain fell"])
    caret = caret_at(draft, Cursor(1, "Rain fell ", True))
    menu = Completer(draft.models).menu(caret, Preferences())
    return menu.suggestions[0].word, [each.suggestions[:1] for each in checker(draft).findings()]


@pytest.mark.parametrize("copies", [2, 500])
def test_one_sentence_makes_a_working_model(tmp_path, copies):
    build_model([["Rain fell all day."] * copies], tmp_path / "rain", NgramOptions())
    assert drive(tmp_path / "rain") == ("all", [("day",)])


@pytest.mark.parametrize("text", ["Rain.", "1 2 3", "…"])
def test_hardly_any_text_still_trains_and_checks(tmp_path, text):
    build_model([[text]], tmp_path / "tiny", NgramOptions())
    assert checker(Draft(Models(Model.open(tmp_path / "tiny")), ["1, 2 …"])).findings() == []


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_the_ngrams_of_any_estimator_suffice(tmp_path, smoothing):
    text = ["Rain fell all day.", "Snow fell all night.", "The day was long."] * 30
    build_ngrams([text], tmp_path / "rain", NgramOptions(3, smoothing))
    assert drive(tmp_path / "rain") == ("all", [("day",)])


def greek(text):
    """Another language, as far as the code can tell."""
    return text.lower().translate(GREEK)


def test_a_model_of_another_language_checks_and_completes_it(tmp_path, cli):
    text = "\n".join(path.read_text("utf-8") for path in sorted(LETTERS.glob("*.txt")))
    (tmp_path / "letters.txt").write_text(greek(text), "utf-8")
    assert cli("train", "letters.txt", "--lines", "-o", "el.ngram").returncode == 0
    model = Model.open(tmp_path / "el.ngram")
    assert classifier.SECTION in model.sections
    assert not {"typos", "sounds", "slips"} & model.sections["spelling"].keys()

    def fixes(text):
        found = cli("check", "--model", "el.ngram", "--format", "json", "-", input=greek(text))
        return [each["suggestions"][0] for each in json.loads(found.stdout)]

    assert fixes("Thank you for your mesasge.") == [greek("message")]
    assert fixes("Please let me now if you have any questions.") == [greek("know")]
    assert fixes("I look forward to hearing from you.") == []
    menu = json.loads(cli("complete", "--model", "el.ngram", "--json", greek("Let me ")).stdout)
    assert menu[0]["word"] == greek("know")


def test_a_large_text_is_pruned_unless_the_options_say_how(tmp_path, monkeypatch):
    monkeypatch.setattr(standalone_model, "_EXACT_TOKENS", 1000)
    monkeypatch.setattr(standalone_model, "_MOST_NGRAMS", 1500)
    text = [(LETTERS / "work-1.txt").read_text("utf-8").splitlines()]
    build_model(text, tmp_path / "pruned", NgramOptions())
    build_model(text, tmp_path / "exact", NgramOptions(prune=(0,)))
    build_ngrams(text, tmp_path / "alone", NgramOptions())
    pruned, exact, alone = (Model.open(tmp_path / name) for name in ("pruned", "exact", "alone"))
    assert sum(pruned.table.ngrams) <= 1500 < sum(exact.table.ngrams)
    assert pruned.meta["tokens"] == exact.meta["tokens"]
    context = exact.vocabulary.ids(["let", "me"]).tolist()
    assert (exact.table.distribution(context) == alone.table.distribution(context)).all()
    assert pruned.table.distribution(context).argmax() == pruned.vocabulary.id("know")


def test_a_budget_too_small_for_the_tables_is_refused_before_they_are_learned(tmp_path):
    stages = []
    options = NgramOptions(memory=psutil.Process().memory_info().rss + (300 << 20))
    text = ["Rain fell all day."] * 300_000
    with pytest.raises(UserError, match="raise --memory"):
        build_model([text], tmp_path / "rain", options, lambda stage, _: stages.append(stage))
    assert not stages
    assert not list(tmp_path.iterdir())


def test_weights_are_fitted_on_a_trial_with_as_many_unknown_words(tmp_path, monkeypatch):
    trials = []
    monkeypatch.setattr(standalone_model, "_MOST_WORDS", 900)
    monkeypatch.setattr(standalone_model, "_RUN_WORDS", 200)
    monkeypatch.setattr(standalone_model, "FEWEST_FITTING_WORDS", 1000)
    monkeypatch.setattr(standalone_model, "fit_weights", lambda m, *_: trials.append(m) or {})
    text = [(LETTERS / "work-1.txt").read_text("utf-8").splitlines()]
    build_model(text, tmp_path / "model", NgramOptions())
    trial, whole = (Lexicon(each) for each in (*trials, Model.open(tmp_path / "model")))
    share = whole.counts[UNKNOWN_ID] / whole.total
    assert share > 0.01
    assert trial.counts[UNKNOWN_ID] / trial.total == pytest.approx(share, rel=0.05)
