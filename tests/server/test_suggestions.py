import re

import pytest

from ngram_lsp.server.suggestions import percent
from tests.server.editor import CODECS

HABIT = "We drove over to Aldmere Cross Farm today.\n\n" * 8


def test_the_menu_keeps_its_order_in_any_editor(editor):
    note = editor.open("Thank you very ")
    menu = note.menu()
    assert menu[0]["label"] == "much"
    assert sorted(menu, key=lambda item: item["sortText"]) == menu
    assert all(item["detail"].endswith("%") for item in menu)
    note.type("m")
    assert note.words()[0] == "much"
    assert {item["filterText"] for item in note.menu()} == {"m"}


@pytest.mark.parametrize("encoding", CODECS)
@pytest.mark.parametrize(
    ("typed", "word"),
    [("caf", "café"), ("naï", "naïve"), ("nai\u0308", "naïve"), ("couldn’", "couldn’t")],
)
def test_accepting_replaces_exactly_the_half_typed_word(editor_in, encoding, typed, word):
    above = f"It was a small {word}.\r\n\r\n" * 3
    note = editor_in(encoding).open(f"{above}🙂 a small {typed}‸ 🙂")
    note.apply(next(item for item in note.menu() if item["label"] == word)["textEdit"])
    assert note.text == f"{above}🙂 a small {word} 🙂"


@pytest.mark.parametrize(
    "text",
    [
        *("", "- Buy milk\n", "- ", "Shop:\n\n  1. ", "> ", "- [ ] ", "1. [x] ", "iv) ", "## "),
        *("A break  ", "Name\t", "One\n\n ", "| Name | ", "`the ‸`", "```\nof "),
    ],
)
def test_nothing_is_offered_in_code_or_where_tab_or_enter_follows(editor, text):
    note = editor.open(text, "markdown")
    assert note.menu(context={"triggerKind": 2, "triggerCharacter": " "}) == []
    assert note.ghost() == []


def test_a_list_item_is_completed_once_begun_or_on_demand(editor):
    note = editor.open("- ", "markdown")
    assert note.menu(context={"triggerKind": 1})
    note.type("Th")
    assert "The" in note.words()


def test_ghost_text_replaces_the_half_typed_word_and_extends_the_selected_item(bundled_editor):
    note = bundled_editor.open(HABIT + "We drove over to Ald")
    typed = note.range(note.cursor - 3, note.cursor)
    for context in ({}, {"selectedCompletionInfo": {"range": typed, "text": "Aldmere"}}):
        [ghost] = note.ghost(**context)
        assert ghost["insertText"].startswith("Aldmere Cross")
        assert ghost["range"] == typed


def test_the_word_after_an_accepted_one_is_always_offered(editor):
    note = editor.open("We saw a")
    here = note.range(note.cursor, note.cursor)
    [ghost] = note.ghost(triggerKind=1, selectedCompletionInfo={"range": here, "text": "a"})
    note.apply(ghost | {"newText": ghost["insertText"]})
    assert re.match(r"We saw a \w", note.text)


@pytest.mark.parametrize(
    ("marked", "word", "result"),
    [
        ("Thank you very mu‸ch.", "much", "Thank you very much."),
        ("Thank you v‸ry much.", "very", "Thank you very much."),
        ("Thank you ‸much.", "very", "Thank you very much."),
    ],
)
def test_accepting_beside_letters_leaves_whole_words(editor, marked, word, result):
    note = editor.open(marked)
    menu = {item["label"]: item["textEdit"] for item in note.menu()}
    assert "music" not in menu
    note.apply(menu[word])
    assert note.text == result


def test_sublime_text_gets_no_filter_text_to_show(launch):
    editor = launch().initialize(clientInfo={"name": "Sublime Text LSP"})
    menu = editor.open("We flew to lond").menu()
    assert menu[0]["label"] == "London"
    assert not any("filterText" in item for item in menu)


@pytest.mark.parametrize("text", ["", "x = ", "import o", 'say("Thank you very ‸")', "# Hi\nif "])
def test_outside_a_comment_there_is_nothing_and_no_reason_to_ask_again(editor, text):
    note = editor.open(text, "python")
    reply = note.request(
        "completion", position=note.position(note.cursor), context={"triggerKind": 1}
    )
    assert reply == {"isIncomplete": False, "items": []}
    assert (note.ghost(), note.hover()) == ([], None)


def test_a_comment_is_completed_and_checked(editor):
    note = editor.open("def seperate(): ...\n\n# We recieve it. Thank you very ", "python")
    assert (note.words()[0], note.underlined()) == ("much", ["recieve"])


@pytest.mark.parametrize("word", ["‸Read", "Re‸ad", "Read‸"])
def test_hover_finds_a_word_of_a_docstring_from_any_of_its_letters(editor, word):
    hover = editor.open(f'"""{word} the file."""', "python").hover()
    assert hover["contents"]["value"].startswith('"Read": ')


def test_hover_gives_no_probability_for_a_misspelling(editor):
    hover = editor.open("It is definately so. We will defin‸ately go.").hover()
    first, *rest = hover["contents"]["value"].splitlines()
    assert first == '"definately" is not a word that the model knows'
    assert [line.split(":")[0] for line in rest] == ["Likeliest"]


def test_no_ghost_text_in_the_middle_of_a_word(editor):
    assert editor.open(HABIT + "We drove over to Ald‸mere").ghost() == []


def test_hover_explains_a_word_in_plain_text(editor):
    note = editor.open("🙂 Thank you **very** mu‸ch.", "markdown")
    hover = note.hover()
    assert note.text[slice(*note.span(hover["range"]))] == "much"
    assert hover["contents"]["kind"] == "plaintext"
    assert '"much": ' in hover["contents"]["value"]
    assert "very much" in hover["contents"]["value"]


@pytest.mark.parametrize("text", ["Run `the co‸de` now.", "One.\n\n‸\n\nTwo.", ""])
def test_no_hover_off_words(editor, text):
    assert editor.open(text, "markdown").hover() is None


@pytest.mark.parametrize(
    ("probability", "shown"),
    [(1, ">99%"), (0.994, "99%"), (0.0312, "3.1%"), (2e-6, "0.0002%"), (1e-9, "<0.0001%")],
)
def test_percent(probability, shown):
    assert percent(probability) == shown
