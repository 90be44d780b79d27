"""Which files may be read, and why each of the others is not."""

import os
import random
import shutil
import subprocess

import pytest

from ngram_lsp.selection import select
from ngram_lsp.sources.skips import Reason
from ngram_lsp.workspace import Workspace

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


@pytest.fixture(autouse=True)
def _own_git_settings(home, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("")


def git(root, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *map(str, arguments)]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout


def found(root, *paths, skips=None, workspace=None):
    on_skip = ([] if skips is None else skips).append
    files = select(workspace or Workspace(), [root / path for path in paths or ["."]], on_skip)
    return [file.relative_to(root).as_posix() for file in files]


def test_everything_left_out_has_its_reason(tmp_path):
    make(tmp_path, "b.md", "a/c.md", ".d.md", ".e/f.md", "~$g.docx", "node_modules/h/README.md")
    make(tmp_path, "drafts/i.md", "build/j.md", "k.png")
    (tmp_path / ".gitignore").write_text("build/")
    skips = []
    workspace = Workspace({"exclude": ["drafts/"]})
    assert found(tmp_path, skips=skips, workspace=workspace) == ["b.md", "a/c.md"]
    assert {skip.path.name: skip.reason for skip in skips} == {
        **dict.fromkeys([".d.md", ".e", ".gitignore", "~$g.docx"], Reason.HIDDEN),
        "node_modules": Reason.INSTALLED,
        "drafts": Reason.EXCLUDED,
        "build": Reason.IGNORED,
        "k.png": Reason.NOT_PROSE,
    }


def test_each_gitignore_rules_its_own_folder_and_the_innermost_wins(tmp_path):
    make(tmp_path, "top.md", "a.txt", "build/b.md", "sub/top.md", "sub/keep.txt", "sub/c.txt")
    (tmp_path / ".gitignore").write_bytes(b"\xef\xbb\xbf*.txt\r\n/top.md\r\nbuild/\r\n!\r\n[z-a]")
    (tmp_path / "sub/.gitignore").write_text("!keep.txt\n")
    assert found(tmp_path) == ["sub/keep.txt", "sub/top.md"]


@needs_git
def test_git_is_agreed_with_in_a_repository_and_outside_one(tmp_path):
    names = [
        f"{a}{b}{c}" for a in ("", "a/", "b/") for b in ("", "a/") for c in ("x.md", "y z.txt")
    ]
    plain, repository = tmp_path / "plain", tmp_path / "repository"
    make(plain, *names)
    make(repository, *names)
    git(repository, "init")
    parts, rng = ["*", "**", "a", "b", "*.md", "?", "[^a]", "[a-b]", r"y\ z.*"], random.Random(0)

    def pattern():
        path = "/".join(rng.choices(parts, k=rng.randint(1, 3)))
        return rng.choice(["", "", "/", "!"]) + path + rng.choice(["", "/", " "])

    lists = [["*", "!*/", "!*.md"], ["a/**/"], *([pattern() for _ in range(3)] for _ in range(60))]
    for patterns in lists:
        for root in plain, repository:
            (root / ".gitignore").write_text("\n".join(patterns))
        listed = set(git(repository, "ls-files", "-o", "--exclude-standard").splitlines())
        assert set(found(plain)) == set(found(repository)) == listed - {".gitignore"}, patterns


@needs_git
def test_tracked_files_and_all_of_gits_settings_count(tmp_path, home):
    main, other = tmp_path / "main", tmp_path / "other"
    make(main, "docs/tracked.md")
    git(main, "init")
    git(main, "add", ".")
    git(main, "commit", "-m", "First")
    git(main, "worktree", "add", other)
    make(other, "docs/global.md", "docs/Local.md", "docs/new.md", "docs/inner/a.md")
    git(other / "docs/inner", "init")
    (home / "ignore").write_text("global.md")
    git(main, "config", "--global", "core.excludesFile", home / "ignore")
    git(main, "config", "core.ignoreCase", "true")
    (main / ".git/info/exclude").write_text("local.md\ntracked.md")
    expected = ["docs/new.md", "docs/tracked.md", "docs/inner/a.md"]
    assert found(other) == found(other, "docs") == expected


@needs_git
@posix_only
def test_a_repositorys_settings_run_nothing(tmp_path):
    make(tmp_path, "docs/a.md")
    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    (tmp_path / ".gitattributes").write_text("* filter=mark")
    for key in "core.fsmonitor", "core.pager", "filter.mark.clean":
        git(tmp_path, "config", key, f"touch '{tmp_path}/ran' #")
    (tmp_path / "docs/a.md").write_text("changed")
    assert found(tmp_path, "docs") == ["docs/a.md"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("has_git", [pytest.param(True, marks=needs_git), False])
def test_the_enclosing_repository_is_obeyed_unless_a_path_is_named(tmp_path, monkeypatch, has_git):
    make(tmp_path, ".git/info/exclude", "docs/a.md", "docs/secret.md", "docs/mine.md")
    make(tmp_path, "notes/deep/a.md", "drafts/a.md", ".b.md")
    if has_git:
        git(tmp_path, "init")
    else:
        monkeypatch.setenv("PATH", "")
    (tmp_path / ".gitignore").write_text("docs/secret.md\nnotes/\ndrafts/*")
    (tmp_path / ".git/info/exclude").write_text("mine.md\n")
    assert found(tmp_path, "docs", "drafts") == ["docs/a.md"]
    named = found(tmp_path, "notes/deep", ".b.md", "missing.md")
    assert named == ["notes/deep/a.md", ".b.md", "missing.md"]


def test_an_unreadable_gitignore_keeps_its_folder_private(tmp_path):
    make(tmp_path, "a.md", "sub/secret.md")
    (tmp_path / "sub/.gitignore").write_bytes(b"secret.md\0")
    skips = []
    assert found(tmp_path, skips=skips) == ["a.md"]
    assert [skip[:2] for skip in skips] == [(tmp_path / "sub", Reason.UNREADABLE)]


def test_overlapping_paths_give_each_file_once(tmp_path):
    make(tmp_path, "a/b.md", "c.py")
    assert found(tmp_path, "a/b.md", ".", "a/../a", "c.py") == ["a/b.md", "c.py"]


@posix_only
def test_links_neither_loop_nor_lead_out_nor_reveal_hidden_files(tmp_path):
    make(tmp_path, "in/a.md", "in/.hidden.md", "out/private.md")
    links = {"loop": ".", "self.md": "self.md", "b.md": ".hidden.md", "up": "..", "gone.md": "x"}
    for name, target in {**links, "c.md": "../out/private.md"}.items():
        (tmp_path / "in" / name).symlink_to(target)
    os.mkfifo(tmp_path / "in/pipe.md")
    skips = []
    assert found(tmp_path, "in", skips=skips) == ["in/a.md"]
    assert [skip.path.name for skip in skips if skip.detail] == ["c.md", "up"]


@posix_only
@pytest.mark.parametrize("mark", [None, ".git", ".ngram-lsp", "docs/private/.git"])
@pytest.mark.parametrize(
    "pattern",
    [
        "docs/private/",
        "./docs/private",
        "~/notes/docs/private/",
        "{}/notes/docs/pr*/",
        "~/link/d*/p*",
    ],
)
def test_exclude_takes_whole_paths_and_needs_no_project(
    tmp_path, monkeypatch, config, mark, pattern
):
    monkeypatch.setenv("HOME", str(tmp_path))
    notes = tmp_path / "notes"
    make(notes, "docs/a.md", "docs/private/b.md", *([f"{mark}/x"] if mark else []))
    (tmp_path / "link").symlink_to(notes)
    (notes / "c.md").symlink_to("docs/private/b.md")
    (config / "settings.toml").write_text(f"exclude = ['{pattern.format(tmp_path)}']")
    monkeypatch.chdir(notes)
    assert found(notes, ".", "docs/private", "docs/private/b.md", "c.md") == ["docs/a.md"]


def test_a_pattern_says_nothing_of_the_folders_above(tmp_path):
    make(tmp_path, "home/me/notes/a.md", "home/me/notes/home/b.md")
    workspace = Workspace({"exclude": ["home/", f"/{tmp_path.parts[1]}/"]})
    assert found(tmp_path / "home/me/notes", workspace=workspace) == ["a.md"]


def test_no_project_can_lift_an_exclusion_from_outside_it(project, write, config):
    (config / "settings.toml").write_text('exclude = ["diary.md"]')
    write(".ngram-lsp.toml", 'exclude = ["!diary.md", "vendor/"]')
    make(project, "diary.md", "vendor/.ngram-lsp.toml", "vendor/a.md", "b.md")
    assert found(project, ".", "vendor/a.md") == ["b.md"]


def test_a_pattern_cannot_take_for_ever(project, write):
    write(".ngram-lsp.toml", f"exclude = ['{'*a' * 40}b', '{'**/a/' * 30}b']")
    name = "a/" * 40 + "a" * 100 + ".md"
    write(name)
    assert found(project) == [name]
