import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from ngram_lsp.config import word_lists
from ngram_lsp.errors import UserError
from ngram_lsp.workspace import Workspace


def test_comments_blank_lines_and_decomposed_letters():
    text = "# places\r\n\r\n  Zorvane  # a town\r\nC#\r\nAldme\u0300re"
    assert word_lists.parse(text) == {"Zorvane", "C#", "Aldmère"}


def test_two_editors_add_to_the_users_linked_list(config, tmp_path):
    real = tmp_path / "dotfiles.txt"
    real.write_text("# places\nZorvane\nAldmere")
    (config / "words.txt").symlink_to(real)
    first, second = Workspace(), Workspace()
    assert first.preferences() == second.preferences()
    first.add_word("Quillon")
    second.add_word("Brannock")
    assert (config / "words.txt").is_symlink()
    assert real.read_text() == "# places\nZorvane\nAldmere\nQuillon\nBrannock\n"
    assert first.preferences().accepted == {"Zorvane", "Aldmere", "Quillon", "Brannock"}


def test_writers_at_the_same_moment_lose_nothing(tmp_path):
    words = [f"word{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(word_lists.add, [tmp_path / "new/words.txt"] * 40, zip(words)))
    assert word_lists.parse((tmp_path / "new/words.txt").read_text()) == set(words)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_list_keeps_its_encoding_and_line_ends(tmp_path, encoding):
    file = tmp_path / "words.txt"
    file.write_bytes("Aldmère\r\nZorvane".encode(encoding))
    assert word_lists.add(file, ["Quillón", "ALDMÈRE", "quillón"]) == [True, False, False]
    assert file.read_bytes() == "Aldmère\r\nZorvane\r\nQuillón\r\n".encode(encoding)


@pytest.mark.parametrize(
    ("data", "said"), [(b"\0\x81\x8d" * 9, "is not text"), (b"Aldm\xe8re\n", "Save it as UTF-8")]
)
def test_a_list_that_cannot_take_the_word_is_left_alone(tmp_path, data, said):
    file = tmp_path / "words.txt"
    file.write_bytes(data)
    with pytest.raises(UserError, match=said):
        word_lists.add(file, ["Quillon", "Łódź"])
    assert file.read_bytes() == data


@pytest.mark.parametrize("word", ["", "two words", "a\nb", "#tag", "a\x1b", "a\0", "x" * 500])
def test_only_single_words_are_added(tmp_path, word):
    with pytest.raises(UserError, match="not a single word"):
        word_lists.add(tmp_path / "words.txt", ["Quillon", word])
    assert not (tmp_path / "words.txt").exists()


def test_a_projects_words_stay_in_the_project(workspace, project):
    workspace.add_word("Zorvane", "project", project / "docs/a.md")
    workspace.add_word("Aldmere")
    workspace.block_word("synergy")
    assert (project / ".ngram-lsp/words.txt").read_text() == "Zorvane\n"
    assert workspace.preferences(project / "b.md").accepted == {"Zorvane", "Aldmere"}
    assert workspace.preferences(project.parent / "b.md").accepted == {"Aldmere"}
    assert workspace.preferences(None).blocked == {"synergy"}


def test_a_folder_open_in_the_editor_can_become_a_project(workspace, tmp_path):
    with pytest.raises(UserError, match="in no project"):
        workspace.add_word("Zorvane", "project", tmp_path / "docs/a.md")
    workspace.folders = [tmp_path]
    workspace.add_word("Zorvane", "project", tmp_path / "docs/a.md")
    assert Workspace().preferences(tmp_path / "b.md").accepted == {"Zorvane"}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".ngram-lsp/words.txt", "../elsewhere/words.txt"),
        (".ngram-lsp/words.txt", "../elsewhere/new.txt"),
        (".ngram-lsp/words.txt", ".git/config"),
        (".ngram-lsp", "../elsewhere"),
    ],
)
def test_a_projects_list_cannot_lead_out_of_it(workspace, project, link, target):
    others = project.parent / "elsewhere/words.txt", project / ".git/config"
    for other in others:
        other.parent.mkdir()
        other.write_text("private\n")
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(project / target)
    with pytest.raises(UserError, match="leads"):
        workspace.add_word("Zorvane", "project", project / "a.md")
    assert not workspace.preferences(project / "a.md").accepted
    assert [other.read_text() for other in others] == ["private\n"] * 2
    assert not (project.parent / "elsewhere/new.txt").exists()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no named pipes")
def test_a_list_that_is_a_pipe_is_never_opened(workspace, project, problems):
    (project / ".ngram-lsp").mkdir()
    os.mkfifo(project / ".ngram-lsp/words.txt")
    assert not workspace.preferences(project / "a.md").accepted
    assert "not an ordinary file" in problems[0]
    with pytest.raises(UserError, match="not an ordinary file"):
        workspace.add_word("Zorvane", "project", project / "a.md")
