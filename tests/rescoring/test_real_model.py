"""With llama-cpp-python and SmolLM2-135M, which RESCORER names: `make test-rescorer`."""

import json
import os
from pathlib import Path

import numpy as np
import psutil
import pytest

from ngram_lsp.document import Document
from ngram_lsp.rescoring.processes import ModelProcess
from ngram_lsp.workspace import Workspace

pytestmark = pytest.mark.rescorer

FAR_CLUE = "The capital of France, as every child learns at school, is "
MISTAKES = "We did not recieve the letter. It is better then the old one, and their is more of it."
STATUS = "$/ngram-lsp/status"


@pytest.fixture
def gguf():
    return Path(os.environ["RESCORER"])


@pytest.fixture
def model(gguf):
    yield (process := ModelProcess(gguf, threads=1))
    process.close()


@pytest.fixture
def workspace(name_rescorer, gguf):
    name_rescorer(gguf)
    yield (made := Workspace())
    made.rescorer().close()


def menu(workspace, text):
    return [each.word for each in Document(workspace, text).menu(len(text)).suggestions]


def test_gains_favour_the_right_text_whatever_was_read_before(model):
    texts = "I want a peace of cake", ["I want a piece of cake", "I want a peace of of cake"]
    better, worse = gains = model.call("gains", *texts)
    assert better > 3 and worse < -3
    model.call("next_token", "I want a peace")
    assert model.call("gains", *texts) == gains


def test_the_cache_predicts_as_a_fresh_reading_does(model):
    fresh = model.call("next_token", "She opened the door and walked into the")
    for text in "Something else", "She opened", "She opened the window", "She opened the door and":
        model.call("next_token", text)
    cached = model.call("next_token", "She opened the door and walked into the")
    assert fresh.sum() == pytest.approx(1, abs=1e-3)
    assert np.abs(fresh - cached).sum() < 0.1


@pytest.mark.parametrize("text", ["", "<|endoftext|>", "x" * 4000, "😀" * 500, "a\0b \ud800"])
def test_any_text_can_be_continued(model, text):
    assert model.call("next_token", text).sum() == pytest.approx(1, abs=1e-3)


def test_the_menu_follows_the_whole_sentence(name_rescorer, gguf):
    assert "Paris" not in menu(Workspace(), FAR_CLUE)
    name_rescorer(gguf)
    assert "Paris" in menu(Workspace(), FAR_CLUE)[:3]


def test_the_writers_own_names_still_win(workspace):
    text = "We met Zorblat Quenwick. Then Zorblat Quenwick left. We wrote to Zorblat "
    assert menu(workspace, text)[0] == "Quenwick"


def test_checking_in_steps_and_after_edits_gives_what_a_fresh_check_gives(workspace):
    document = Document(workspace, MISTAKES)
    while document.rescored == 1:
        assert not document.advance()
    document.edit(0, 2, "They")
    fresh = Document(other := Workspace(), document.prose.source).issues()
    other.rescorer().close()
    assert [(each.text, each.confidence) for each in document.issues()] == [
        (each.text, each.confidence) for each in fresh
    ]
    assert [each.suggestions[0] for each in fresh] == ["receive", "than", "there"]


def test_the_editor_and_check_agree(launch, cli, name_rescorer, gguf):
    name_rescorer(gguf)
    editor = launch().initialize()
    shown = [each["message"] for each in editor.open(MISTAKES).diagnostics()]
    checked = json.loads(cli("check", "--format", "json", "-", input=MISTAKES).stdout)
    assert shown and shown == [each["message"] for each in checked]
    assert editor.hear(STATUS)["status"] == "rescoring"
    assert "Rescorer: on" in cli("info").stdout


def test_a_crash_in_the_middle_gives_one_message(launch, name_rescorer, gguf):
    name_rescorer(gguf)
    editor = launch().initialize()
    text = editor.open(FAR_CLUE)
    assert "Paris" in text.words()
    text.diagnostics()
    for worker in psutil.Process(editor.process.pid).children():
        worker.kill()
    text.type("Paris. Thank you very ")
    assert text.words()[0] == "much"
    text.diagnostics()
    assert editor.hear(STATUS, status="on")
    assert len(editor.messages()) == 1


@pytest.mark.parametrize("size", [0, 100, 5_000_000])
def test_a_cut_off_file_is_named(cli, name_rescorer, gguf, tmp_path, size):
    with gguf.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(size))
    name_rescorer(tmp_path / "cut.gguf")
    result = cli("complete", "Thank you very ")
    assert "much" in result.stdout
    assert "cut.gguf: it is not a whole GGUF model" in result.stderr
