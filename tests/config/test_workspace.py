import pytest

from ngram_lsp import model_cache
from ngram_lsp.config.manifest import personal_folder, stamp_path
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError
from ngram_lsp.workspace import Workspace

ARPA = "\\data\\\nngram 1=4\n\n\\1-grams:\n-1\t<unk>\n-99\t<s>\n-0.4\t</s>\n-0.3\t{}\n\n\\end\\\n"


def test_refresh_sees_settings_come_change_and_go(workspace, project):
    file, nearer = project / "docs/a.md", project / "docs/.ngram-lsp.toml"
    assert workspace.settings(file).dialect == "any"
    assert not workspace.refresh()
    for change, dialect in [
        (lambda: nearer.write_text('dialect = "uk"'), "uk"),
        (lambda: nearer.write_text('dialect = "oxford"'), "oxford"),
        (nearer.unlink, "any"),
        (lambda: workspace.configure({"dialect": "us"}), "us"),
    ]:
        change()
        assert workspace.refresh()
        assert workspace.settings(file).dialect == dialect
        assert not workspace.refresh()


def test_work_in_a_repository_is_no_change(workspace, tmp_path):
    (tmp_path / ".git").mkdir()
    assert workspace.project_root(tmp_path / "docs/a.md") == tmp_path.resolve()
    workspace.settings(tmp_path / "docs/a.md")
    (tmp_path / ".git/index").touch()
    assert not workspace.refresh()


def test_a_problem_that_comes_back_is_told_again(workspace, problems):
    for sensitivity in "max", "low", "max":
        workspace.configure({"sensitivity": sensitivity})
        workspace.settings()
    assert len(problems) == 2


def test_models_are_shared_and_outlive_other_changes(workspace, project):
    models = workspace.engine().models
    workspace.add_word("Zorvane")
    assert workspace.engine(project / "a.md").models is models


def test_a_shared_model_is_blended_in_and_followed(workspace, project):
    (project / ".ngram-lsp.toml").write_text('shared-model = "ours.arpa"')
    for word in "zorvane", "aldmerian":
        (project / "ours.arpa").write_text(ARPA.format(word))
        workspace.refresh()
        assert workspace.engine(project / "a.md").models.user_words == [word]
    assert not workspace.engine().models.user_models


def test_retraining_and_forgetting_are_picked_up(workspace, cli):
    assert not workspace.engine().models.user_models
    assert cli("train", "-", input="We sailed to Zorvane at dawn. " * 6).returncode == 0
    assert workspace.refresh()
    assert workspace.engine().models.user_words == ["zorvane"]
    assert cli("forget", "--yes").returncode == 0
    assert workspace.refresh()
    assert not workspace.engine().models.user_models


def test_damaged_extras_leave_the_bundled_model_working(workspace, project, problems):
    (project / ".ngram-lsp.toml").write_text('model = "gone.ngram"\nshared-model = "bad.ngram"')
    (project / "bad.ngram").write_bytes(b"\0" * 100)
    personal_folder().mkdir(parents=True)
    stamp_path().write_text("{")
    for name in "a.md", "b.md":
        document = Document(workspace, "We recieve it.", project / name)
        assert [issue.text for issue in document.issues()] == ["recieve"]
    for problem, name in zip(problems, ["gone.ngram", "manifest.json", "bad.ngram"], strict=True):
        assert name in problem


def test_a_missing_model_gives_one_message_that_says_what_to_do(
    workspace, problems, tmp_path, monkeypatch
):
    monkeypatch.setattr(model_cache, "BUNDLED", tmp_path / "english.ngram")
    documents = [Document(workspace, "We recieve it.") for _ in range(2)]
    documents[0].edit(0, 2, "Zorvane")
    assert documents[0].advance()
    assert documents[0].issues() == []
    (problem,) = problems
    assert "english.ngram" in problem
    assert "Reinstall" in problem

    (tmp_path / "english.ngram").write_text(ARPA.format("zorvane"))
    assert workspace.refresh()
    documents[0].reload()
    assert documents[0].draft.paragraphs == ["Zorvane recieve it."]


def test_a_model_asked_for_by_name_has_no_substitute(tmp_path):
    with pytest.raises(UserError, match=r"gone\.ngram"):
        Workspace(model=tmp_path / "gone.ngram").engine()
