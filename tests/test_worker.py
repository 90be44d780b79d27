import math
import os
import subprocess
import sys

import psutil
import pytest

from ngram_lsp.errors import UserError
from ngram_lsp.worker import Worker


def test_results_and_errors_come_back():
    with Worker() as worker:
        worker.start(math.sqrt, -1)
        with pytest.raises(ValueError, match=r"math domain|nonnegative"):
            worker.result()
        worker.start(print, "not a reply")
        assert worker.result() is None
        worker.start(os.getpid)
        process = worker.result()
    assert process != os.getpid()
    assert not psutil.pid_exists(process)


def test_a_crash_is_a_clear_error():
    with Worker() as worker:
        worker.start(os._exit, 1)
        with pytest.raises(UserError, match="helper process was stopped"):
            worker.result()


def test_neither_the_callers_script_nor_their_folder_is_run(tmp_path):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "pickle.py").write_text("raise SystemExit")
    (script := tmp_path / "scripts" / "unguarded.py").write_text(
        "from ngram_lsp.worker import Worker\n"
        "with Worker() as worker:\n"
        "    worker.start(abs, -3)\n"
        "    print(worker.result())\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "3\n"
