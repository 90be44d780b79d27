"""Word lists, ignored findings and settings, as a plain client uses them."""

import re

import pytest

from tests.server.editor import CONFIGURABLE, PULLING, RefusedError

REFRESH = "workspace/diagnostic/refresh"


def test_words_and_ignores_hold_at_once_after_a_restart_and_in_check(
    launch, tmp_path, home, cli, use_small_model
):
    use_small_model.unlink()  # it does not know that "goverment’s" is wrong
    (tmp_path / ".ngram-lsp.toml").touch()
    words = tmp_path / "my words.txt"
    words.write_text("# places\nAldmere")
    (home / "config" / "ngram-lsp" / "words.txt").symlink_to(words)
    path = tmp_path / "a letter.txt"
    first = launch().initialize()
    note = first.open(
        "We recieve it. The goverment’s plan is seperate. It is wierd.", uri=path.as_uri()
    )
    other = first.open("The goverment has left.", uri="untitled:1")
    assert note.underlined() == ["recieve", "goverment’s", "seperate", "wierd"]

    note.run("goverment’s", "your word list")
    first.hear(REFRESH)
    assert other.underlined() == []
    note.run("seperate", "project's word list")
    note.run("recieve", "Ignore")
    note.edit(0, 0, "A new paragraph.\n\n")
    assert note.underlined() == ["wierd"]

    second = launch().initialize()
    assert second.open(note.text, uri=note.uri).underlined() == ["wierd"]
    path.write_text(note.text, encoding="utf-8")
    assert cli("check", "--format", "json", path).stdout.count('"code"') == 1
    second.execute("ngram-lsp.addWord", "wierd")
    assert note.underlined() == []
    assert words.read_text() == "# places\nAldmere\ngoverment\nwierd\n"
    assert (tmp_path / ".ngram-lsp" / "words.txt").read_text() == "seperate\n"

    thanks = first.open("Thank you very much. Thank you very ")
    assert thanks.actions("much", triggerKind=2) == []
    thanks.run("much", "Never suggest")
    assert "much" not in thanks.words()


def test_ignoring_a_finding_that_has_moved_is_refused(editor):
    note = editor.open("We recieve it.")
    ignore = note.actions("recieve", triggerKind=2)[-1]["command"]
    note.edit(3, 10, "beleive")
    with pytest.raises(RefusedError, match="has changed"):
        editor.execute(ignore["command"], *ignore["arguments"])


def test_settings_arrive_by_every_route(launch, tmp_path):
    watching = {"dynamicRegistration": True, "relativePatternSupport": True}
    workspace = PULLING["workspace"] | {"configuration": True, "didChangeWatchedFiles": watching}
    editor = launch().initialize(
        PULLING | {"workspace": workspace}, initializationOptions={"completion": False}
    )
    assert "**/.ngram-lsp.toml" in str(editor.hear("client/registerCapability"))
    editor.hear("workspace/configuration")
    note = editor.open("We recieve it. Thank you very ")
    assert (note.underlined(), note.words()) == (["recieve"], [])

    editor.notify("workspace/didChangeConfiguration", settings={"ngram-lsp": {"enabled": False}})
    editor.hear(REFRESH)
    note.edit(0, 2, "They all")
    note.cursor = len(note.text)
    assert (note.underlined(), note.words(), note.ghost(), note.hover()) == ([], [], [], None)

    editor.settings = {"sensitivty": "high"}
    editor.notify("workspace/didChangeConfiguration", settings=None)
    editor.hear(REFRESH)
    assert (note.underlined(), note.words()[0]) == (["recieve"], "much")
    [warning] = editor.messages()
    assert "sensitivty" in warning

    (tmp_path / ".ngram-lsp.toml").write_text('disable = ["misspelling"]\n"[a](command:b)" = 1')
    editor.notify("workspace/didChangeWatchedFiles", changes=[])
    editor.hear(REFRESH)
    assert note.underlined() == []
    assert "[a] (command:b)" in editor.messages()[1]


def test_a_folder_or_a_language_can_have_editor_settings_of_its_own(launch, tmp_path):
    editor = launch().initialize(CONFIGURABLE)
    british, other = (tmp_path / "uk" / "a.txt").as_uri(), (tmp_path / "b.txt").as_uri()
    editor.scoped_settings = {british: {"dialect": "uk"}}
    notes = [editor.open("I li‸ke the color of it.", uri=uri) for uri in (british, other)]
    editor.hear(REFRESH)
    assert [note.underlined() for note in notes] == [["color"], []]

    editor.execute("ngram-lsp.addWord", "color")
    assert notes[0].underlined() == []
    editor.scoped_settings = {other: {"enabled": False}}
    editor.heard.clear()
    editor.notify("workspace/didChangeConfiguration", settings=None)
    editor.hear(REFRESH)
    assert [bool(note.hover()) for note in notes] == [True, False]


def test_the_editor_hears_when_a_settings_file_switches_a_document_off(launch, tmp_path):
    editor, settings = launch().initialize(), tmp_path / ".ngram-lsp.toml"
    note = editor.open("We recieve it.", uri=(tmp_path / "a.txt").as_uri())
    for text, status in [
        ("enabled = false", "off"),
        ("exclude = ['a.txt']", "excluded"),
        ("", "on"),
    ]:
        settings.write_text(text)
        assert bool(note.underlined()) == (status == "on")
        assert editor.hear("$/ngram-lsp/status", uri=note.uri)["status"] == status


def test_a_house_term_is_a_warning_with_a_fix(launch):
    editor = launch().initialize(initializationOptions={"terms": {"whitelist": "allowlist"}})
    note = editor.open("Add it to the whitelist.")
    assert [(found["code"], found["severity"]) for found in note.diagnostics()] == [("term", 2)]
    note.apply(*note.actions("whitelist")[0]["edit"]["documentChanges"][0]["edits"])
    assert note.text == "Add it to the allowlist."


def test_any_word_can_be_replaced_by_another_that_fits(editor):
    note = editor.open("🙂 It depends **off** the weather.", "markdown")
    others = note.actions("off", only=["refactor"])
    assert {action["kind"] for action in others} == {"refactor.rewrite.word"}
    assert re.fullmatch(r'Replace "off" with "on" \(>?[\d.]+%\)', others[0]["title"])
    note.apply(*others[0]["edit"]["documentChanges"][0]["edits"])
    assert note.text == "🙂 It depends **on** the weather."
    kinds = [action["kind"] for action in note.actions("weather")]
    assert set(kinds) == {"quickfix", "refactor.rewrite.word"}
    assert editor.open("Run `the code` now.", "markdown").actions("code") == []
