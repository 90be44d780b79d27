import itertools
import json
import os
import stat
import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.config.manifest import model_path, personal_folder, read_manifest, stamp_path
from ngram_lsp.errors import UserError
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.model.genres import genres_of
from ngram_lsp.personal import retraining, store, writers_text
from ngram_lsp.personal.gain import hold_out
from ngram_lsp.sources.streams import STDIN
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.standalone_model import build_model
from tests.personal.support import counts, everything_stored, forget, train

GERMAN = "Morgen fahren wir mit dem Zug ans Meer."
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")


def test_each_source_is_a_genre_until_it_is_forgotten(write):
    rain, snow = write("a.md", "Rain fell."), write("b.md", "Snow fell all day.")
    train(rain, snow)
    assert [genre.counts.sum() for genre in genres_of(Model.open(model_path()))] == [5, 7]
    forget(snow)
    assert len(genres_of(Model.open(model_path()))) == 1


def test_sources_add_up_and_counts_never_double(write, project):
    rain = write("docs/a.md", "Rain fell.")
    train(rain)
    train(write("b.md", "Snow fell."))
    assert counts("rain", "snow", "fell") == [1, 1, 2]
    train(project, project / "docs/../docs", rain)
    train()
    assert counts("rain", "snow", "fell") == [1, 1, 2]


def test_copies_and_drafts_count_once_but_habits_count_every_time(write, project):
    long = "The harbour was full of boats that evening. " * 5
    write("a.md", f"{long}\n\nKind regards.")
    write("backup/a.txt", f"{long}\n\nKind regards.")
    write("draft.md", f"{long}\n\nSnow fell.\n\nKind regards.")
    assert train(project).copied_words == 82
    assert counts("harbour", "snow", "regards") == [5, 1, 2]


def test_deleted_text_is_gone(write):
    typo, note = write("a.md", "We definately agree."), write("b.md", "Meet at the lighthouse.")
    train(typo, note)
    typo.write_text("We definitely agree.")
    note.unlink()
    train()
    train()
    assert counts("definitely", "agree") == [1, 1]
    assert b"definately" not in everything_stored()
    assert b"lighthouse" not in everything_stored()


def test_a_missing_source_is_named_and_learned_again_when_it_is_back(write, project):
    write("docs/a.md", "Rain fell.")
    train(project / "docs")
    (project / "docs").rename(project / "unmounted")
    [(path, reason)] = train().account.skipped
    assert (path, reason[:7], model_path()) == (project / "docs", "missing", None)
    assert b"rain\n" not in everything_stored()
    (project / "unmounted").rename(project / "docs")
    train()
    assert counts("rain") == [1]


def test_an_empty_file_changes_nothing(write):
    train(write("a.md", "Rain fell."))
    before = everything_stored()
    with pytest.raises(UserError, match=r"empty\.md: holds no prose.*Nothing has changed"):
        train(write("empty.md", ""))
    assert everything_stored() == before


def test_a_file_that_gives_nothing_is_named_once_and_not_remembered(write):
    outcome = train(write("a.md", "Rain fell."), write("b.odt", "Not a zip file."))
    assert [path.name for path, _ in outcome.account.skipped] == ["b.odt"]
    assert train().account.skipped == []


def test_what_is_private_or_not_prose_is_never_learned(write, project):
    write(".gitignore", "ignored.md")
    write(".ngram-lsp.toml", 'exclude = ["vendor/"]')
    hidden = [".hidden.md", "ignored.md", "vendor/a.md", "requirements.txt", "notes"]
    code = [write(name, "# A walrus sang.") for name in ("tool.py", ".env", "id.pem")]
    for name in hidden:
        write(name, "A walrus sang.")
    write(
        "a.md",
        "Pass `walrus` to [the tool](/walrus) at https://example.org/walrus or walrus@example.org."
        "\n\ntoken: qZ81-xx7 or ghp_walrus123\n\n```\nwalrus\n```",
    )
    outcome = train(project, *code, write("script", "#!/bin/walrus"))
    assert outcome.account.files == 1
    assert not any(each in everything_stored() for each in (b"walrus", b"qz81", b"xx7"))


def test_reserved_markers_make_no_sentence_boundaries(write):
    train(write("a.txt", "The price was <s>ten</s> nine, and <unk> marks a gap."))
    assert counts("</s>", "<unk>", "price") == [1, 0, 1]


def test_foreign_paragraphs_are_not_learned(write):
    outcome = train(write("a.md", f"{GERMAN}\n\nWe organize the colour charts."))
    assert (outcome.foreign_paragraphs, counts("fahren", "colour")) == (1, [0, 1])
    with pytest.raises(UserError, match="no text in the model's language"):
        train(write("b.md", GERMAN))


def test_a_source_stays_in_the_language_of_the_model_given_with_it(write, tmp_path):
    build_model([[GERMAN] * 9], tmp_path / "german.ngram", NgramOptions())
    train(write("a.md", GERMAN), base=tmp_path / "german.ngram")
    train(write("b.md", "Rain fell."))
    assert counts("fahren", "rain") == [1, 1]


def test_every_way_of_saving_a_text_gives_the_same_model(project):
    text = "The naïve café owner couldn’t say “no”. Rain fell all day.\n\nWe recieve it.\n"
    wrapped = "\n\n".join(textwrap.fill(part, 20) for part in text.split("\n\n"))
    forms = [
        *(text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        text.replace("\n", "\r\n").encode(),
        text.translate(str.maketrans("’“”", '\'""')).encode(),
        unicodedata.normalize("NFD", text).encode(),
        wrapped.encode(),
    ]
    models = set()
    for data in forms:
        (project / "a.txt").write_bytes(data)
        train(project)
        models.add(model_path().read_bytes())
    assert len(models) == 1
    assert counts("naïve", "couldn't") == [1, 1]


def test_piped_text_outlasts_rebuilds_without_its_secrets_until_forgotten(write, pipe):
    for _ in range(2):
        train(pipe("The walrus has key qZ81-xx7 and card 4111111111111111."))
    train(write("a.md", "Rain fell."))
    assert counts("walrus", "rain", "<gap>", "<num>") == [1, 1, 1, 1]
    assert not any(each in everything_stored() for each in (b"qz81", b"4111111"))

    train(pipe("A seal sang."))
    forget(personal_folder() / read_manifest().piped[0])
    assert (counts("seal"), b"walrus" in everything_stored()) == ([1], False)
    forget(STDIN)
    assert (counts("rain"), b"seal" in everything_stored()) == ([1], False)


def test_a_path_inside_a_source_stays_forgotten_until_it_is_named(write, project):
    write("a.md", "Rain fell.")
    walrus, _ = write("docs/b.md", "A walrus sang."), write("docs/c.md", "A seal sang.")
    train(project, walrus)
    forget(project / "docs")
    train(project)
    assert counts("rain", "walrus", "seal") == [1, 0, 0]
    train(walrus)
    assert counts("walrus", "seal") == [1, 0]
    train(project / "docs")
    assert counts("walrus", "seal") == [1, 1]


def test_forgetting_a_folder_drops_the_sources_under_it(write, project):
    train(write("docs/a.md", "Rain fell."))
    with pytest.raises(UserError, match="is not remembered"):
        forget(project / "doc")
    manifest = forget(project).manifest
    assert (manifest.model, manifest.sources) == (None, [])


def test_options_are_remembered_until_others_are_given(write):
    def meta():
        return [Model.open(model_path()).meta[key] for key in ("order", "prune")]

    train(write("a.md", "Rain fell."), options={"order": 2, "prune": (0, 1)})
    train()
    assert meta() == [2, [0, 1]]
    train(reset=True)
    assert meta() == [NgramOptions.order, []]


def test_only_the_writers_mail_is_learned(write, project):
    write("a.eml", "Received: by x\nFrom: ann@example.org\n\nA walrus sang.")
    write("b.eml", "Received: by x\nFrom: me@example.org\n\nRain fell.")
    train(project, senders=["me@example.org"])
    train()
    assert counts("rain", "walrus") == [1, 0]


def test_a_file_past_the_limit_is_named_and_the_rest_is_learned(write, project, monkeypatch):
    monkeypatch.setattr(writers_text, "MOST_WORDS", 5)
    write("a.md", "A walrus sang all day long.")
    write("b.md", "Rain fell.")
    [(path, reason)] = train(project).account.skipped
    assert (path.name, "limit" in reason, counts("rain", "walrus")) == ("a.md", True, [1, 0])


def test_a_failed_run_leaves_all_as_it_was(write, pipe, monkeypatch):
    def fill_the_disk(documents, path, *rest):
        path.write_bytes(b"half a model")
        raise OSError("No space left on device")

    train(write("a.md", "Rain fell."))
    before = everything_stored()
    monkeypatch.setattr(retraining, "build_personal", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        train(pipe("Snow fell."))
    assert everything_stored() == before


def test_a_model_that_cannot_be_deleted_yet_goes_at_the_next_run(write, monkeypatch):
    def refuse(path, missing_ok=False):
        if path == first:
            raise PermissionError("mapped by a server on Windows")
        unlink(path, missing_ok)

    train(write("a.md", "Rain fell."))
    first, unlink = model_path(), Path.unlink
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", refuse)
        windows.setattr(store, "_RETRY_PAUSES", [0])
        train(write("b.md", "Snow fell."))
    assert (counts("snow"), store.spare_files()) == ([1], [first])
    train()
    assert not first.exists()


def test_a_manifest_from_a_newer_release_is_left_alone(write):
    train(write("a.md", "Rain fell."))
    stamp_path().write_text(json.dumps({"version": 99, "anything": "else"}))
    before = everything_stored()
    with pytest.raises(UserError, match="newer"):
        train()
    assert everything_stored() == before


@posix_only
def test_only_the_owner_can_read_what_is_stored(pipe):
    train(pipe("Rain fell."))
    paths = [personal_folder(), *personal_folder().iterdir()]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700] + [0o600] * 4


@posix_only
def test_a_source_that_becomes_a_link_is_not_followed(write, project):
    note = write("a.md", "Rain fell.")
    train(note)
    note.unlink()
    note.symlink_to(write("private.md", "A walrus sang."))
    [(_, reason)] = train().account.skipped
    assert (reason[:10], model_path()) == ("now a link", None)
    assert forget(note).manifest.sources == []


@given(st.lists(st.lists(st.integers(1, 30), min_size=1, max_size=4), min_size=1, max_size=9))
def test_held_out_text_is_a_small_part_that_the_trial_never_sees(sizes):
    numbers = itertools.count()
    documents = [[" ".join(f"w{next(numbers)}." for _ in range(n)) for n in each] for each in sizes]
    kept, held_out = hold_out(documents)
    total = sum(map(sum, sizes))
    assert sorted(" ".join(itertools.chain(*kept, held_out)).split()) == sorted(
        f"w{n}." for n in range(total)
    )
    assert words_in(held_out) <= total / 5
