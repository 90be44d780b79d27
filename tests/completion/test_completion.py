import pytest

from ngram_lsp.completion.caret import caret_at
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language import Language
from ngram_lsp.model.models import Models
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.block import Cursor
from tests.writer import (
    at_cursor,
    complete,
    completer,
    english,
    ghost,
    menu,
    model_of,
    small,
    trusting_ngrams,
)

HARVEST = "Harvest came early. The harvest in Lisbon failed."
MOTTO = "We keep the lanterns of Aldmere burning all night long. "


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Harv‸", "Harvest"),
        ("the harv‸", "harvest"),
        ("HARV‸", "HARVEST"),
        ("in lis‸", "Lisbon"),
    ],
)
@pytest.mark.parametrize("is_personal", [False, True])
def test_capitals_follow_the_writer_and_each_word_comes_once(text, word, is_personal):
    words = menu(text, english(HARVEST) if is_personal else Models(model_of(HARVEST)))
    assert word in words
    assert len({each.lower() for each in words}) == len(words)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("In the long r‸", "run"),
        ("We flew to lond‸", "London"),
        ("Sorry, but i'‸", "I'm"),
        ("It was over. Howe‸", "However"),
        ("He said, “Howe‸", "However"),
        ("PLEASE DO NOT FORG‸", "FORGET"),
        ("We use GitHub. The code is on Gith‸", "GitHub"),
        ("We left the United States for the United ‸", "States"),
        ("We met McTavrish there. Later mctav‸", "McTavrish"),
        ("Zorvane left. Then Zor‸", "Zorvane"),
        ("Then Zor‸\n\nAnd Zorvane left.", "Zorvane"),
        ("She couldn’t find the cook’s ‘best’ pan. He couldn‸", "couldn’t"),
        ("She couldn't find it. He couldn‸", "couldn't"),
        ("He couldn’‸", "couldn’t"),
        ("A well-known fact is well-kn‸", "known"),
        ("I hope to reciev‸", "receive"),
        ("It was a beuatif‸", "beautiful"),
        ("> We did it on behalf\n> ‸of them.", "of"),
    ],
)
def test_the_first_suggestion(text, first):
    assert menu(text)[0] == first


def test_half_a_contraction_is_not_a_word():
    assert "couldn" not in menu("He couldn‸")


@pytest.mark.parametrize(("typed", "word"), [("caf", "café"), ("naï", "naïve")])
def test_only_the_half_typed_word_is_replaced(typed, word):
    models = english(*["We met at a small café with a small naïve painting."] * 2)
    found = complete(*at_cursor(f"🙂 a small {typed}‸", models), Preferences())
    assert (found.typed, found.suggestions[0].word) == (typed, word)


def test_a_sentence_opens_with_a_capital_but_an_abbreviation_ends_none():
    assert all(word[0].isupper() for word in menu("We sell nails and glue. ‸"))
    assert "the" in menu("Bring approx. ten cups, e.g. ‸")
    assert "the" in menu("Bring approx. ‸")


@pytest.mark.parametrize("text", ["in the long ‸", "in the long r‸"])
def test_a_space_keeps_the_context(text):
    assert menu(text, Models(model_of(*["in the long run"] * 20, "a red rose")))[0] == "run"


def test_an_unseen_context_still_gets_words_and_no_markers():
    words = menu("walrus sang ‸", Models(model_of("the kettle boiled")))
    assert (
        {"the", "kettle", "boiled"} <= set(words) <= {"the", "kettle", "boiled", "walrus", "sang"}
    )


def test_markers_in_text_are_never_suggested():
    text = "The price was <s>ten</s> nine, and <unk> marks 12 gaps."
    assert all(word.isalpha() for word in menu("nine, and ‸", Models(model_of(text))))


@pytest.mark.parametrize("text", ["Well,‸", "It ended.‸", "About 12‸", "Call some_na‸", "(this)‸"])
def test_nothing_is_offered_where_no_word_fits(text):
    assert menu(text) == []


def test_the_half_typed_word_is_not_counted():
    assert "zorv" not in menu("We saw zorv‸")
    assert "zorvane" not in menu("We saw zorv‸ane today.")


@pytest.mark.parametrize("slip", ["definately", "defintiely"])
def test_a_misspelling_seen_once_is_not_offered(slip):
    assert slip not in menu(f"We {slip} agree. We defin‸")
    assert slip not in menu("We defin‸", english(f"We {slip} agree."))


def test_a_coined_word_seen_once_is_offered():
    assert menu("We sell flurbolts. The flur‸")[0] == "flurbolts"


def test_an_offensive_word_is_offered_only_to_a_writer_who_uses_it():
    models = Models(model_of("the blasted kettle", language=Language(offensive={"blasted"})))
    assert "blasted" not in menu("the ‸", models) + menu("the blasted‸", models)
    assert "blasted" in menu("He said blasted twice, the bl‸", models)


def test_a_blocked_word_is_never_offered():
    assert "you" not in menu("Thank ‸", blocked=frozenset({"YOU"}))
    assert "Zorvane" not in menu("I met Zorvane and Zor‸", blocked=frozenset({"zorvane"}))
    assert ghost("Thank ‸")
    assert ghost("Thank ‸", blocked=frozenset({"you"})) is None


@pytest.mark.parametrize(
    ("text", "dialect", "wanted", "unwanted"),
    [
        ("My favourite colo‸", "any", "colour", "color"),
        ("My favorite colo‸", "any", "color", "colour"),
        ("It is a matter of colo‸", "uk", "colour", "color"),
        ("We must organi‸", "uk", "organise", "organize"),
        ("We must organi‸", "oxford", "organize", "organise"),
    ],
)
def test_spelling_follows_the_draft_or_the_setting(text, dialect, wanted, unwanted):
    words = menu(text, dialect=dialect)
    assert words[0] == wanted
    assert unwanted not in words


@pytest.mark.parametrize("context", ["I had lunch with", "We sent it to the", "One of the"])
def test_a_name_used_six_times_comes_first(context):
    endings = ["today", "on Monday", "again", "last week", "as planned", "in town"]
    models = english(*(f"{context} Quorvath {ending}." for ending in endings))
    assert menu(f"{context} ‸", models)[0] == "Quorvath"


def test_every_extra_is_blended_in():
    extras = [model_of(*["Ask Quorvath now."] * 3), model_of(*["Ask Quorlin first."] * 3, order=2)]
    assert set(menu("Ask Quor‸", Models(small(), extras))[:2]) == {"Quorvath", "Quorlin"}


def test_the_menu_follows_edits_elsewhere():
    draft, cursor = Draft(english(), ["We met Zorvane.", "Then Zor"]), Cursor(1, "Then Zor", True)
    assert complete(draft, cursor, Preferences()).suggestions[0].word == "Zorvane"
    draft.splice(0, 1, ["We met Zorvik."])
    edited = complete(draft, cursor, Preferences())
    assert "Zorvane" not in dict(edited.suggestions)
    assert edited == complete(Draft(english(), draft.paragraphs), cursor, Preferences())


def test_ghost_text_continues_a_phrase_for_at_most_eight_words():
    def ghost_of(motto, typed):
        return ghost(motto * 9 + typed, Models(trusting_ngrams(model_of(motto * 9))))

    assert ghost_of(MOTTO, "We keep the ‸") == "lanterns of Aldmere burning all night long"
    assert ghost_of(MOTTO, "We keep the lan‸").startswith("lanterns of")
    longer = MOTTO.replace("long", "long for our little boats")
    assert len(ghost_of(longer, "We keep the ‸").split()) == 8


def test_ghost_text_extends_the_selected_item():
    models = Models(model_of(MOTTO * 9))
    assert ghost(MOTTO + "We keep the l‸", models, selected="lanterns").startswith("lanterns of")
    assert ghost("We saw ‸", selected="a") is None


def test_ghost_text_gives_the_next_word_when_it_is_insisted_on():
    models = Models(model_of("We saw a kettle.", "We saw a pilot.", "We saw a walrus."))
    assert ghost("We saw a‸", models, selected="a") is None
    assert ghost("We saw a‸", models, selected="a", insist=True).split()[:-1] == ["a"]


def test_ghost_text_that_saves_no_key_is_not_shown():
    models = Models(model_of(*["We saw a."] * 9))
    assert menu("We saw ‸", models)[0] == "a"
    assert ghost("We saw ‸", models) is None


def test_a_term_that_is_ruled_out_is_never_suggested():
    text = "We thank you very much for the whitelist. " * 9
    models = Models(model_of(text))
    terms = ("whitelist", "allowlist"), ("very much", "")
    assert "whitelist" not in menu("for the ‸", models, terms=terms)
    assert ghost(text + "We thank ‸", models).startswith("you very much")
    assert ghost(text + "We thank ‸", models, terms=terms) == "you very"
    assert "much" in menu("We mu‸", models, terms=terms)


def test_any_limit_is_taken():
    draft, cursor = at_cursor("the ‸", Models(model_of("the kettle boiled")))
    found = completer(draft.models).menu(caret_at(draft, cursor), Preferences(), 10**20)
    assert len(found.suggestions) == 3


def test_ghost_text_leaves_a_missing_capital_to_the_menu():
    assert ghost("We flew to Lond‸").startswith("London")
    assert ghost("We flew to lond‸") is None


@pytest.mark.parametrize("text", ["We saw a ‸", "‸", "Thank ‸you all", "Thank ‸ you all"])
def test_no_ghost_text_when_unsure_or_already_written(text):
    assert ghost(text) is None
