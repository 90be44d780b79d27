import json

import pytest


@pytest.fixture
def best_words(cli):
    """The first five words that the command line offers after a text."""

    def ask(text):
        run = cli("complete", "--json", text)
        assert run.returncode == 0, run.stderr
        return [item["word"] for item in json.loads(run.stdout)][:5]

    return ask
