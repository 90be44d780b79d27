import io

import pytest

from ngram_lsp.sources.streams import STDIN
from tests.projects import config, project, write  # noqa: F401


@pytest.fixture
def pipe(monkeypatch):
    def feed(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return STDIN

    return feed
