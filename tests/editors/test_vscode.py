import json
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
        assert not [title for title in titles if "project" in title or "Ignore" in title]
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

    code.open("diary/may.md", DIARY)
    code.run("ngram-lsp: Retrain on This File")
    code.open("blank.md", "")
    expect_learned(True)
    code.open("diary/may.md", DIARY)
    code.run("ngram-lsp: Forget This File")
    code.open("blank2.md", "")
    expect_learned(False)

    for command, button in [("Retrain on a Folder", "Retrain"), ("Forget a Folder", "Forget")]:
        code.run(f"ngram-lsp: {command}")
        code.choose_folder(code.folder / "diary", button)
        expect_learned(button == "Retrain")

    code.run("ngram-lsp: Retrain on the Workspace")
    expect_learned(True)
    code.run("ngram-lsp: Forget Everything Learned")
    code.click("Erase")
    expect_learned(False)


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
