"""What holds without llama-cpp-python: a module of that name here fails in each of its ways."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.server.editor import CONFIGURABLE

TEXT = "We did not recieve the letter. Thank you very "
MISSING, CRASHING = "raise ImportError", "import os; os._exit(139)"
STALLING = "import time; time.sleep(60)"


@pytest.fixture
def library(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("library")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return (folder / "llama_cpp.py").write_text


@pytest.fixture
def gguf(tmp_path):
    (path := tmp_path / "model.gguf").write_bytes(b"GGUF")
    return path


@pytest.mark.parametrize(("source", "reason"), [(MISSING, "[rescore]"), (CRASHING, "crashed")])
@pytest.mark.parametrize(
    "command", [("complete", TEXT), ("check", "-"), ("check", "--fix", "-")], ids=" ".join
)
def test_a_command_says_so_once_and_gives_what_the_ngrams_give(
    cli, name_rescorer, library, gguf, source, reason, command
):
    text = TEXT + "much. It is better then the old one."
    alone = cli(*command, input=text)
    library(source)
    name_rescorer(gguf)
    result = cli(*command, input=text)
    assert (result.stdout, result.returncode) == (alone.stdout, alone.returncode)
    message, *others = result.stderr.splitlines()
    assert reason in message and str(gguf) in message
    assert others == alone.stderr.splitlines()


def test_info_says_whether_it_is_on(cli, name_rescorer, tmp_path):
    assert "Rescorer: off\n" in cli("info").stdout
    name_rescorer(tmp_path / "absent.gguf")
    assert "No such file" in json.loads(cli("info", "--json").stdout)["rescorer"]["problem"]
    name_rescorer(tmp_path)
    assert "Rescorer: off. Cannot use" in cli("info").stdout


def test_the_server_says_so_once_and_carries_on(launch, name_rescorer, library, gguf):
    library(CRASHING)
    name_rescorer(gguf)
    editor = launch().initialize()
    text = editor.open(TEXT)
    assert text.words()[0] == "much"
    text.type("much. It is better then the old one ")
    assert text.words() and text.underlined()[0] == "recieve"
    (message,) = editor.messages()
    assert "The n-grams carry on" in message


def test_the_ngrams_answer_when_it_is_late(launch, name_rescorer, library, gguf):
    library(STALLING)
    name_rescorer(gguf, wait=0.01)
    editor = launch().initialize()
    assert editor.open(TEXT).words()[0] == "much"
    (worker,) = psutil.Process(editor.process.pid).children()
    editor.quit()
    assert not worker.is_running()


def test_a_keystroke_ends_the_wait(launch, name_rescorer, library, gguf):
    library(STALLING)
    name_rescorer(gguf, wait=60)
    editor = launch().initialize()
    text = editor.open(TEXT)
    request = text.start("completion", position=text.position(text.cursor))
    text.edit(0, len(TEXT), "")
    assert editor.result(request)["items"][0]["label"] == "much"


def test_a_long_check_shows_progress_and_menus_go_on(launch, name_rescorer, library, gguf):
    library(STALLING)
    name_rescorer(gguf, wait=0)
    editor = launch().initialize()
    text = editor.open("It is better then the old one. Thank you very ")
    text.start("diagnostic")
    assert editor.hear("$/progress")["value"]["title"] == "Rescoring"
    assert text.words()[0] == "much"


def test_neither_a_project_nor_an_editor_can_name_one(launch, use_small_model, gguf, tmp_path):
    (tmp_path / ".ngram-lsp.toml").write_text(f"rescorer = '{gguf.name}'")
    editor = launch()
    editor.settings = {"rescorer": str(gguf)}
    editor.initialize(CONFIGURABLE, initializationOptions=editor.settings)
    text = editor.open(TEXT)
    assert text.words() and text.underlined()
    assert [message.partition(": ")[2] for message in editor.messages()] == 2 * [
        '"rescorer" can be set only in your own settings.toml.'
    ]
    assert not psutil.Process(editor.process.pid).children()


@pytest.mark.parametrize("command", [("complete", TEXT), ("check", "-"), ("info",)], ids=" ".join)
def test_none_of_it_is_imported_while_it_is_off(use_small_model, command):
    line = [sys.executable, "-X", "importtime", "-m", "ngram_lsp", *command]
    imports = subprocess.run(line, input=TEXT, capture_output=True, text=True).stderr
    assert "ngram_lsp.workspace" in imports
    assert "rescoring" not in imports and "llama" not in imports
