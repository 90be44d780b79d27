import functools
import os

import pytest

from tests.server.editor import Editor


@pytest.fixture
def launch(tmp_path):
    """Starts servers that share this test's settings and data folders."""
    started = []

    def run(*arguments):
        started.append(Editor(tmp_path, *arguments))
        return started[-1]

    yield run
    for editor in started:
        editor.quit()


@pytest.fixture(scope="session")
def editor_in(tmp_path_factory):
    """One long-lived server for each position encoding, for tests that store nothing."""
    started = []

    @functools.cache
    def run(encoding):
        folder = tmp_path_factory.mktemp("editor")
        env = os.environ | {f"XDG_{name}_HOME": str(folder / name) for name in ("CONFIG", "DATA")}
        started.append(Editor(folder, env=env))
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
