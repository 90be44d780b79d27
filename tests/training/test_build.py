"""Standalone models, of every size and in another language, drive the whole product."""

import json
import re
from pathlib import Path

import psutil
import pytest

from ngram_lsp.checking import Checker, classifier
from ngram_lsp.completion.completer import Completer
from ngram_lsp.errors import UserError
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import SMOOTHINGS, NgramOptions
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor
from ngram_lsp.training.ngrams import build_ngrams
from ngram_lsp.training.standalone_model import build_model

FORTUNES = Path("/usr/share/games/fortunes/de")


def drive(path):
    """The first completion after "Rain fell", and the fixes for a typo."""
    draft = Draft(Models(Model.open(path)), ["Rain fell all dya.", "Rain fell"])
    menu = Completer(draft.models).menu(draft, Cursor(1, "Rain fell ", True), Preferences())
    return menu.suggestions[0].word, [each.suggestions[:1] for each in Checker(draft).findings()]


@pytest.mark.parametrize("copies", [2, 500])
def test_one_sentence_makes_a_working_model(tmp_path, copies):
    build_model([["Rain fell all day."] * copies], tmp_path / "rain", NgramOptions())
    assert drive(tmp_path / "rain") == ("all", [("day",)])


@pytest.mark.parametrize("text", ["Rain.", "1 2 3", "…"])
def test_hardly_any_text_still_trains_and_checks(tmp_path, text):
    build_model([[text]], tmp_path / "tiny", NgramOptions())
    assert Checker(Draft(Models(Model.open(tmp_path / "tiny")), ["1, 2 …"])).findings() == []


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_the_ngrams_of_any_estimator_suffice(tmp_path, smoothing):
    text = ["Rain fell all day.", "Snow fell all night.", "The day was long."] * 30
    build_ngrams([text], tmp_path / "rain", NgramOptions(3, smoothing))
    assert drive(tmp_path / "rain") == ("all", [("day",)])


@pytest.mark.skipif(not FORTUNES.is_dir(), reason="needs Debian's fortunes-de")
def test_a_model_of_german_checks_german(tmp_path, cli):
    quotations = (FORTUNES / "zitate").read_text("utf-8").split("\n%\n")
    text = "\n\n".join(re.sub(r"\n\s*--.*", "", each, flags=re.DOTALL) for each in quotations)
    (tmp_path / "zitate.txt").write_text(text, "utf-8")
    assert cli("train", "zitate.txt", "-o", "de.ngram").returncode == 0
    model = Model.open(tmp_path / "de.ngram")
    assert classifier.SECTION in model.sections
    assert not {"typos", "sounds", "slips"} & model.sections["spelling"].keys()

    def fixes(text):
        found = json.loads(
            cli("check", "--model", "de.ngram", "--format", "json", "-", input=text).stdout
        )
        return [each["suggestions"][0] for each in found]

    assert fixes("Die meisten Menshcen wissen nihct, was sie wollen.") == ["Menschen", "nicht"]
    assert fixes("Es ist nicht genug zu wissen, man muß auch etwas tun.") == []
    assert fixes("Das Leben ist nicht nur schön, sonder auch kurz.") == ["sondern"]
    menu = json.loads(cli("complete", "--model", "de.ngram", "--json", "Die meisten ").stdout)
    assert menu[0]["word"] == "Menschen"


def test_a_budget_too_small_for_the_tables_is_refused_before_they_are_learned(tmp_path):
    stages = []
    options = NgramOptions(memory=psutil.Process().memory_info().rss + (300 << 20))
    text = ["Rain fell all day."] * 300_000
    with pytest.raises(UserError, match="raise --memory"):
        build_model([text], tmp_path / "rain", options, lambda stage, _: stages.append(stage))
    assert not stages
    assert not list(tmp_path.iterdir())
