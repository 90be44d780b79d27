import pytest
from click.testing import CliRunner

from ngram_lsp.cli import main

pytestmark = pytest.mark.usefixtures("use_small_model")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args, input=None: CliRunner().invoke(main, args, input, catch_exceptions=False)


def listed(result):
    return [line for line in result.stdout.splitlines() if not line.startswith("#")]


def test_add_block_and_list(run, tmp_path):
    assert "was added" in run("words", "add", "Zorvane", "aldmere").stdout
    assert "is already" in run("words", "add", "zorvane").stdout
    run("words", "add", "--project", "recieve")
    run("words", "block", "synergy")
    assert (tmp_path / ".ngram-lsp/words.txt").read_text() == "recieve\n"
    assert listed(run("words", "list")) == ["aldmere", "Zorvane", "recieve"]
    assert listed(run("words", "list", "--blocked")) == ["synergy"]
    assert run("check", "-", input="We recieve it.").exit_code == 0


def test_a_phrase_is_refused(run):
    result = run("words", "add", "two words")
    assert result.exit_code == 2
    assert "not a single word" in result.stderr
