import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Empty settings and data folders, so that no test reads or changes the user's own."""
    folder = tmp_path_factory.mktemp("home")
    for name in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(folder / name.lower()))
    return folder


@pytest.fixture
def cli(tmp_path):
    def run(*args, input=None, cwd=None):
        return subprocess.run(
            [sys.executable, "-m", "ngram_lsp", *map(str, args)],
            input=input or "",
            cwd=cwd or tmp_path,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return run
