import pytest

from tests.server.editor import RefusedError

ON_SAVE = {"diagnostics": [], "only": ["source.fixAll"]}
PUBLISH = "textDocument/publishDiagnostics"
CLEAN = "The weather was fine, and we walked to the top of the hill.\n\n"
DIARY = "".join(f"We walked {miles} miles that day.\n\n" for miles in range(1500))  # slow to check


@pytest.mark.parametrize(
    ("encoding", "start", "end"), [("utf-16", 6, 13), ("utf-8", 8, 15), ("utf-32", 5, 12)]
)
def test_ranges_follow_the_negotiated_encoding(editor_in, encoding, start, end):
    editor = editor_in(encoding)
    [found] = editor.open("🙂 We recieve it.").diagnostics()
    assert editor.offers["positionEncoding"] == encoding
    assert (found["range"]["start"]["character"], found["range"]["end"]["character"]) == (
        start,
        end,
    )
    assert (found["code"], found["severity"]) == ("misspelling", 2)


def test_a_fix_keeps_windows_line_ends_and_clears_its_finding(editor):
    note = editor.open("First line.\r\nWe recieve it.\r\n")
    assert [found["range"] for found in note.diagnostics()] == [
        {"start": {"line": 1, "character": 3}, "end": {"line": 1, "character": 10}}
    ]
    best = note.actions("recieve")[0]
    [change] = best["edit"]["documentChanges"]
    assert best["isPreferred"]
    assert change["textDocument"] == {"uri": note.uri, "version": 1}
    note.apply(*change["edits"])
    assert note.text == "First line.\r\nWe receive it.\r\n"
    assert note.underlined() == []


def test_each_kind_of_word_mistake_has_its_fix(bundled_editor):
    note = bundled_editor.open(
        "I got a letter form my bank. They lost there keys. We will recieve it."
    )
    for word in note.underlined():
        note.apply(*note.actions(word)[0]["edit"]["documentChanges"][0]["edits"])
    assert note.text == "I got a letter from my bank. They lost their keys. We will receive it."


def test_an_old_diagnostic_gives_no_fix_for_new_text(editor):
    note = editor.open("We recieve it.")
    old = note.diagnostics()
    note.edit(3, 10, "welcome")
    assert note.actions("welcome", diagnostics=old) == note.actions("welcome")
    assert "recieve" not in str(note.actions("welcome", diagnostics=old))


def test_nothing_is_underlined_while_a_sound_sentence_is_typed(editor):
    note = editor.open("")
    for letter in "The weather was beautiful and we couldn’t stay in.":
        note.type(letter)
        assert note.underlined() == [], note.text
    assert editor.messages() == []


@pytest.mark.parametrize(
    "text", ["The weather was", "We walked to the ", "I think that we should go to a"]
)
def test_no_finding_rests_on_a_sentence_end_not_yet_typed(editor, text):
    assert editor.open(text).underlined() == []


@pytest.mark.parametrize("event", ["moves on", "edits elsewhere", "saves", "pauses"])
def test_the_word_being_typed_waits_until_the_writer(editor, event):
    note = editor.open("We will reciev")
    note.type("e")
    assert note.underlined() == []
    if event == "moves on":
        note.type(" ")
    elif event == "edits elsewhere":
        note.edit(0, 2, "They")
    else:
        if event == "saves":
            note.notify("didSave")
        editor.hear("workspace/diagnostic/refresh")
    assert note.underlined() == ["recieve"]
    note.notify("didClose")


@pytest.mark.parametrize("language", ["gitcommit", "git-commit"])
def test_commit_templates_and_diffs_are_not_checked(editor, language):
    scissors = "# ------------------------ >8 ------------------------"
    uri = (editor.folder / ".git" / "COMMIT_EDITMSG").as_uri()
    note = editor.open(f"Fix teh menu\n\n# On branch qzx\n{scissors}\n+wrng", language, uri)
    assert note.underlined() == ["teh"]


@pytest.mark.parametrize("uri", ["untitled:Untitled-1", "file://"])
def test_an_unsaved_buffer_lacks_only_what_needs_a_path(editor, uri):
    note = editor.open("We recieve it. Thank you very ", uri=uri)
    assert note.underlined() == ["recieve"]
    assert note.words()[0] == "much"
    controls = [action["title"] for action in note.actions("recieve") if "command" in action]
    assert controls == ['Add "recieve" to your word list', "Ignore this finding"]
    note.run("recieve", "Ignore")
    editor.hear("workspace/diagnostic/refresh")
    note.edit(0, 0, "Good. ")
    assert note.underlined() == []
    with pytest.raises(RefusedError, match="Save it first"):
        editor.execute("ngram-lsp.retrain", uri)


def test_a_view_of_history_is_not_checked(editor):
    assert editor.open("We recieve it.", uri="git:/notes.txt?HEAD").underlined() == []


def test_a_single_long_line_is_checked_to_its_end(editor):
    note = editor.open(CLEAN.replace("\n\n", " ") * 500 + "We recieve it.")
    assert note.underlined() == ["recieve"]


def test_a_long_check_gives_way_and_answers_for_the_newest_text(editor):
    note = editor.open(DIARY + CLEAN * 15_000 + "We recieve it. Thank you very ")
    check, abandoned = note.start("diagnostic"), note.start("diagnostic")
    editor.notify("$/cancelRequest", id=abandoned)
    saving = note.start("codeAction", range=note.range(0, 0), context=ON_SAVE)
    menu = note.start("completion", position={"line": 33_000, "character": 30})
    note.edit(0, 0, "\n")
    assert editor.result(saving) == []
    assert editor.result(menu)["items"][0]["label"] == "much"
    with pytest.raises(RefusedError, match="Cancelled"):
        editor.result(abandoned)
    assert check not in [message.get("id") for message in editor.heard]
    assert [found["range"]["start"] for found in editor.result(check)["items"]] == [
        {"line": 33_001, "character": 3}
    ]
    note.notify("didClose")


def test_a_flood_of_findings_is_cut_with_one_notice(editor):
    note = editor.open("We recieve it.\n\n" * 5100)
    assert note.diagnostics()[-1]["range"]["start"]["line"] == 2 * 4999
    note.type("Yes. ")
    found = note.diagnostics()
    assert (len(found), found[-1]["range"]["start"]["line"]) == (5000, 2 * 5099)
    [notice] = editor.messages()
    assert "5,000" in notice
    note.notify("didClose")


def test_a_check_ends_with_its_document(editor):
    note = editor.open("We recieve it.\n\n" + DIARY)
    check = note.start("diagnostic")
    note.notify("didClose")
    assert editor.result(check)["items"] == []


@pytest.mark.parametrize("declared", [{}, {"textDocument": {"diagnostic": {}}}])
def test_an_editor_that_cannot_be_told_to_pull_is_sent_findings_until_it_closes(launch, declared):
    editor = launch().initialize(declared)
    assert "diagnosticProvider" not in editor.offers
    late = editor.open("We recieve it.\n\n" + DIARY)
    late.notify("didClose")
    assert editor.hear(PUBLISH, uri=late.uri)["diagnostics"] == []

    note = editor.open("We recieve it. And we will seperat")
    assert note.underlined() == ["recieve", "seperat"]
    assert len(note.request("diagnostic")["items"]) == 2
    note.apply(*note.actions("recieve")[0]["edit"]["changes"][note.uri])
    assert note.underlined() == ["seperat"]
    note.edit(len(note.text), len(note.text), "e")
    assert note.underlined() == []
    note.notify("didSave")
    assert note.underlined() == ["seperate"]
    note.notify("didClose")
    assert editor.hear(PUBLISH, uri=note.uri)["diagnostics"] == []
    assert editor.heard == []


@pytest.mark.parametrize(
    ("uri", "language"),
    [("vscode-scm:git/scm0/input", "scminput"), ("vscode-notebook-cell:/a.ipynb#W0", "markdown")],
)
def test_findings_are_sent_for_what_vscode_never_pulls(editor, uri, language):
    note = editor.open("We recieve it.", language, uri)
    assert len(editor.hear(PUBLISH, uri=uri)["diagnostics"]) == 1
    assert note.diagnostics() == []
    note.notify("didClose")
    assert editor.hear(PUBLISH, uri=uri)["diagnostics"] == []


def test_a_name_in_one_cell_is_no_misspelling_in_the_rest_of_that_notebook(launch):
    editor = launch().initialize({})
    editor.open("seperate = 1", "python", "vscode-notebook-cell:/a.ipynb#W0")
    for notebook, words in [("a", ["recieve"]), ("b", ["recieve", "seperate"])]:
        uri = f"vscode-notebook-cell:/{notebook}.ipynb#W1"
        assert (
            editor.open("We recieve it and keep it seperate.", "markdown", uri).underlined()
            == words
        )


def test_an_editor_that_pulls_is_sent_nothing(editor):
    note = editor.open("We recieve it.")
    note.diagnostics()
    note.notify("didClose")
    assert note.diagnostics() == []
    assert PUBLISH not in [message.get("method") for message in editor.heard]


LONG = CLEAN * 4000


def lines_of(diagnostics):
    return [found["range"]["start"]["line"] for found in diagnostics]


def test_in_a_long_text_the_findings_near_the_cursor_are_pushed_first(launch):
    editor = launch().initialize({})
    note = editor.open(f"We recieve it.\n\n{LONG}We recieve it. Thank you ")
    assert note.words()
    last = note.text.count("\n")
    pushed = [lines_of(note.diagnostics())]
    while len(pushed[-1]) < 2:
        pushed.append(lines_of(note.diagnostics()))
    assert pushed[-2:] == [[last], [0, last]]


def test_a_pull_gets_all_the_findings_and_ends_the_preview(editor):
    note = editor.open(f"We recieve it.\n\n{LONG}We recieve it.")
    assert lines_of(note.diagnostics()) == [0, note.text.count("\n")]
    assert [lines_of(editor.hear(PUBLISH, uri=note.uri)["diagnostics"]) for _ in "12"] == [[0], []]
    note.type(" Yes. ")
    assert len(note.diagnostics()) == 2
    assert note.actions("recieve")[0]["title"] == 'Change to "receive"'
    note.notify("didClose")
    assert note.diagnostics() == []
    assert PUBLISH not in [message.get("method") for message in editor.heard]
