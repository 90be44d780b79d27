import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import unicodedata
from pathlib import Path

import pytest
from click.utils import _expand_args

from ngram_lsp.cli import _checking, _with_patterns_attached
from ngram_lsp.document import Document
from ngram_lsp.sources import text_files
from ngram_lsp.text import formats
from ngram_lsp.workspace import Workspace
from tests.cli.checking import CLEAN, TYPO, check, found, write

LETTER = (
    "I got a letter form my bank. They lost there keys at the café. We’ll recieve it.\n\n"
    "That’s all for today.\n"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def test_three_statuses_under_a_projects_settings():
    write(".ngram-lsp.toml", 'dialect = "uk"')
    write("clean.md", CLEAN)
    write("typo.md", "I like the color of the walls.")
    clean, typo, missing = (check(name) for name in ("clean.md", "typo.md", "missing.md"))
    assert (clean.exit_code, typo.exit_code, missing.exit_code) == (0, 1, 2)
    assert clean.output == ""
    assert missing.stderr.startswith("Error: missing.md: ")
    assert check("--dialect", "us", "typo.md").exit_code == 0


def test_hints_alone_pass():
    write(".ngram-lsp.toml", "highlight-below = 0.01")
    assert {entry["code"] for entry in found("-", input=CLEAN)} == {"improbable-phrase"}
    assert check("-", input=CLEAN).exit_code == 0


def test_disable_adds_to_the_setting():
    write(".ngram-lsp.toml", 'disable = ["confused-word"]')
    assert [entry["code"] for entry in found("-", input=LETTER)] == ["misspelling"]
    assert found("-", "--disable", "misspelling", input=LETTER) == []


def test_files_checked_together_get_the_findings_that_they_get_alone(monkeypatch):
    monkeypatch.setattr(_checking, "_BATCH_FILES", 4)
    write("other/.ngram-lsp.toml", "")
    write("other/.ngram-lsp/words.txt", "recieve")
    files = {"a.md": LETTER, "b.md": "", "c.md": TYPO * 3, "other/d.md": LETTER, "other/e.md": TYPO}
    for name, text in files.items():
        write(name, text)
    assert found() == [entry for name in files for entry in found(name)] != []


def test_json_counts_lines_and_code_points_from_one():
    (entry,) = found("-", input="A line.\r\n\r\n\f🙂 We recieve it.")
    assert "receive" in entry.pop("message")
    assert entry.pop("suggestions")[0] == "receive"
    assert entry == {"path": "-", "line": 3, "column": 7, "code": "misspelling", "text": "recieve"}
    assert found("-", input="") == []


def test_what_was_added_or_ignored_in_the_editor_holds():
    source = "We recieve it.\n\nKeep them seperate.\n\nIt is definately late.\n"
    write("a.md", source)
    workspace = Workspace()
    first, second, third = Document(workspace, source, Path("a.md")).issues()
    workspace.ignore(Path("a.md"), first)
    workspace.add_word(second.word)
    assert [(entry["text"], entry["message"]) for entry in found()] == [(third.text, third.message)]


def test_the_same_findings_however_the_text_was_saved():
    wrapped = "\n\n".join(textwrap.fill(part, 20) for part in LETTER.split("\n\n"))
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        write(f"{encoding}.md", LETTER, encoding)
    write("big-endian.md", "\ufeff" + LETTER, "utf-16-be")
    write("crlf.md", LETTER.replace("\n", "\r\n"))
    write("cr.md", LETTER.replace("\n", "\r"))
    write("straight.md", LETTER.replace("’", "'"))
    write("moved-nfd.md", unicodedata.normalize("NFD", LETTER))
    write("moved-wrapped.md", wrapped)
    by_file = {}
    for entry in found():
        by_file.setdefault(entry.pop("path"), []).append(entry)
    expected = by_file["utf-8.md"]
    assert [entry["suggestions"][0] for entry in expected] == ["from", "their", "receive"]
    assert len(by_file) == 10
    for name, entries in by_file.items():
        moved = {"line": 0, "column": 0} if name.startswith("moved") else {}
        assert [entry | moved for entry in entries] == [entry | moved for entry in expected], name


def test_folders_and_excludes():
    write(".ngram-lsp.toml", 'exclude = ["drafts/"]')
    write(".gitignore", "build/\n")
    for name in "a.md", "b.txt", "c.py", "docs/d.md", "drafts/e.md", "build/f.md", ".hidden/g.md":
        write(name, f"# {TYPO}")

    def paths(*args):
        return [entry["path"] for entry in found(*args)]

    assert paths() == ["a.md", "b.txt", "docs/d.md"]
    assert paths(".", "a.md", "--exclude", "*.txt", "--exclude", "/docs") == ["a.md"]
    assert paths("c.py", "drafts/e.md") == ["c.py"]
    assert check("drafts/e.md").exit_code == 0
    assert check("--exclude", "[z-a]").exit_code == 2


def test_what_is_skipped_is_summed_up_and_can_be_listed():
    write(".ngram-lsp.toml", 'exclude = ["drafts/"]')
    write("off/.ngram-lsp.toml", "enabled = false")
    for name in "a.md", "b.py", "c.py", "d.docx", "drafts/e.md", "off/f.md":
        write(name, CLEAN)
    result = check("--format", "json")
    (line,) = result.stderr.splitlines()
    assert line.startswith("Skipped 6 files and 1 folder: ")
    assert "source code (2)" in line
    assert "--list-skipped" in line
    assert result.exit_code == 0
    assert {
        "Skipped b.py: source code",
        "Skipped drafts: excluded",
        "Skipped off/f.md: checking is turned off in its settings",
    } < set(check("--list-skipped").stderr.splitlines())
    assert "excluded (1)" in check("drafts/e.md").stderr


def test_windows_expands_paths_but_not_patterns():
    write("gen/a.md", TYPO)
    write("gen/b.md", TYPO)
    write("c.md", TYPO)
    check(*_expand_args(_with_patterns_attached(["--fix", "--exclude", "gen/*", "*.md", "gen"])))
    texts = [Path(name).read_text() for name in ("gen/a.md", "gen/b.md", "c.md")]
    assert texts == [TYPO, TYPO, CLEAN]


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_closed_standard_input_is_one_line():
    command = ["sh", "-c", '"$0" -m ngram_lsp check - <&-', sys.executable]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stderr) == (2, "Error: Standard input is closed.\n")


def test_standard_input_can_be_given_a_name_or_a_format():
    source = "% We recieve it.\n"
    assert found("-", "--stdin-filename", "a.txt", input=source)[0]["path"] == "a.txt"
    assert found("-", "--stdin-filename", "a.tex", input=source) == []
    assert found("-", "--language", "latex", input=source) == []
    assert check("-", "--language", "latx", input=source).exit_code == 2


def test_bad_files_are_named_and_the_rest_still_checked(monkeypatch):
    monkeypatch.setattr(text_files, "LARGEST_FILE", 1 << 20)
    write("binary.md", "\0\1\2" * 20)
    write("huge.md", CLEAN * 80_000)
    write("typo.md", TYPO)
    result = check("--format", "json", "binary.md", "huge.md", os.devnull, "typo.md")
    assert result.exit_code == 2
    assert len(json.loads(result.stdout)) == 1
    binary, huge, device = result.stderr.splitlines()
    assert "binary.md is not text" in binary
    assert "huge.md is larger than the limit of 1 MB" in huge
    assert "not an ordinary file" in device


def test_a_wrong_setting_fails_the_run_and_holds_back_fixes():
    write(".ngram-lsp.toml", 'exclud = ["a.md"]')
    write("a.md", TYPO)
    result = check("--fix")
    assert result.exit_code == 2
    assert 'Did you mean "exclude"?' in result.stderr
    assert "recieve" in result.stdout
    assert Path("a.md").read_text() == TYPO


def test_a_missing_model_is_one_line():
    result = check("--model", "gone.ngram", "--format", "json", "-", input=TYPO)
    assert (result.exit_code, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    assert "gone.ngram" in line
    assert "ngram-lsp train -o" in line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fix_keeps_encoding_line_ends_and_permissions(encoding):
    source = "At the café.\r\n\nWe **recieve** it.\r\n\r\n`recieve` stays"
    write("a.md", source, encoding)
    Path("a.md").chmod(0o750)
    mode = Path("a.md").stat().st_mode
    result = check("--fix")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "1 fixed" in result.stderr
    assert Path("a.md").read_bytes() == source.replace("*recieve", "*receive").encode(encoding)
    assert Path("a.md").stat().st_mode == mode
    assert list(Path().iterdir()) == [Path("a.md")]


def test_fix_reports_what_is_left_where_it_now_stands():
    write(".ngram-lsp.toml", "highlight-below = 1e-6")
    write("a.md", "It happend again. Thank you very walrus.")
    left = found("--fix")
    text = Path("a.md").read_text()
    assert text == "It happened again. Thank you very walrus."
    assert left == found()
    assert "walrus" in left[-1]["text"]


def test_fix_writes_through_a_link_but_never_out_of_the_project():
    write(".ngram-lsp.toml", "")
    write("docs/inside.md", TYPO)
    write("../outside.md", TYPO)
    Path("a.md").symlink_to("docs/inside.md")
    Path("b.md").symlink_to("../outside.md")
    result = check("--fix", "a.md", "b.md")
    assert result.exit_code == 2
    assert "b.md leads outside the project" in result.stderr
    assert Path("a.md").is_symlink()
    assert (Path("a.md").read_text(), Path("b.md").read_text()) == (CLEAN, TYPO)


def test_fix_as_a_filter():
    assert check("--fix", "-", input=TYPO).stdout == CLEAN
    assert check("--fix", "-", input=CLEAN).stdout == CLEAN


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_diff_applies_and_does_what_fix_does():
    files = {
        "a b.md": ("At the café.\r\n\r\n" + TYPO.strip(), "cp1252"),
        "café.md": (TYPO + "\nA clean line.\n" * 9 + TYPO, "utf-8-sig"),
    }
    for name, saved in files.items():
        write(name, *saved)
    result = check("--diff", str(Path.cwd()))
    assert result.exit_code == 1
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=result.stdout_bytes, check=True)
    for name, (text, encoding) in files.items():
        assert Path(name).read_bytes() == text.replace("recieve", "receive").encode(encoding)


def test_checking_imports_nothing_heavy():
    write("a.md", TYPO)
    command = [sys.executable, "-X", "importtime", "-m", "ngram_lsp", "check", "a.md"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"rich", "pygls", "lsprotocol", "scipy", "pygments", "filelock"}


def test_the_pre_commit_hooks_pick_the_files_that_a_folder_walk_would():
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    prose, code = re.findall("^  files: (.*)", hooks, re.M)
    (unwanted,) = re.findall("^  exclude: (.*)", hooks, re.M)
    names = [f"docs/a{end}" if end[0] == "." else end for end in formats._BY_FILE if "_" not in end]
    names += "A.MD", "dev-requirements.txt", "functional-requirements.txt", "src/CMakeLists.txt"
    for name in names:
        picked = re.search(prose, name) and not re.search(unwanted, name)
        assert bool(picked) == formats.knows(name), name
        assert bool(re.search(code, name)) == formats.knows_code(name), name
