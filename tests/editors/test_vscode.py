import json
import subprocess
from urllib.parse import quote

import pytest

from ngram_lsp.personal import store
from tests.editors.support import (
    BEFORE_NAME,
    DIARY,
    FIXED,
    NAME,
    REFRAIN,
    SAMPLES,
    TYPO,
    documented,
    install_server,
    until,
    write,
)
from tests.editors.vscode import VSCode, browser_page, code_server

pytestmark = pytest.mark.editors

NOTEBOOK, COMMIT_BOX = ".notebookOverlay", ".scm-editor"


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    """One window for all the tests, on a trusted workspace that names a program of its own."""
    home = tmp_path_factory.mktemp("vscode")
    with code_server(home) as address, browser_page() as page:
        code = VSCode(page, home)
        planted = write(home / "planted", f"#!/bin/sh\ntouch '{home}/planted-ran'\n")
        planted.chmod(0o755)
        settings = json.dumps({"ngram-lsp.executable": str(planted)})
        write(code.folder / ".vscode" / "settings.json", settings)
        code.visit(f"{address}/?folder={quote(str(code.folder))}")
        code.open("first.md", TYPO)
        until(code.underlines)
        code.clear()
        yield code


@pytest.fixture
def code(window):
    yield window
    window.clear()


def test_a_workspace_cannot_choose_the_program(code):
    code.open("status.md", "")
    until(code.status, lambda status: "is on" in status)
    assert not (code.home / "planted-ran").exists()


def test_the_menu_is_in_our_order_and_tab_accepts(code, best_words):
    code.open("order.md", "")
    text = ""
    for keys in ["In", " the long ", "r", "un we don'"]:
        code.type(keys)
        text += keys
        until(code.menu, best_words(text))
        assert code.lines() == [text]
    code.press("Tab")
    until(code.lines, ["In the long run we don't"])


@pytest.mark.parametrize("name", ["enter.md", "enter.txt", "enter.tex"])
def test_enter_is_always_a_new_line_and_nothing_is_inserted_unasked(code, name):
    code.open(name, "")
    for text, key in [("Thanks for the ", "\n"), ("we do", "\n"), ("so th", ","), (" wh", " ")]:
        code.type(text)
        until(code.menu)
        code.type(key)
    until(code.lines, ["Thanks for the ", "we do", "so th, wh "])


def test_ghost_text_is_accepted_only_while_it_is_fresh(code):
    code.open("ghost.md", REFRAIN + "Our mill by the")
    code.type(" ")
    until(code.menu, lambda words: words[:1] == ["river"])
    until(code.ghost, lambda text: "grinds" in text)
    code.press("Tab")
    until(lambda: code.lines()[-1], "Our mill by the river")
    ghost = until(code.ghost, lambda text: text.startswith(" grinds"))
    code.press("Tab")
    until(lambda: code.lines()[-1], "Our mill by the river" + ghost)

    code.type("\n\nOur mill by the ")
    until(code.ghost, lambda text: "grinds" in text)
    code.type("qzqz\t!")
    until(lambda: code.lines()[-1].replace(" ", ""), "Ourmillbytheqzqz!")


def test_tab_after_tab_takes_the_next_word(code):
    code.open("tabs.md", "")
    code.type("We met on the ")
    until(code.menu)
    for words in 5, 6, 7:
        code.press("Tab")
        [line] = until(code.lines, lambda lines, words=words: len(lines[0].split()) >= words)
        assert line == " ".join(line.split())
        until(code.ghost, lambda text: text.startswith(" "))


def test_tab_indents_a_list_and_leaves_a_word_whole(code):
    code.open("list.md", "")
    code.type("Thank you very much")
    until(code.menu)
    code.press("ArrowLeft")
    code.press("ArrowLeft")
    code.press("Control+Space")
    until(code.menu, lambda words: words[:1] == ["much"] and all(w.endswith("ch") for w in words))
    code.press("Tab")
    until(code.menu, [])
    code.type(" \n\t- eggs", delay=200)
    until(code.lines, ["Thank you very much ", "    - eggs"])


def test_the_arrow_keys_move_the_cursor_until_the_writer_enters_the_menu(code):
    code.open("arrows.md", "One.\n\nThree.")
    code.press("ArrowUp")
    for keys, arrow, back, line in [
        ("I went to the ", "ArrowUp", "ArrowDown", 1),
        ("s", "ArrowDown", "ArrowUp", 3),
    ]:
        code.type(keys)
        until(code.menu)
        code.press(arrow)
        until(code.line_number, line)
        until(code.menu, [])
        code.press(back)
        code.press("End")

    for entry, chosen in [("Control+ArrowDown", 2), ("Control+Space", 1)]:
        code.press("Shift+Home")
        code.type("I went to the ")
        words = until(code.menu, lambda words: len(words) == 5 and words[0][0] != "I")
        if entry == "Control+Space":
            code.press("Escape")
            until(code.menu, [])
        code.press(entry)
        until(code.selected, words[chosen - 1])
        code.press("ArrowDown")
        code.press("Tab")
        until(lambda: code.lines()[1], f"I went to the {words[chosen]}")


def test_in_code_only_a_comment_gets_our_words_and_enter_ends_it(code):
    code.open("typing.py", "thankfulness = 1\n")
    code.type("x = thankf")
    until(code.menu, ["thankfulness"])
    code.press("Enter")
    code.type("  # Thank you very ")
    until(code.menu, lambda words: words[:1] == ["much"])
    code.press("Enter")
    until(lambda: code.lines()[1:], ["x = thankfulness  # Thank you very ", ""])
    code.type("y = thankf", delay=100)
    until(code.menu, ["thankfulness"])


def test_one_setting_keeps_us_out_of_code(code):
    code.open("setting.py", SAMPLES["a.py"])
    until(code.underlines, 1)
    code.configure({"ngram-lsp.attachToCode": False})
    try:
        until(code.underlines, 0)
        code.open("setting.md", TYPO)
        until(code.underlines, 1)
    finally:
        code.configure({})
    code.open("setting2.py", SAMPLES["a.py"])
    until(code.underlines, 1)


def test_the_cells_of_a_notebook_are_served(code):
    cells = [
        {"cell_type": "code", "source": f"teh = 1  # {TYPO}", "outputs": [], "metadata": {}},
        {"cell_type": "markdown", "source": "They keep it seperate from us.", "metadata": {}},
    ]
    metadata = {"language_info": {"name": "python"}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}
    code.open("plots.ipynb", json.dumps(notebook))
    until(lambda: code.underlines(NOTEBOOK), 1)
    code.page.locator(f"{NOTEBOOK} .view-line").first.click()
    for key in "Escape", "ArrowDown", "Enter":
        code.press(key)
    until(lambda: code.underlines(NOTEBOOK), 2)
    code.page.wait_for_selector(f"{NOTEBOOK} .markdown-cell-row .monaco-editor.focused")
    code.press("End")
    code.type(" Thank you very ")
    until(code.menu, lambda words: words[:1] == ["much"])
    code.press("Shift+Enter")  # ends the cell, and takes no word
    until(lambda: code.underlines(NOTEBOOK), 1)
    code.press("Control+s")
    saved = until((code.folder / "plots.ipynb").read_text, lambda text: "Thank" in text)
    assert 'Thank you very "' in saved


def test_the_source_control_box_is_served(code):
    write(code.folder / "repository" / ".ngram-lsp" / "words.txt", "seperate\n")
    subprocess.run(["git", "init", "-q", code.folder / "repository"], check=True)
    code.open("repository/readme.md", "")
    code.press("Control+Shift+g")
    code.page.locator(f"{COMMIT_BOX} .view-lines").click()
    code.type("We recieve it and keep it seperate. Thank you very ")
    until(code.menu, lambda words: words[:1] == ["much"])
    until(lambda: code.underlines(COMMIT_BOX), 1)
    code.press("Enter")
    code.type("Thank you very ")
    until(code.menu, lambda words: words[:1] == ["much"])
    code.press("Tab")
    until(lambda: code.lines(COMMIT_BOX)[-1], "Thank you very much")
    code.press("Control+Shift+e")


def test_a_word_is_replaced_by_another_that_fits(code):
    code.open("fits.md", "It depends off the weather")
    for _ in range(3):
        code.press("Control+ArrowLeft")
    code.run("ngram-lsp: Other Words That Fit Here")
    titles = code.offered_actions()
    assert all(title.startswith('Replace "off" with') and "%" in title for title in titles)
    code.press("Enter")
    until(code.lines, ["It depends on the weather"])


def test_settings_for_one_language_and_a_relative_model(code, cli):
    assert cli("train", "-o", code.folder / "team.ngram", "-", input=DIARY).returncode == 0
    code.configure(
        {"[markdown]": {"ngram-lsp.dialect": "oxford"}, "ngram-lsp.sharedModel": "team.ngram"}
    )
    try:
        code.open("dialect.md", "I like the color of it.")
        until(code.underlines, 1)
        code.open("dialect.txt", f"I like the color of it. {TYPO}")
        until(code.underlines, 1)
        until(lambda: first_word_after_the_phrase(code), NAME)
    finally:
        code.configure({})
    until(lambda: first_word_after_the_phrase(code) != NAME)


def fix_the_typo(code):
    until(code.underlines, 1)
    for key in ["Control+Home"] + ["Control+ArrowRight"] * 2 + ["ArrowRight"] * 2:
        code.press(key)
    titles = code.actions()
    assert "receive" in titles[0]
    code.press("Enter")
    until(code.lines, [FIXED])
    until(code.underlines, 0)
    return titles


def test_a_typo_is_underlined_and_its_fix_applies(code):
    code.open("typo.md", "")
    code.type(TYPO)
    fix_the_typo(code)


def test_every_file_type_is_read_in_its_own_format(code):
    for name, text in SAMPLES.items():
        code.open(name, text)
        assert (name, until(code.underlines)) == (name, 1)
        until(code.status)


def test_unsaved_buffers_work_with_no_folder_open(code):
    with code.page.context.browser.new_page() as page:
        empty = VSCode(page, code.home)
        empty.visit(code.page.url.split("?")[0] + "?ew=true")
        empty.run("File: New Untitled Text File")
        page.wait_for_selector('.monaco-editor.focused[data-uri^="untitled:"]')
        empty.type(TYPO)
        titles = fix_the_typo(empty)
        assert not [title for title in titles if "project" in title]
        assert "Ignore this finding" in titles
        empty.press("End")
        empty.type(" Thank you very ")
        until(empty.menu, lambda words: words[:1] == ["much"])


def test_a_diff_view_is_not_checked_twice(code):
    code.open("diff.md", TYPO)
    until(code.underlines, 1)
    code.type(" They keep it seperate from us.")
    code.run("File: Compare Active File with Saved")
    code.page.wait_for_selector(".monaco-diff-editor .modified .squiggly-warning")
    until(code.underlines, 2)


def first_word_after_the_phrase(code):
    code.page.locator(".editor-instance .view-lines").click()
    code.press("Control+a")
    code.press("Delete")
    until(code.menu, [])
    code.type(BEFORE_NAME[:-1])
    code.press("Escape")
    until(code.menu, [])
    code.type(" ")
    word = until(code.menu)[0]
    code.press("Escape")
    return word


def test_retraining_on_a_file_a_folder_or_the_workspace_and_forgetting(code):
    def expect_learned(is_learned):
        until(lambda: first_word_after_the_phrase(code) == NAME, is_learned)

    write(code.folder / "diary" / "may.md", DIARY)
    code.open("blank.md", "")
    code.run("ngram-lsp: Retrain on the Workspace")
    expect_learned(True)
    for command, button in [("Forget a Folder", "Forget"), ("Retrain on a Folder", "Retrain")]:
        code.run(f"ngram-lsp: {command}")
        code.choose_folder(code.folder / "diary", button)
        expect_learned(button == "Retrain")

    for command, is_learned in [("Forget This File", False), ("Retrain on This File", True)]:
        code.open("diary/may.md", DIARY)
        code.run(f"ngram-lsp: {command}")
        code.open(f"{is_learned}.md", "")
        expect_learned(is_learned)

    code.run("ngram-lsp: Forget Everything Learned")
    code.click("Erase")
    expect_learned(False)


def test_a_deleted_source_can_be_forgotten(code):
    code.open("deleted.md", DIARY)
    code.run("ngram-lsp: Retrain on This File")
    code.open("blank3.md", "")
    until(lambda: first_word_after_the_phrase(code), NAME)
    (code.folder / "deleted.md").unlink()
    code.run("ngram-lsp: Forget a Source")
    code.choose("deleted.md")
    until(lambda: first_word_after_the_phrase(code) != NAME)


def test_retraining_shows_progress_and_can_be_cancelled(code, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(code.home / "data"))
    write(code.folder / "diary" / "may.md", DIARY)
    code.open("cancel.md", "")
    with store.changing(print):  # holds the lock, so that training has to wait
        code.run("ngram-lsp: Retrain on the Workspace")
        until(code.notifications, lambda messages: "Waiting" in "".join(messages))
        code.click("Cancel")
        until(code.notifications, [])
    assert first_word_after_the_phrase(code) != NAME


def test_the_menu_can_wait_to_be_asked(code):
    [manual] = documented("No automatic menu")
    code.open("manual.md", "")
    code.configure(json.loads(f"{{{manual}}}") | {"editor.lineNumbers": "off"})
    try:
        until(code.page.locator(".editor-instance .line-numbers").count, 0)
        code.type(f"{TYPO} Thank you very ")
        until(code.underlines)
        assert code.menu() == []
        code.press("Control+Space")
        until(code.menu, lambda words: words[:1] == ["much"])
    finally:
        code.configure({})
        until(code.page.locator(".editor-instance .line-numbers").count)


def test_toggle_and_restart(code):
    code.open("toggle.md", TYPO)
    until(code.underlines, 1)
    code.page.locator('[id="ngram-lsp.ngram-lsp.status"]').click()
    code.page.locator(".quick-input-list .monaco-list-row", has_text="ngram-lsp: Toggle").click()
    until(code.status, lambda status: "is off" in status)
    until(code.underlines, 0)
    before = code.server_processes()
    code.run("ngram-lsp: Restart the Server")
    until(code.server_processes, lambda now: now - before and before - now)
    until(code.status, lambda status: "is off" in status)
    code.run("ngram-lsp: Toggle")
    until(code.underlines, 1)

    # The toggle has left nothing behind to overrule the user's file, or a project's.
    for file in code.home / "config/ngram-lsp/settings.toml", code.folder / ".ngram-lsp.toml":
        write(file, "enabled = false")
        until(code.status, lambda status: "is off" in status)
        code.run("ngram-lsp: Toggle")
        until(code.notifications, lambda messages: "enabled = false" in "".join(messages))
        code.press("F7")
        file.unlink()
        until(code.status, lambda status: "is on" in status)


def test_a_server_that_exits_at_once_gets_one_message(code):
    code.open("exits.md", TYPO)
    until(code.underlines, 1)
    code.configure({"ngram-lsp.executable": "false"})
    until(code.notifications)
    code.type(" More words, each of which would ask for a menu.", delay=50)
    [message] = code.notifications()
    assert "stopped unexpectedly" in message
    assert "not running" in code.status()
    code.configure({})
    until(code.underlines, 1)


def test_a_missing_server_gets_one_message(code):
    code.open("missing.md", TYPO)
    code.configure({"ngram-lsp.executable": "not-installed"})
    until(code.status, lambda status: "not running" in status)
    code.open("missing.txt", TYPO)
    [message] = until(code.notifications)
    assert "pipx install" in message

    program = install_server(code.home / "Program Files")
    code.configure({"ngram-lsp.executable": program})
    until(code.underlines, 1)
