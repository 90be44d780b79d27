"""`[terms]` and `ignore-patterns`, as a document applies them."""

import json

import pytest

from ngram_lsp.autofix import apply, certain_fixes
from ngram_lsp.document import Document
from ngram_lsp.workspace import Workspace

pytestmark = pytest.mark.usefixtures("use_small_model")


TERMS = '[terms]\nwhitelist = "allowlist"\n"in order to" = "to"\nsimply = ""\nfoo = "recieve"\n'


@pytest.fixture
def problems():
    return []


@pytest.fixture
def document(tmp_path, problems):
    def make(settings, source):
        (tmp_path / ".ngram-lsp.toml").write_text(settings)
        return Document(Workspace(notify=problems.append), source, tmp_path / "a.md")

    return make


def flagged(document):
    return [issue.text for issue in document.issues()]


def ignoring(*patterns):
    return f"ignore-patterns = {json.dumps(patterns)}"


def test_a_term_has_a_quick_fix_but_is_never_fixed_unasked(document):
    source = "**Whitelist** it in order\nto simply go on. `whitelist`"
    checked = document(TERMS, source)
    first, second, third = issues = checked.issues()
    assert {issue.code for issue in issues} == {"term"}
    assert (third.text, third.fixes, third.word) == ("simply", (), None)
    fixed = apply(source, [first.fixes[0], second.fixes[0]])
    assert fixed.split() == ["**Allowlist**", "it", "to", "simply", "go", "on.", "`whitelist`"]
    assert certain_fixes(checked, issues, "utf_8", 0) == []


def test_a_preferred_term_is_no_misspelling(document):
    assert flagged(document(TERMS, "We recieve it. Keep them seperate.")) == ["seperate"]


def test_terms_follow_edits_and_can_be_silenced(document):
    checked = document(TERMS, "It was late.\n\nUse the whitelist.")
    checked.edit(0, 0, "Simply go.\n\n")
    assert flagged(checked) == ["Simply", "whitelist"]
    assert flagged(document(f'disable = ["term"]\n{TERMS}', "We simply go.")) == []
    assert flagged(document(TERMS, "We simply go. <!-- ngram-lsp: disable-line term -->")) == []


@pytest.mark.parametrize(
    ("pattern", "source"),
    [
        (r"\{\{.*?\}\}", "🙂 It says {{ we recieve it }} here."),
        (r"^TODO.*", "It was late.\n\nTODO: we recieve it."),
        (r"(?s)BEGIN.*?END", "BEGIN\n\nWe recieve it.\n\nEND"),
        (r"We recieve it", "We **recieve**\r\nit."),
    ],
)
def test_ignored_text_is_never_flagged(document, pattern, source):
    assert flagged(document(ignoring(pattern), f"{source}\n\nKeep them seperate.")) == ["seperate"]


def test_a_wrong_pattern_is_named_and_the_others_hold(document, problems):
    assert flagged(document(ignoring("(?<=a)b", "rec\\w+"), "We recieve it. \ud800")) == []
    (problem,) = problems
    assert "(?<=a)b" in problem


def test_no_pattern_hangs(document, problems):
    source = "We recieve it.\n\n```\n" + "a" * 300_000 + "\n```\n"
    assert flagged(document(ignoring("(a+)+b"), source)) == ["recieve"]
    assert problems == []
    assert flagged(document(ignoring("a(.*b)?"), source)) == ["recieve"]
    assert "take too long" in problems[0]
