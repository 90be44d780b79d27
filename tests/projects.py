"""Fixtures for a project, the user's config folder and a workspace that sees both."""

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


@pytest.fixture
def write(project):
    def make(name, text=""):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
        return project / name

    return make
