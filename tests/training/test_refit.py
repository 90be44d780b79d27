import numpy as np
from click.testing import CliRunner

from ngram_lsp.checking import classifier
from ngram_lsp.cli import main, refit
from ngram_lsp.lm.model import Model
from ngram_lsp.training import refitting
from tests.training.test_build import LETTERS


def run(*args):
    return CliRunner().invoke(main, ["refit", *map(str, args)])


def test_a_checkout_gets_new_weights_beside_the_same_tables(tmp_path, monkeypatch, small_model):
    tables = tmp_path / "english.ngram"
    small_model.save_tables(tables)
    before = tables.read_bytes()
    monkeypatch.setattr(refit, "BUNDLED", tables)
    monkeypatch.setattr(refitting, "FEWEST_FITTING_WORDS", 1000)
    result = run(LETTERS / "work-1.txt")
    assert result.exit_code == 0, result.output
    assert tables.read_bytes() == before
    new, old = Model.open(tables).sections, small_model.sections
    assert not np.array_equal(
        *(each[classifier.SECTION]["classifier.biases0"] for each in (new, old))
    )


def test_a_model_that_is_named_is_never_replaced_unasked(small_model_path):
    result = run(LETTERS, "--model", small_model_path)
    assert result.exit_code == 2
    assert "Give -o FILE" in result.output


def test_too_little_text_is_refused(tmp_path, small_model_path):
    result = run(LETTERS / "work-1.txt", "--model", small_model_path, "-o", tmp_path / "new.ngram")
    assert "Refitting takes 40,000 words" in result.output
    assert not list(tmp_path.iterdir())
