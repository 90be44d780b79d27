"""No command overwrites a file that it did not make, or leaves a part of one."""

import gzip
import os
import stat
import subprocess
import sys

import pytest

import ngram_lsp
from ngram_lsp import files
from ngram_lsp.errors import UserError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file systems")
NOTE = files.Output("a note", lambda path: path.read_bytes().startswith(b"note"))
KENLM = b"\\data\\\nngram 1=3\n\n\\1-grams:\n-1\t<unk>\n0\t<s>\n-0.4\t</s>\n\n\\end\\\n"


@pytest.fixture(scope="module")
def model():
    return ngram_lsp.train("Rain fell. Snow fell.", order=2, lm_only=True)


def python(code, *arguments, **options):
    prelude = "import sys; from pathlib import Path; from ngram_lsp import files; "
    command = [sys.executable, "-c", prelude + code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize("method", ["save", "export"])
@pytest.mark.parametrize(
    "data", [b"My thesis.", KENLM, gzip.compress(KENLM, mtime=0), b"\x1f\x8b cut"]
)
def test_a_model_is_never_written_over_anything_else(model, tmp_path, method, data):
    (tmp_path / "thesis").write_bytes(data)
    (tmp_path / "link").symlink_to("thesis")
    for name in "thesis", "link":
        with pytest.raises(UserError, match="left alone"):
            getattr(model, method)(tmp_path / name)
    assert (tmp_path / "thesis").read_bytes() == data


@pytest.mark.parametrize(
    ("method", "name"), [("save", "m"), ("export", "m.arpa"), ("export", "m.arpa.gz")]
)
def test_our_own_output_is_replaced_and_keeps_its_permissions(model, tmp_path, method, name):
    file = tmp_path / name
    file.touch(0o640)
    mode = file.stat().st_mode
    for _ in range(2):
        getattr(model, method)(file)
    assert "rain" in ngram_lsp.load(file).vocabulary
    assert (file.stat().st_mode, list(tmp_path.iterdir())) == (mode, [file])


def test_a_plot_replaces_only_a_plot(cli, tmp_path):
    text = "Rain fell. Snow fell. Hail fell.\n" * 9
    (tmp_path / "corpus.txt").write_text(text)
    runs = [cli("compare", "corpus.txt", "--order=1", "-o", to) for to in ("p", "p", "corpus.txt")]
    assert [run.returncode for run in runs] == [0, 0, 2]
    assert (tmp_path / "corpus.txt").read_text() == text


@linux_only
def test_a_pipe_or_a_folder_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in tmp_path / "pipe", tmp_path:
        with pytest.raises(UserError, match="left alone"):
            NOTE.destination(path)


def test_a_file_saved_during_the_work_is_kept(tmp_path):
    with pytest.raises(UserError, match="left alone"), NOTE.writing(tmp_path / "a"):
        (tmp_path / "a").write_text("mine")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@linux_only
@pytest.mark.parametrize("has_nameless_files", [True, False])
def test_a_killed_writer_leaves_nothing_for_others_to_read(tmp_path, has_nameless_files):
    killed = python(
        f"import os; {has_nameless_files} or delattr(os, 'O_TMPFILE')\n"
        "with files.replacing(Path(sys.argv[1])) as file:\n"
        "    file.write(b'private'); file.flush(); os.kill(os.getpid(), 9)",
        tmp_path / "a",
    )
    assert killed.returncode == -9
    modes = [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()]
    assert modes == ([] if has_nameless_files else [0o600])
    with NOTE.writing(tmp_path / "a") as file:
        file.write(b"note")
    assert list(tmp_path.iterdir()) == [tmp_path / "a"]


@linux_only
@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("function", ["append", "overwrite"])
def test_a_full_disk_changes_nothing(tmp_path, function, is_linked):
    (tmp_path / "a").write_text("Zorvane\n")
    if is_linked:
        (tmp_path / "b").hardlink_to(tmp_path / "a")
    done = python(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (12, 12)); "
        f"files.{function}(Path(sys.argv[1]), b'recievership and more')",
        tmp_path / "a",
    )
    assert f"{tmp_path / 'a'}'" in done.stderr
    assert {path.read_text() for path in tmp_path.iterdir()} == {"Zorvane\n"}


@linux_only
@pytest.mark.parametrize("is_linked", [False, True])
@pytest.mark.parametrize("new", [b"less", b"a good deal more"])
def test_overwriting_keeps_links_permissions_and_attributes(tmp_path, is_linked, new):
    file = tmp_path / "a"
    file.write_text("old text")
    file.chmod(0o640)
    try:
        os.setxattr(file, "user.tag", b"red")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    if is_linked:
        (tmp_path / "b").hardlink_to(file)
    files.overwrite(file, new)
    assert {path.read_bytes() for path in tmp_path.iterdir()} == {new}
    assert (os.getxattr(file, "user.tag"), stat.S_IMODE(file.stat().st_mode)) == (b"red", 0o640)
