import os
import random

import pytest

from ngram_lsp.autofix import apply
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError
from ngram_lsp.workspace import Workspace
from tests.projects import config, problems, project, workspace

__all__ = ["config", "problems", "project", "workspace"]  # fixtures


def flagged(document):
    return [issue.text for issue in document.issues()]


def refreshed(*documents):
    assert documents[0].workspace.refresh()
    for document in documents:
        document.reload()
    return [text for document in documents for text in flagged(document)]


def test_an_unsaved_buffer_is_checked_and_fixed_in_its_markup(workspace):
    source = "🙂 We **recieve** it."
    (issue,) = Document(workspace, source, None, "markdown").issues()
    assert (issue.start, issue.end, issue.code) == (7, 14, "misspelling")
    assert issue.fixes[0].label == 'Change to "receive"'
    assert apply(source, issue.fixes[:1]) == "🙂 We **receive** it."


def test_an_old_finding_has_no_fix_for_new_text(workspace):
    document = Document(workspace, "We recieve it.")
    (old,) = document.issues()
    document.edit(0, 0, "Good news. ")
    assert old.fixes == ()
    assert document.issues()[0].fixes[0].start == 14


def test_an_added_word_clears_its_possessive_in_every_document(workspace, project):
    documents = [
        Document(workspace, "The *goverment*’s plan failed.", project / "a.md"),
        Document(workspace, "They blamed the goverment for it."),
    ]
    assert [document.issues()[0].word for document in documents] == ["goverment"] * 2
    workspace.add_word("goverment")
    assert refreshed(*documents) == []
    assert flagged(Document(Workspace(), "The Goverment’s plan failed.")) == []


def test_an_added_word_overrides_the_dialect(workspace):
    workspace.configure({"dialect": "us"})
    document = Document(workspace, "I like the colour of the walls.")
    assert flagged(document) == ["colour"]
    workspace.add_word("colour")
    assert refreshed(document) == []


def test_an_ignored_finding_stays_ignored_and_others_remain(workspace, project):
    path = project / "docs/a.md"
    document = Document(workspace, "We recieve it today.\n\nThey recieve letters.\n", path)
    workspace.ignore(path, document.issues()[0])
    assert refreshed(document) == ["recieve"]

    moved = project.rename(project.with_name("a clone"))
    source = "# News\r\n\r\nIt came. We *recieve*\r\nit today. Good.\r\n\r\nThey recieve letters."
    (issue,) = Document(Workspace(), source, moved / "docs/a.md").issues()
    assert issue.start == source.rindex("recieve")
    assert len(Document(Workspace(), source, moved / "b.md").issues()) == 2


def test_ignoring_leaves_no_file_in_a_repository_that_has_not_opted_in(workspace, tmp_path, config):
    (tmp_path / ".git").mkdir()
    path = tmp_path / "a.md"
    (issue,) = Document(workspace, "We recieve it.", path).issues()
    workspace.ignore(path, issue)
    workspace.ignore(path, issue)
    assert flagged(Document(Workspace(), "We recieve it.", path)) == []
    assert [each.name for each in tmp_path.iterdir()] == [".git"]
    assert (config / "ignored.jsonl").read_text().count("\n") == 1
    assert os.name == "nt" or (config / "ignored.jsonl").stat().st_mode & 0o077 == 0


def test_the_first_release_of_the_ignore_list_is_still_read(workspace, project):
    (project / ".ngram-lsp").mkdir()
    (project / ".ngram-lsp/ignored.jsonl").write_text(
        '# a quotation\n{"path": "docs/a.md", "code": "misspelling", "before": "we",'
        ' "text": "recieve", "after": "it", "from-a-later-release": 1}\n'
    )
    assert flagged(Document(workspace, "We recieve it.", project / "docs/a.md")) == []


def test_a_damaged_ignore_list_is_named_and_left_alone(workspace, project, problems):
    file = project / ".ngram-lsp/ignored.jsonl"
    file.parent.mkdir()
    file.write_text("\n<<<<<<< HEAD\n")
    (issue,) = Document(workspace, "We recieve it.", project / "a.md").issues()
    assert "ignored.jsonl, line 2" in problems[0]
    with pytest.raises(UserError, match="line 2"):
        workspace.ignore(project / "a.md", issue)
    assert file.read_text() == "\n<<<<<<< HEAD\n"


@pytest.mark.parametrize(
    ("template", "left"),
    [
        ("{0} <!-- ngram-lsp: disable-line -->\n\n{1}", ["seperate"]),
        ("<!-- ngram-lsp: disable-next-line -->\n{0}\n\n{1}", ["seperate"]),
        ("<!-- ngram-lsp: disable -->\n\n{0}\n\n<!-- ngram-lsp: enable -->\n\n{1}", ["seperate"]),
        ("{0}\n\n{1}\n\n<!-- ngram-lsp: disable-file -->", []),
        ("<!-- ngram-lsp: disable-file confused-word -->\n\n{0}", ["recieve"]),
    ],
)
def test_directives(workspace, template, left):
    source = template.format("We recieve it.", "Keep them seperate.")
    assert flagged(Document(workspace, source, None, "markdown")) == left


@pytest.mark.parametrize(
    "setting", ["enabled = false", 'exclude = ["docs/"]', 'disable = ["misspelling"]']
)
def test_settings_take_effect_in_an_open_document(workspace, project, setting):
    document = Document(workspace, "We recieve it.", project / "docs/a.md")
    (project / ".ngram-lsp.toml").write_text(setting)
    assert refreshed(document) == []
    document.edit(0, 2, "They")
    (project / ".ngram-lsp.toml").write_text("")
    assert refreshed(document) == ["recieve"]


def test_declaring_a_macro_rereads_the_document(workspace, project):
    source = r"It was late. \aside{We recieve it.}{Keep them seperate.}"
    document = Document(workspace, source, project / "a.tex")
    for argument, word in (1, "recieve"), (2, "seperate"):
        (project / ".ngram-lsp.toml").write_text(f"prose-macros = {{aside = [{argument}]}}")
        assert refreshed(document) == [word]


def test_after_any_edits_the_issues_are_those_of_a_fresh_document(workspace):
    pieces = ["We recieve it. ", "**", "`", "\n\n", "\r\n", "🙂", "", " ", "```\n", "# ", "&amp;"]
    pieces += ["<!-- ngram-lsp: disable-line -->", "I got a letter form my bank. "]
    source = "We recieve it.\n\nThey lost there keys.\n\n- Keep them seperate.\n\n" * 3
    document, chance = Document(workspace, source, None, "markdown"), random.Random(0)
    for _ in range(60):
        size = len(document.prose.source)
        start = chance.randint(0, size)
        document.edit(start, min(start + chance.choice([0, 0, 1, 9]), size), chance.choice(pieces))
        if chance.random() < 0.3:
            document.advance()
            continue
        fresh = Document(workspace, document.prose.source, None, "markdown")
        found, expected = (
            [(issue.start, issue.end, issue.text, issue.message, issue.fixes) for issue in issues]
            for issues in (document.issues(), fresh.issues())
        )
        assert found == expected
