import functools
import os

import pytest

from ngram_lsp.lm.model import BUNDLED
from tests.server.editor import Editor


@pytest.fixture
def launch(tmp_path, use_small_model):
    """Starts servers that share this test's settings and data folders."""
    started = []

    def run(*arguments):
        started.append(Editor(tmp_path, *arguments))
        return started[-1]

    yield run
    for editor in started:
        editor.quit()


@pytest.fixture(scope="session")
def editor_in(tmp_path_factory, small_model_path):
    """One long-lived server for each position encoding, for tests that store nothing."""
    started = []

    @functools.cache
    def run(encoding):
        folder = tmp_path_factory.mktemp("editor")
        env = os.environ | {f"XDG_{name}_HOME": str(folder / name) for name in ("CONFIG", "DATA")}
        started.append(Editor(folder, "--model", small_model_path, env=env))
        return started[-1].initialize(encoding=encoding)

    yield run
    for editor in started:
        editor.quit()


@pytest.fixture
def editor(editor_in):
    shared = editor_in("utf-16")
    shared.request("textDocument/diagnostic", textDocument={"uri": "untitled:none"})
    shared.heard.clear()
    return shared


@pytest.fixture
def bundled_editor(launch):
    """For what the small model knows too little to do."""
    return launch("--model", BUNDLED).initialize()
