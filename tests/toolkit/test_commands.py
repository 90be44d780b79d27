import errno
import json
import math
import string
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from ngram_lsp import train
from ngram_lsp.cli import main
from ngram_lsp.lm.options import SMOOTHINGS
from ngram_lsp.lm.resources import Budget
from tests.lm.samples import ARPA
from tests.toolkit import restaurant

ENJOYED = "".join(f"enjoyed the {thing}\n" for thing in ("movie", "food", "game", "vacation"))
KETTLE = "The kettle boiled. The kettle sang. The cat slept by the kettle.\n\n" * 20


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A command in this process, in a folder with a text and a model of it."""
    monkeypatch.chdir(tmp_path)
    Path("kettle.txt").write_text(KETTLE)
    train(KETTLE, order=3).save("kettle.ngram")

    def invoke(line, *more, input=None, status=0, color=False):
        arguments = [*line.split(), *more]
        result = CliRunner().invoke(main, arguments, input, catch_exceptions=False, color=color)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in line and not status else result.output

    return invoke


@pytest.mark.parametrize(
    ("smoothing", "figure", "published"),
    [
        ("mle", "probabilities", [0.33, 0.66, 0.28, 0.52, 0.056, 0]),
        ("laplace", "probabilities", [0.21, 0.26, 0.18, 0.052, 0.020, 0.00025]),
        ("laplace", "effective_counts", [527, 238, 430, 8.2, 15, 0.64]),
    ],
)
def test_the_berkeley_restaurant_values(run, smoothing, figure, published):
    options = f"--pretokenized --order 2 --smoothing {smoothing}"
    run(f"train - -o berp.ngram {options}", input=restaurant.text())
    table = run("table --json --model berp.ngram", *restaurant.WORDS)
    assert (table["counts"], table["word_counts"]) == (restaurant.BIGRAMS, restaurant.TOTALS)
    assert (table["vocabulary"], table["sparsity"]) == (restaurant.VOCABULARY, 0.5)
    cells = [(0, 1), (1, 2), (2, 3), (4, 5), (3, 6), (0, 2)]
    values = [table[figure][row][column] for row, column in cells]
    assert [float(f"{value:.{2 + (value > 100)}g}") for value in values] == published


def test_a_table_from_text_is_readable(run):
    shown = run("table the kettle walrus --text kettle.txt --smoothing mle")
    assert "<unk>: walrus" in shown
    assert ["the", "0", "0.75", "0"] in [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_only_maximum_likelihood_rules_out_an_unseen_word(run, smoothing):
    run(f"train - -o m.ngram --pretokenized --order 2 --smoothing {smoothing}", input=ENJOYED)
    scored = run("score --json --pretokenized --model m.ngram", input="enjoyed the concert")
    judged = run("eval - --json --pretokenized --model m.ngram", input="enjoyed the concert")
    assert [each["token"] for each in scored["tokens"]] == ["enjoyed", "the", "concert", "</s>"]
    assert (judged["tokens"], judged["oov_rate"]) == (4, 0.25)
    if smoothing == "mle":
        assert [each["log10"] for each in scored["tokens"]] == [0, 0, None, None]
        assert scored["log10"] is judged["perplexity"] is None
    else:
        assert judged["perplexity"] == pytest.approx(10 ** (-scored["log10"] / 4))
        assert judged["cross_entropy"] == pytest.approx(math.log2(judged["perplexity"]))
    readable = run("score --pretokenized --model m.ngram", input="enjoyed the concert")
    assert ("do not sum to one" in readable) == (smoothing == "backoff")


def test_score_shows_each_factor_with_the_context_that_it_used(run):
    shown = run("score --model kettle.ngram", input="The kettle slept \x1b[2J")
    assert "P(kettle | <s> The)" in shown
    assert "P(slept) " in shown
    assert "\x1b" not in shown


def test_score_shades_only_surprising_words(run):
    shown = run("score --brief --model kettle.ngram", input="The kettle walrus", color=True)
    assert "The kettle \x1b[" in shown


def test_score_reads_arpa_and_agrees_with_the_model_exported(run):
    run("export --model kettle.ngram -o kettle.arpa.gz")
    ours, arpa = (
        run(f"score --json --model {name}", input="The cat sang by a kettle.")
        for name in ("kettle.ngram", "kettle.arpa.gz")
    )
    assert arpa["text"] == "The cat sang by a kettle."
    assert arpa["log10"] == pytest.approx(ours["log10"], abs=1e-4)


def test_prose_finds_its_words_in_an_upper_case_arpa_file(run):
    Path("loud.arpa").write_bytes(ARPA.replace(b"rain", b"RAIN").replace(b"fell", b"FELL"))
    scored = run("score --json --model loud.arpa", input="Rain fell")
    assert scored["log10"] == pytest.approx(-0.2 - 0.05 - 0.15 - 0.3)


def test_rank_takes_arguments_or_lines(run):
    candidates = ["Kettle the boiled.", "The kettle boiled.", "The cattle boiled."]
    ranked = run("rank --json --model kettle.ngram", *candidates)
    assert ranked == run("rank --json --model kettle.ngram", input="\r\n".join(candidates))
    assert ranked[0]["text"] == "The kettle boiled."
    assert sum(each["share"] for each in ranked) == pytest.approx(1)


def test_eval_measures_next_word_accuracy(run):
    judged = run("eval - --json --model kettle.ngram", input="The cat slept by the walrus.")
    assert (judged["guessed"], judged["top1"], judged["top3"]) == (6, 4 / 6, 5 / 6)
    assert "66.7%" in run("eval - --model kettle.ngram", input="The cat slept by the walrus.")


def test_compare_agrees_with_training_each_model_and_draws_them(run):
    Path("new.txt").write_text("The cat boiled. A kettle slept.")
    results = run(
        "compare kettle.txt --held-out new.txt --order 3 --min-count 1 --svg plot.svg --json"
    )
    assert len(results) == 3 * len(SMOOTHINGS)
    for each in results[4::3]:
        model = train(KETTLE, order=each["order"], smoothing=each["smoothing"])
        assert each["perplexity"] == pytest.approx(model.score(Path("new.txt")).perplexity)
    lines = ElementTree.parse("plot.svg").findall("{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [0] + [3] * 9


def test_compare_splits_the_text_by_itself(run):
    assert "Best: --smoothing" in run("compare kettle.txt --order 2 --smoothing witten-bell")


def test_generate_follows_its_seed_temperature_and_top_k(run):
    line = "generate --model kettle.ngram -n 8"
    assert run(f"{line} --seed 1") == run(f"{line} --seed 1") != run(f"{line} --seed 2")
    assert run(f"{line} --temperature 0", "The cat").startswith("The cat slept by the kettle")
    assert run(f"{line} --top-k 1", "The cat") == run(f"{line} --temperature 0", "The cat")
    assert "<" not in run(f"{line} --temperature 9 --seed 3")
    assert run(f"{line} --top-k 1", "The kettle boiled.").startswith("The kettle boiled. The ")


def test_the_guessing_game(run):
    run("train kettle.txt --unit char --order 5 -o letters.ngram")
    easy = run("guess --json --model letters.ngram", input="The cat slept by the kettle.")
    hard = run("guess --json --model letters.ngram", input=string.ascii_lowercase)
    assert easy["blind_bits"] == pytest.approx(4.75, abs=0.01)
    assert sum(easy["distribution"]) == easy["characters"] == 27
    assert easy["distribution"][0] >= 25
    assert easy["bits_per_character"] < 1 < 4.75 < hard["bits_per_character"]
    assert hard["lower_bound"] < hard["upper_bound"]
    assert "log2 27 = 4.75" in run("guess kettle.txt --model letters.ngram")
    assert run("generate --model letters.ngram --top-k 1", "cat ").startswith("cat slept by")


def test_a_disk_that_fills_while_spilling_keeps_the_old_model(run, monkeypatch):
    def full(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {file: file.read_bytes() for file in Path().iterdir()}
    monkeypatch.setattr(Budget, "room", lambda self, needed=0: 0)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert "No space left" in run("train kettle.txt --lm-only -o kettle.ngram", status=2)
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("score missing.txt --model kettle.ngram", "missing.txt"),
        ("score --model kettle.txt", "not a model"),
        ("eval - --model kettle.ngram", "no text"),
        ("rank --model kettle.ngram", "at least one"),
        ("guess kettle.txt --model kettle.ngram", "character model"),
        ("generate --model kettle.ngram --temperature nan", "temperature"),
        ("export --model kettle.ngram -o kettle.ngram", "the model itself"),
        ("compare kettle.txt --memory 2", "such as 500M"),
        ("table the --smoothing mle", "--text"),
    ],
)
def test_mistakes_get_a_message(run, line, message):
    assert message in run(line, status=2)
