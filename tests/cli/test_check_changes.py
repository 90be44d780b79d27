import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.cli._repository import changed_lines
from tests.cli.checking import CLEAN, TYPO, check, found, write

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

pytestmark = pytest.mark.usefixtures("use_small_model")


OLD = "Keep them seperate.\n\nIt was late.\n"


def git(*args, check=True):
    identity = "-c", "user.name=A", "-c", "user.email=a@example.org"
    return subprocess.run(["git", *identity, *args], check=check, capture_output=True, text=True)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git("init")
    write("docs/café a.md", OLD)
    write("same.md", OLD)
    git("add", ".")
    git("commit", "-m", "Start")


def places(*args, **named):
    return [(entry["path"], entry["line"]) for entry in found(*args, **named)]


def test_since_reports_changed_lines_and_new_files():
    assert (check("--since", "HEAD").exit_code, places("--since", "HEAD")) == (0, [])
    write("docs/café a.md", f"{TYPO}\n{OLD}")
    git("commit", "-am", "More")
    write("new.md", TYPO)
    assert places("--since", "HEAD") == [("new.md", 1)]
    assert places("--since", "HEAD~") == [("new.md", 1), ("docs/café a.md", 1)]
    os.chdir("docs")
    assert places("--since", "HEAD~") == [("café a.md", 1)]


def test_a_changed_line_is_judged_in_its_document():
    write("a.md", "```\ncode\n```\n")
    git("add", ".")
    git("commit", "-m", "Code")
    write("a.md", f"```\n{TYPO}```\n")
    assert places("--since", "HEAD") == []


def test_a_new_name_encoding_or_line_end_changes_no_line():
    git("mv", "same.md", "moved.md")
    write("moved.md", OLD + TYPO)
    write("docs/café a.md", OLD.replace("\n", "\r\n"), "utf-16")
    assert places("--since", "HEAD") == [("moved.md", 4)]


def test_an_unsaved_buffer_is_compared_with_its_file():
    arguments = "--since", "HEAD", "--stdin-filename", "same.md", "-"
    assert places(*arguments, input=OLD + TYPO) == [("same.md", 4)]


def test_staged_reads_the_index_and_not_the_working_files():
    write("same.md", OLD + TYPO)
    write("gone.md", TYPO)
    write("tool.py", f"# {TYPO}")
    git("add", ".")
    write("same.md", "\n\n" + OLD + CLEAN)
    write("docs/café a.md", TYPO)
    write("untracked.py", "")
    Path("gone.md").unlink()
    assert places("--staged") == [("same.md", 4), ("gone.md", 1)]
    assert places("--staged", "docs") == []
    assert "Skipped 1 file: source code (1)." in check("--staged").stderr


def test_staged_before_the_first_commit():
    git("checkout", "--orphan", "other")
    assert places("--staged") == [("same.md", 1), ("docs/café a.md", 1)]


def test_fix_keeps_to_changed_lines_and_to_files_that_are_wholly_staged():
    write("same.md", OLD + TYPO)
    write("partly.md", TYPO)
    git("add", ".")
    write("partly.md", TYPO * 2)
    result = check("--staged", "--fix")
    assert "partly.md is not fixed, as it has changes that are not staged" in result.stderr
    assert (Path("same.md").read_text(), Path("partly.md").read_text()) == (OLD + CLEAN, TYPO * 2)


@pytest.mark.skipif(os.name == "nt", reason="a shell script")
def test_as_a_hook_it_sees_what_commit_all_would_commit():
    write(".git/hooks/pre-commit", f'#!/bin/sh\n"{sys.executable}" -m ngram_lsp check --staged\n')
    Path(".git/hooks/pre-commit").chmod(0o755)
    write("same.md", OLD + TYPO)
    assert "same.md:4:4" in git("commit", "-am", "More", check=False).stderr
    write("same.md", OLD + CLEAN)
    git("commit", "-am", "More")


@pytest.mark.parametrize("revision", ["nowhere", "--output=x", ""])
def test_a_wrong_revision_is_an_error(revision):
    result = check(f"--since={revision}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f'no revision "{revision}"' in result.stderr


def test_outside_a_repository(tmp_path_factory):
    result = check("--staged", str(tmp_path_factory.mktemp("elsewhere")))
    assert result.exit_code == 2
    assert "is in no git repository" in result.stderr


def test_nothing_that_the_repository_names_is_run():
    git("mv", "same.md", "moved.md")
    write("moved.md", OLD + TYPO)
    git("add", ".")
    write("docs/café a.md", OLD + TYPO)
    write(".gitattributes", "* filter=x diff=x\n")
    keys = "core.fsmonitor core.pager diff.external diff.x.textconv filter.x.clean filter.x.smudge"
    for key in keys.split():
        git("config", key, "touch ran; cat")
    assert places("--staged") == [("moved.md", 4)]
    assert len(places("--since", "HEAD")) == 2
    assert not Path("ran").exists()


@given(st.lists(st.tuples(st.sampled_from(["kept", "added", "dropped"]), st.booleans())))
def test_the_changed_lines_are_the_added_ones(edits):
    lines = [(kind, f"{n}\n" + "\n" * has_gap) for n, (kind, has_gap) in enumerate(edits)]
    old = "".join(line for kind, line in lines if kind != "added")
    new = [(kind, line) for kind, line in lines if kind != "dropped"]
    changed, offset = changed_lines(old, "".join(line for _, line in new)), 0
    for kind, line in new:
        assert changed.overlap(offset, offset + 1) == (kind == "added")
        offset += len(line)
