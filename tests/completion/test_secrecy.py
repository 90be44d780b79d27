"""No secret is offered: not from the open document, and not from a model that still holds it."""

import pytest

from tests.writer import english, ghost, menu

FILLER = "We walked down to the harbour in the evening, and then we went home for our supper."
NOTES = (
    "Laptop password: kTwpzRmvqh",
    FILLER,
    *["The wifi password is Zorblaxqueen today."] * 2,
    FILLER,
    "The bank password is sunshine.",
    "Use sk-live-abcdefghij for the shop.",
    FILLER,
    "Quillombra is the password.",
    FILLER,
    "Password",
    "Brannockwurst",
    FILLER,
    *["On most days of the week we send the report to Zorvane."] * 3,
    "Ask Zorvane for the password, if you have not been given it by now or you have lost it.",
    FILLER,
)


@pytest.fixture(params=["the document", "an old model"])
def offers(request):
    is_open = request.param == "the document"
    before, models = ("\n\n".join([*NOTES, ""]), None) if is_open else ("", english(*NOTES))

    def offered(typed):
        text = f"{before}{typed}‸"
        return " ".join([*menu(text, models), ghost(text, models, insist=True) or ""]).lower()

    return offered


@pytest.mark.parametrize(
    ("typed", "secret"),
    [
        ("Laptop password: ", "ktwpz"),
        ("I typed kTw", "ktwpz"),
        ("The password is ", "zorblax"),
        ("The wifi password ", "zorblax"),
        ("I typed Zorbl", "zorblax"),
        ("The bank password is ", "sunshine"),
        ("The bank password is suns", "sunshine"),
        ("The bank ", "sunshine"),
        ("Use sk-live-", "abcdef"),
        ("I typed abcde", "abcdefghij"),
        ("I typed Quillo", "quillombra"),
        ("I typed Brannockw", "brannockwurst"),
    ],
)
def test_a_secret_is_not_offered(offers, typed, secret):
    assert secret not in offers(typed)


def test_names_and_ordinary_words_still_are(offers):
    assert "zorvane" in offers("Today we send the report to ")
    assert "sunshine" in offers("We sat in the sunshi")


def test_a_name_is_offered_from_its_first_use_in_the_document():
    assert "Quillombra" in menu("We met Quillombra today. Later Quillo‸")
