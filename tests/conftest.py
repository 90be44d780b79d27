import lzma
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from ngram_lsp.lm.model import Model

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


@pytest.fixture(scope="session")
def small_model_path(tmp_path_factory):
    """A fixed model of everyday English, for tests that no rebuild of the bundled one may break."""
    path = tmp_path_factory.mktemp("model") / "small.ngram"
    path.write_bytes(lzma.decompress((Path(__file__).parent / "small.ngram.xz").read_bytes()))
    return path


@pytest.fixture(scope="session")
def small_model(small_model_path):
    return Model.open(small_model_path)


@pytest.fixture
def use_small_model(home, small_model_path):
    """Names it in the user's settings, and so for every command, server and API call."""
    path = home / "config" / "ngram-lsp" / "settings.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"model = '{small_model_path}'\n", "utf-8")
    return path
