import os

import pytest

from ngram_lsp.autofix import confident_fixes, rewrite
from ngram_lsp.document import Document
from ngram_lsp.errors import UserError


def test_only_sure_fixes_that_do_not_overlap_are_chosen(workspace):
    (issue,) = Document(workspace, "We recieve it.").issues()
    assert confident_fixes([issue, issue], "utf_8", issue.confidence) == [issue.fixes[0]]
    assert confident_fixes([issue], "utf_8", issue.confidence + 1e-9) == []


def test_a_runner_up_or_a_letter_outside_the_encoding_is_never_applied(workspace):
    (issue,) = Document(workspace, "We recieve it.").issues()
    best = issue.fixes[0]
    issue.fixes = (best._replace(new_text="relieve", suggestion="relieve"),)
    assert confident_fixes([issue], "utf_8", 0) == []
    issue.fixes = (best._replace(new_text="reçeivő"),)
    assert confident_fixes([issue], "cp1252", 0) == []


def test_a_file_saved_meanwhile_is_left_alone(tmp_path):
    file = tmp_path / "a.md"
    file.write_bytes(b"newer")
    with pytest.raises(UserError, match="changed while"):
        rewrite(file, b"older", b"fixed", None)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"newer"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX owners")
def test_root_keeps_the_owner_and_others_respect_read_only(tmp_path):
    file = tmp_path / "a.md"
    file.write_bytes(b"old")
    file.chmod(0o444)
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
        rewrite(file, b"old", b"new", None)
        assert (file.stat().st_uid, file.stat().st_gid, file.read_bytes()) == (1234, 5678, b"new")
    else:
        with pytest.raises(PermissionError):
            rewrite(file, b"old", b"new", None)
