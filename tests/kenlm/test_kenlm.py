"""Against the real KenLM, which `tests/kenlm/install DIR` builds; set KENLM_HOME to DIR."""

import os
import subprocess
from pathlib import Path

import pytest

from ngram_lsp import load, train
from ngram_lsp.lm import estimate
from ngram_lsp.lm.options import SMOOTHINGS

pytestmark = pytest.mark.kenlm

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def texts():
    """Training and test lines. The project's own source is varied enough to give discounts."""
    source = "".join(file.read_text("utf-8") for file in sorted(ROOT.glob("ngram_lsp/**/*.py")))
    lines = [line + "\n" for line in source.split("\n") if "<" not in line]
    return "".join(line for n, line in enumerate(lines) if n % 10), "".join(lines[::10])


def kenlm(program, *arguments, input):
    command = [Path(os.environ["KENLM_HOME"]) / "bin" / program, *map(str, arguments)]
    return subprocess.run(
        command, input=input, capture_output=True, encoding="utf-8", check=True
    ).stdout


def kenlm_scores(arpa, text):
    words = kenlm("query", "-v", "word", arpa, input=text).split("\t")
    return [float(word.split()[-1]) for word in words if word.strip()]


def our_scores(model, text):
    return [each.log10 for line in model.score(text, pretokenized=True) for each in line.tokens]


@pytest.mark.parametrize(("order", "prune"), [(2, ()), (3, ()), (5, ()), (4, (0, 1, 2))])
def test_kneser_ney_is_that_of_lmplz_and_its_files_load(tmp_path, texts, order, prune):
    training, test = texts
    arpa = tmp_path / "kenlm.arpa"
    options = ["-o", order, "-S", "50M", "-T", tmp_path, "--arpa", arpa]
    kenlm("lmplz", *options, *(["--prune", *prune] if prune else []), input=training)
    expected = kenlm_scores(arpa, test)
    ours = train(training, order=order, prune=prune, pretokenized=True)
    assert our_scores(load(arpa), test) == pytest.approx(expected, abs=1e-4)
    # lmplz miscounts a few of its last n-grams, which moves the discounts of so small a text.
    assert our_scores(ours, test) == pytest.approx(expected, abs=5e-3)
    assert sum(our_scores(ours, test)) == pytest.approx(sum(expected), rel=1e-4)


def test_a_tiny_text_gets_the_fallback_discounts_of_lmplz(tmp_path):
    arpa, text, test = tmp_path / "kenlm.arpa", "rain fell all day\n" * 500, "all rain fell here\n"
    kenlm("lmplz", "-o", 3, "-S", "50M", "--discount_fallback", "--arpa", arpa, input=text)
    ours = train(text, order=3, pretokenized=True)
    assert our_scores(ours, test) == pytest.approx(kenlm_scores(arpa, test), abs=1e-4)


@pytest.mark.parametrize("smoothing", sorted(set(SMOOTHINGS) - {"mle", "backoff"}))
@pytest.mark.parametrize("name", ["ours.arpa", "ours.arpa.gz"])
def test_kenlm_loads_our_files_and_agrees(tmp_path, texts, smoothing, name, monkeypatch):
    monkeypatch.setattr(estimate, "EXACT_UP_TO", 20_000)
    training, test = texts
    model = train(training, smoothing=smoothing, pretokenized=True)
    model.export(tmp_path / name)
    assert our_scores(model, test) == pytest.approx(kenlm_scores(tmp_path / name, test), abs=1e-4)


def test_kenlm_loads_the_bundled_model_and_agrees(tmp_path):
    model, text = load(ROOT / "models/english.ngram"), "thank you very much for the zzxq letter .\n"
    model.export(tmp_path / "english.arpa")
    expected = kenlm_scores(tmp_path / "english.arpa", text)
    assert our_scores(model, text) == pytest.approx(expected, abs=1e-4)
