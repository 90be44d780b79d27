import os

import pytest

from ngram_lsp.autofix import rewrite
from ngram_lsp.errors import UserError

pytestmark = pytest.mark.usefixtures("use_small_model")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.md").write_bytes(b"old")
    return tmp_path / "a.md"


def test_a_file_saved_meanwhile_is_left_alone(file):
    with pytest.raises(UserError, match="changed while"):
        rewrite(file, b"older", b"fixed", None)
    assert [each.read_bytes() for each in file.parent.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX owners")
def test_root_keeps_the_owner_and_others_respect_read_only(file):
    file.chmod(0o444)
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
        rewrite(file, b"old", b"new", None)
        assert (file.stat().st_uid, file.stat().st_gid, file.read_bytes()) == (1234, 5678, b"new")
    else:
        with pytest.raises(PermissionError):
            rewrite(file, b"old", b"new", None)


@pytest.mark.parametrize("new", [b"n", b"newer"])
def test_hard_links_stay_linked(file, new):
    file.with_name("b.md").hardlink_to(file)
    rewrite(file, b"old", new, None)
    assert file.with_name("b.md").read_bytes() == new


def test_extended_attributes_are_kept(file):
    try:
        os.setxattr(file, "user.tag", b"red")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    rewrite(file, b"old", b"new", None)
    assert (file.read_bytes(), os.getxattr(file, "user.tag")) == (b"new", b"red")
