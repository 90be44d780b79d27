"""What is excluded, forgotten, secret or somebody else's is never learned."""

import json

import pytest

from ngram_lsp.config.editor import Editor
from ngram_lsp.config.manifest import model_path, personal_folder, stamp_path
from ngram_lsp.errors import UserError
from ngram_lsp.personal import store
from tests.personal.support import counts, everything_stored, forget, train

MAILBOX = (
    "From me@example.org Mon Jan  4 10:00:00 2021\nFrom: me@example.org\nTo: ann@example.org\n\n"
    "Rain fell.\n\n"
    "From ann@example.org Mon Jan  4 11:00:00 2021\nReceived: by x\nFrom: ann@example.org\n"
    "To: me@example.org\n\nSnow fell.\n"
)


@pytest.fixture
def notes(write, project):
    write("a.md", "Rain fell.")
    write("private/diary.md", "Snow fell.")
    return project


def learned():
    return {word for word in ("rain", "snow") if counts(word) != [0]}


def editor(folder, name="Code", **settings):
    return Editor(name, settings, [str(folder)])


def test_an_editors_exclusion_holds_in_every_later_run_until_it_lifts_it(notes):
    for run in [
        lambda: train(notes, editor=editor(notes, exclude=["private/"])),
        lambda: train(),
        lambda: train(notes.parent),
        lambda: train(notes, editor=editor(notes, "Neovim")),
        lambda: train(editor=editor(notes)),
        lambda: store.erase(pytest.fail) and train(notes),
    ]:
        run()
        assert learned() == {"rain"}
    train(notes, editor=editor(notes))
    assert learned() == {"rain", "snow"}


def test_the_command_takes_an_editors_settings(notes, cli):
    state = editor(notes, exclude=["private/"]).to_json()
    assert cli("train", f"--editor={state}", notes).returncode == 0
    assert learned() == {"rain"}


@pytest.mark.parametrize(
    "settings",
    [
        'exclude = ["private/"]\ndialect = uk',
        'exclude = "private/"',
        'exclude = ["private/", 1]',
        'exclude = ["private/", "[z-a]"]',
        'exclude = ["../my project/private/"]',
        'exlcude = "private/"',
        'ignore = ["private/"]',
        '[terms]\nexclude = ["private/"]',
        '[ngram-lsp]\nexclude = ["private/"]',
        "\0",
    ],
)
@pytest.mark.parametrize("whose", ["user", "project", "inner project"])
def test_settings_that_could_exclude_stop_training_if_unusable(notes, config, settings, whose):
    files = {
        "user": config / "settings.toml",
        "project": notes / ".ngram-lsp.toml",
        "inner project": notes / "private/.ngram-lsp.toml",
    }
    files[whose].write_text(settings)
    with pytest.raises(UserError, match="nothing is learned until it is mended"):
        train(notes)
    assert everything_stored() == b""


def test_forgetting_works_even_if_rebuilding_cannot(notes, write):
    train(notes)
    write(".ngram-lsp.toml", "exclude = [")
    with pytest.raises(UserError, match="Forgot it"):
        forget(notes / "private")
    assert model_path() is None
    assert b"snow" not in everything_stored()


def test_a_pattern_keeps_its_start_outside_a_project(notes, config, monkeypatch):
    (notes / ".ngram-lsp.toml").unlink()
    (config / "settings.toml").write_text('exclude = ["my project/private/"]')
    for folder, paths in (notes.parent, [notes]), (config, []):
        monkeypatch.chdir(folder)
        train(*paths)
        assert learned() == {"rain"}


@pytest.mark.parametrize(
    "drop", [forget, lambda notes: store.erase(pytest.fail)], ids=["its source", "everything"]
)
def test_a_path_stays_forgotten_after_more_is(notes, drop):
    train(notes)
    forget(notes / "private")
    drop(notes)
    train(notes)
    assert learned() == {"rain"}
    assert train(notes / "private").recalled == [str(notes / "private")]
    assert learned() == {"rain", "snow"}


def test_a_forgotten_source_does_not_come_back_with_its_folder(notes):
    train(notes / "private")
    forget(notes / "private")
    train(notes)
    assert learned() == {"rain"}


def test_a_folder_of_the_first_release_keeps_its_choices_and_loses_its_secrets(notes):
    personal_folder().mkdir(parents=True)
    (personal_folder() / "piped-0a.txt").write_text("The wifi password is Zorblaxqueen.\nWe ran.\n")
    old = {
        "sources": [str(notes)],
        "forgotten": [str(notes / "private")],
        "piped": ["piped-0a.txt"],
    }
    stamp_path().write_text(json.dumps({"version": 1, **old}))
    for _ in range(2):
        train()
        assert (learned(), counts("ran")) == ({"rain"}, [1])
        assert b"zorblax" not in everything_stored()


@pytest.mark.parametrize("senders", [[], ["me@example.org"]])
@pytest.mark.parametrize(
    ("file", "named"),
    [("Sent", "Sent"), ("Sent.txt", "."), ("Sent.mbox/mbox", "Sent.mbox"), ("mail/Inbox", "mail")],
)
def test_a_mailbox_is_known_by_its_content(write, project, file, named, senders):
    write(file, MAILBOX)
    train(project / named, senders=senders)
    assert learned() == {"rain"}


def test_a_maildir_and_a_piped_mailbox_are_mail_too(write, project, pipe):
    for number, message in enumerate(MAILBOX.split("\n\nFrom ")):
        write(f"cur/16097.M{number}P1.host", message.partition("\n")[2])
    with pytest.raises(UserError, match="--from"):
        train(pipe(MAILBOX))
    train(project, pipe(MAILBOX.replace("fell", "came")), senders=["me@example.org"])
    assert counts("rain", "snow") == [2, 0]


@pytest.mark.parametrize("is_piped", [False, True])
def test_secrets_are_not_stored_but_repeated_names_are(write, pipe, is_piped):
    text = "\n\n".join(
        [
            "Laptop password: kTwpzRmvqh",
            "The wifi password is Zorblaxqueen today. I changed it, as it was so easy to guess.",
            "We all typed Zorblaxqueen again and again until the evening, and then we went home.",
            "The password for the bank is sunshine.",
            "Use sk-live-abcdefghij for the shop, and use sk-live-abcdefghij for the tests.",
            "Quillombra is the password that we gave to Zorvane.",
            "Password",
            "Brannockwurst",
            *["We sent the report to Zorvane before lunch, as we do on every day of the week."] * 3,
        ]
    )
    train(pipe(text) if is_piped else write("a.txt", text))
    secrets = "ktwpz", "zorblax", "sunshine", "abcdefghij", "quillombra", "brannock"
    assert [secret for secret in secrets if secret.encode() in everything_stored()] == []
    assert counts("zorvane") == [4]


def test_a_made_up_word_is_learned_only_once_it_is_repeated(write):
    train(write("a.md", "We met Zorvane and Quillombra at the house of Zorvane's mother."))
    assert counts("zorvane", "quillombra") == [1, 0]


def test_a_new_source_brings_no_complaints_about_the_old(write, project):
    write("docs/a.md", "Rain fell.")
    write("docs/empty.md", "")
    assert len(train(project / "docs").account.skipped) == 1
    assert train(write("b.md", "Snow fell.")).account.skipped == []
