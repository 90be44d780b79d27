import pytest

from ngram_lsp.config.paths import config_folder
from ngram_lsp.workspace import Workspace


@pytest.fixture
def problems():
    return []


@pytest.fixture
def workspace(problems):
    return Workspace(notify=problems.append)


@pytest.fixture
def project(tmp_path):
    root = tmp_path.resolve() / "my project"
    (root / "docs").mkdir(parents=True)
    (root / ".ngram-lsp.toml").touch()
    return root


@pytest.fixture
def config():
    config_folder().mkdir(parents=True)
    return config_folder()
