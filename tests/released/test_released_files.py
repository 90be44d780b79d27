"""What version 0.1.0 stored still opens whole, and what its manual told users still works.

That version wrote the archive's models, personal folder and lists, from this project's own text.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import ngram_lsp
from ngram_lsp.checking.classifier import Classifier
from ngram_lsp.cli import main
from ngram_lsp.lm.model import Model
from ngram_lsp.prediction.weights import Weights

ARCHIVE = Path(__file__).with_name("0.1.0.tar.xz")


@pytest.fixture(autouse=True)
def stored(home, monkeypatch):
    shutil.unpack_archive(ARCHIVE, home, filter="data")
    manifest = home / "data" / "ngram-lsp" / "personal" / "manifest.json"
    manifest.write_text(manifest.read_text().replace("{root}", home.as_posix()))
    monkeypatch.chdir(home)


def run(line, input=None):
    result = CliRunner().invoke(main, shlex.split(line), input=input)
    assert result.exit_code < 2 and not result.stderr.startswith("Traceback"), result.output
    return result.stdout


def words(line):
    return [each["word"] for each in json.loads(run(f"complete --json {line}"))]


@pytest.mark.parametrize(
    ("name", "log10"), [("whole.ngram", -3.3002332), ("project/team.ngram", -4.9586672)]
)
def test_its_models_give_the_scores_that_they_gave(name, log10):
    assert ngram_lsp.load(name).score("Thank you for your email.").log10 == pytest.approx(log10)
    assert words(f"--model {name} 'Please let me '")[0] == "know"


def test_a_whole_model_keeps_its_own_fitted_weights():
    model = Model.open(Path("whole.ngram"))
    assert Weights.of(model).gate and Weights.of(model).reranker
    last_layer = Classifier.of(model).to_arrays()["classifier.weights2"]
    assert (last_layer == model.sections["checker.2"]["judge.weights2"]).all()
    text = "I will recieve it. Let me now if you have any questions."
    issues = ngram_lsp.load("whole.ngram").check(text)
    assert [issue.suggestions[0] for issue in issues] == ["receive", "know"]


def test_its_personal_folder_is_used_and_rebuilt_with_its_sources_and_options():
    for _ in "as stored", "rebuilt":
        assert words("'Later we sailed to '")[0] == "Zorvane"
        assert words("'We baked six loaves with '")[0] == "Quillonby"
        report = json.loads(run("train --json"))
        assert report["words"] == 60
        assert Model.open(Path(report["path"])).table.order == 3


def test_its_settings_word_lists_and_ignored_findings_hold():
    found = json.loads(run("check --format json project"))
    assert [each["text"] for each in found] == ["beleive", "color"]
    assert "much" not in words("'Thank you very '")


def test_its_commands_run():
    Path("train.txt").write_text("we enjoyed the movie\nwe enjoyed the food\nthey liked the food\n")
    Path("test.txt").write_text("they enjoyed the food\n")
    for line in """
        check project --exclude 'project/api/'
        check - --language latex
        check - --stdin-filename project/new.tex
        check --diff project
        check --fix project
        complete --ghost "On behalf "
        train train.txt --pretokenized --order 2 --smoothing mle -o mle.ngram
        train train.txt --pretokenized --order 3 -o kn.ngram
        train train.txt --unit char --order 4 -o letters.ngram
        train notes -o team.ngram
        score test.txt --pretokenized --model kn.ngram
        rank --pretokenized --model kn.ngram "we the enjoyed food" "we liked the food"
        eval test.txt --pretokenized --model mle.ngram
        compare train.txt --held-out test.txt --pretokenized --order 3 --svg perplexity.svg
        table enjoyed the food --text train.txt --pretokenized --smoothing laplace
        generate --model kn.ngram --count 3 --seed 1 --temperature 0.8 --top-k 5
        guess test.txt --model letters.ngram
        export --model kn.ngram -o kn.arpa.gz
        eval test.txt --pretokenized --model kn.arpa.gz
        info --model team.ngram
        words add Zorvane
        words block Quillonby
        words list
        forget notes
        forget
        serve --help
    """.strip().splitlines():
        run(line, input="Rain fell.\n")
    assert "believe that" in Path("project/letter.md").read_text()
    assert not list(Path("data").rglob("*.ngram"))


def test_its_python_names_work():
    from ngram_lsp import LanguageModel, UserError, check, complete, load, score, train

    (issue,) = check("We will beleive it.", language="markdown")
    assert (issue.start, issue.end, issue.code, issue.text) == (8, 15, "misspelling", "beleive")
    assert issue.suggestions[0] == "believe" and issue.message and issue.confidence and issue.fixes
    assert complete("Please let me ")[0].word == "know"
    assert score("Thank you.").log10 > score("You thank.").log10

    text = ["we enjoyed the movie", "we enjoyed the food", "they liked the food"]
    model = train(text, order=2, smoothing="laplace")
    scored = model.score("We enjoyed the concert")
    assert (round(scored.perplexity, 2), scored.tokens, scored.oov_rate) == (5.66, 5, 0.2)
    assert [factor.order for factor in next(iter(scored)).tokens] == [2, 2, 2, 1, 1]
    assert model.rank(["food the liked they", "they liked the food"])[0].text == text[2]
    assert model.generate("they", temperature=0) == [text[2]]
    assert model.evaluate(text[1]).top1 == 1
    model.save("tiny.ngram")
    model.export("tiny.arpa")
    assert isinstance(load("tiny.arpa"), LanguageModel)
    assert (load("tiny.ngram").order, load("tiny.ngram").vocabulary) == (2, model.vocabulary)
    with pytest.raises(UserError):
        train("")
