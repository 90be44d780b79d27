import os

import pytest

from ngram_lsp.sources.walk import walk

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("")


def found(root, *paths, **options):
    files = walk([root / path for path in paths or ["."]], **options)
    return [file.relative_to(root).as_posix() for file in files]


def test_hidden_and_installed_files_are_left_out(tmp_path):
    make(tmp_path, "b.md", "a/c.md", ".d.md", ".e/f.md", "~$g.docx", "node_modules/h/README.md")
    assert found(tmp_path) == ["b.md", "a/c.md"]


def test_each_gitignore_rules_its_own_folder_and_the_innermost_wins(tmp_path):
    make(tmp_path, "top.md", "a.txt", "build/b.md", "sub/top.md", "sub/keep.txt", "sub/c.txt")
    (tmp_path / ".gitignore").write_bytes(b"\xef\xbb\xbf*.txt\r\n/top.md\r\nbuild/\r\n!\r\n[z-a]")
    (tmp_path / "sub/.gitignore").write_text("!keep.txt\n")
    assert found(tmp_path) == ["sub/keep.txt", "sub/top.md"]


def test_the_enclosing_repository_is_obeyed(tmp_path):
    make(tmp_path, ".git/info/exclude", "docs/a.md", "docs/secret.md", "docs/mine.md")
    (tmp_path / ".gitignore").write_text("docs/secret.md\n")
    (tmp_path / ".git/info/exclude").write_text("mine.md\n")
    assert found(tmp_path, "docs") == ["docs/a.md"]


def test_naming_a_path_overrules_what_hides_it(tmp_path):
    make(tmp_path, ".git/HEAD", "notes/a.md", ".b.md")
    (tmp_path / ".gitignore").write_text("*\n")
    assert found(tmp_path, "notes", ".b.md", "missing.md") == ["notes/a.md", ".b.md", "missing.md"]


def test_an_unreadable_gitignore_keeps_its_folder_private(tmp_path):
    make(tmp_path, "a.md", "sub/secret.md")
    (tmp_path / "sub/.gitignore").write_bytes(b"secret.md\0")
    skipped = []
    assert found(tmp_path, skipped=lambda path, why: skipped.append(path.name)) == ["a.md"]
    assert skipped == ["sub"]


def test_overlapping_paths_give_each_file_once(tmp_path):
    make(tmp_path, "a/b.md", "c.py")
    is_markdown = lambda path: path.suffix == ".md"  # noqa: E731
    files = found(tmp_path, "a/b.md", ".", "a/../a", "c.py", wanted=is_markdown)
    assert files == ["a/b.md", "c.py"]


def test_exclude_prunes_folders(tmp_path):
    make(tmp_path, "a/b.md", "c.md")
    assert found(tmp_path, exclude=lambda path: path.name == "a") == ["c.md"]


@posix_only
def test_links_neither_loop_nor_lead_out_nor_reveal_hidden_files(tmp_path):
    make(tmp_path, "in/a.md", "in/.hidden.md", "out/private.md")
    links = {"loop": ".", "self.md": "self.md", "b.md": ".hidden.md", "up": "..", "gone.md": "x"}
    for name, target in {**links, "c.md": "../out/private.md"}.items():
        (tmp_path / "in" / name).symlink_to(target)
    os.mkfifo(tmp_path / "in/pipe.md")
    skipped = []
    assert found(tmp_path, "in", skipped=lambda path, why: skipped.append(path.name)) == ["in/a.md"]
    assert skipped == ["c.md", "up"]
