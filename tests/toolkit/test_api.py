import doctest
import math
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import ngram_lsp
from ngram_lsp import UserError, api, load, train
from ngram_lsp.cli import main
from ngram_lsp.lm.options import SMOOTHINGS

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def english():
    return load()


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("text", ["Rain fell.", "Rain fell all day. " * 500], ids=["one", "500"])
def test_small_or_repetitive_text_trains_a_model_that_completes_and_checks(text, smoothing):
    model = train(text, smoothing=smoothing)
    assert math.isfinite(model.score(text).log10)
    assert model.complete("Rain ")[0].word == "fell"
    assert all(math.isfinite(each.probability) for each in model.complete("walrus sang "))
    assert all(math.isfinite(each.confidence) for each in model.check("Rain fel all day."))


@pytest.mark.parametrize("pretokenized", [False, True])
def test_empty_text_is_refused_and_the_old_model_stays(tmp_path, pretokenized):
    train("rain fell", tmp_path / "m.ngram", lm_only=True)
    old = (tmp_path / "m.ngram").read_bytes()
    with pytest.raises(UserError, match="no text"):
        train(" \n\n", tmp_path / "m.ngram", pretokenized=pretokenized)
    assert (tmp_path / "m.ngram").read_bytes() == old


@pytest.mark.parametrize("pretokenized", [False, True])
def test_markers_in_ordinary_text_are_only_text(pretokenized):
    text = "The price was <s>ten</s> nine </s> <s> and <unk> marks a gap."
    model = train(text, pretokenized=pretokenized)
    assert model.score(text, pretokenized=pretokenized).sentences == 1
    for before in "The price was ", "nine and ", "and <":
        assert not {each.word for each in model.complete(before)} & {"<s>", "</s>", "<unk>"}


def test_unseen_words_and_contexts_score_finitely():
    (sentence,) = train("the kettle boiled").score("a walrus sang")
    assert [factor.token for factor in sentence.tokens] == ["a", "walrus", "sang", "</s>"]
    assert all(-10 < factor.log10 < 0 for factor in sentence.tokens)


def test_rare_words_are_counted_as_unknown():
    model = train("a x\na y\na b\na b\n", min_count=2, smoothing="mle", order=2, pretokenized=True)
    assert model.vocabulary == ["<s>", "</s>", "<unk>", "a", "b"]
    assert 10 ** model.score("a z", pretokenized=True).log10 == pytest.approx(0.5)


def test_files_folders_and_strings_are_read_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "_BLOCK", 5)
    lines = ["a b c", "", "b c d", "c a"]
    (tmp_path / "lines.txt").write_text("\n".join(lines) + "\n")
    model = train(tmp_path, pretokenized=True)
    texts = lines, "\n".join(lines), tmp_path / "lines.txt"
    scores = [model.score(text, pretokenized=True).sentence_log10.tolist() for text in texts]
    assert scores[0] == scores[1] == scores[2]
    assert len(scores[0]) == len(lines)


def test_ranking_with_the_bundled_model(english):
    short, long = "Of the.", "Thank you very much for your help."
    assert english.rank(["Big rainfall", "Heavy rainfall"])[0].text == "Heavy rainfall"
    assert english.rank([short, long], per_token=True)[0].text == long


def test_a_sentence_scores_the_same_wherever_it_stands_but_evaluation_learns(english):
    text = "Zorvane kept the ledger. Zorvane kept the ledger."
    scored = english.score(text)
    assert scored.sentence_log10[0] == scored.sentence_log10[1]
    assert english.evaluate(text, sample=2).log10 > scored.log10


def test_the_api_never_imports_the_protocol_library():
    code = (
        "import ngram_lsp as n, sys; n.check('Hi.'); n.score('Hi.'); print('pygls' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
    assert not hasattr(ngram_lsp, "nothing")


def test_the_examples_in_the_api_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python-api.md").read_text(encoding="utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python-api.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 10 and not failed


def test_the_examples_in_the_toolkit_manual(tmp_path, monkeypatch):
    """Each `$` line runs, and prints the lines shown below it; `...` stands for any others."""
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/toolkit.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"^`(\S+\.txt)`:\n\n```text\n(.*?)```", page, re.M | re.S):
        Path(name).write_text(text, encoding="utf-8")
    examples = re.findall(r"^\$ ngram-lsp (.*)\n((?:(?!\$|```).*\n)*)", page, re.M)
    assert len(examples) > 8
    for line, shown in examples:
        result = CliRunner().invoke(main, shlex.split(line))
        assert result.exit_code == 0, result.output
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown or "...", result.output, flags), line
