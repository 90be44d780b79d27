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
    "text", ["- ", "Shop:\n\n  1. ", "> ", "- [ ] ", "A break  ", "One\n\n ", "`the ‸`", "```\nof "]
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


def test_ghost_text_replaces_the_half_typed_word_and_extends_the_selected_item(editor):
    note = editor.open(HABIT + "We drove over to Ald")
    typed = note.range(note.cursor - 3, note.cursor)
    for context in ({}, {"selectedCompletionInfo": {"range": typed, "text": "Aldmere"}}):
        [ghost] = note.ghost(**context)
        assert ghost["insertText"].startswith("Aldmere Cross")
        assert ghost["range"] == typed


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
