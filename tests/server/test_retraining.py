import shutil

import psutil
import pytest

from tests.editors.support import until
from tests.server.editor import CONFIGURABLE, RefusedError

VISITS = [
    f"{who} went to see Doctor Quillamy {when}."
    for who, when in zip(
        ["I", "We", "She", "He", "They", "You"],
        ["today", "last week", "at noon", "again", "in May", "on foot"],
        strict=True,
    )
]


def progress(editor, kind):
    def is_wanted(message):
        return message.get("method") == "$/progress" and message["params"]["value"]["kind"] == kind

    return editor.take(is_wanted)["params"]


@pytest.fixture
def notes(tmp_path):
    (folder := tmp_path / "my notes").mkdir()
    (folder / "visits.md").write_text("\n\n".join(VISITS))
    return folder


def test_retraining_reaches_every_running_server_and_can_be_undone(launch, notes, tmp_path):
    (tmp_path / "click.py").write_text("raise SystemExit('a file of the workspace was run')")
    editor, bystander = launch().initialize(), launch().initialize()
    drafts = [each.open("Later I went to see Doctor ") for each in (editor, bystander)]
    assert not any("Quillamy" in draft.words() for draft in drafts)

    summary = editor.execute("ngram-lsp.retrain", notes.as_uri())
    assert editor.hear("window/showMessage")["message"] == summary
    assert progress(editor, "begin")["value"]["cancellable"]
    assert progress(editor, "report")["token"] == progress(editor, "end")["token"]
    editor.hear("workspace/diagnostic/refresh")
    assert [draft.words()[0] for draft in drafts] == ["Quillamy", "Quillamy"]

    with pytest.raises(RefusedError, match=r"Training failed: .*absent"):
        editor.execute("ngram-lsp.retrain", (notes / "absent.md").as_uri())
    assert drafts[0].words()[0] == "Quillamy"

    assert editor.execute("ngram-lsp.forget")
    assert not any("Quillamy" in draft.words() for draft in drafts)


@pytest.mark.parametrize("route", ["at the start", "when asked", "for one folder"])
def test_what_the_editors_settings_exclude_is_not_learned(launch, notes, tmp_path, route):
    (notes / "private").mkdir()
    (notes / "private" / "diary.md").write_text("\n\n".join(VISITS).replace("Quillamy", "Quenby"))
    (other := tmp_path / "letters").mkdir()
    (other / "a.md").write_text("We hope to see you at the house next week.")
    editor, settings = launch(), {"exclude": ["private/"]}
    editor.settings = settings if route == "when asked" else None
    editor.scoped_settings = {notes.as_uri(): settings} if route == "for one folder" else {}
    editor.initialize(
        CONFIGURABLE,
        workspaceFolders=[{"uri": each.as_uri(), "name": each.name} for each in (other, notes)],
        initializationOptions=settings if route == "at the start" else None,
    )
    for sources in [other.as_uri(), notes.as_uri()], []:
        editor.execute("ngram-lsp.retrain", *sources)
        words = editor.open("Later I went to see Doctor Qu").words()
        assert ("Quillamy" in words, "Quenby" in words) == (True, False)


def test_no_server_keeps_a_forgotten_model_mapped(launch, notes, home):
    def mapped(editor):
        maps = psutil.Process(editor.process.pid).memory_maps()
        return [each.path for each in maps if str(home) in each.path]

    editors = editor, _ = launch().initialize(), launch().initialize()
    editor.execute("ngram-lsp.retrain", notes.as_uri())
    for each in editors:
        for note in each.open("We recieve it from Doctor "), each.open("I saw Doctor "):
            note.words(), note.diagnostics(), note.ghost()
        assert mapped(each)
    shutil.rmtree(notes)
    assert editor.execute("ngram-lsp.sources") == [notes.as_uri()]
    editor.execute("ngram-lsp.forget", notes.as_uri())
    until(lambda: list(map(mapped, editors)), [[], []])


def test_a_retrain_stops_when_cancelled_or_abandoned(launch, notes, home):
    editor = launch().initialize()
    retrain = {"command": "ngram-lsp.retrain", "arguments": [notes.as_uri()]}
    for route in ("progress", "request"):
        request = editor.start("workspace/executeCommand", **retrain)
        token = progress(editor, "begin")["token"]
        if route == "progress":
            editor.notify("window/workDoneProgress/cancel", token=token)
        else:
            editor.notify("$/cancelRequest", id=request)
        with pytest.raises(RefusedError) as refusal:
            editor.result(request)
        assert refusal.value.code == -32800
        assert progress(editor, "end")["token"] == token

    editor.start("workspace/executeCommand", workDoneToken="mine", **retrain)
    assert progress(editor, "begin")["token"] == "mine"
    editor.quit()
    assert "Quillamy" not in launch().initialize().open("I went to see Doctor Q").words()
    assert not list(home.rglob("*.ngram"))
    assert not editor.logged()
