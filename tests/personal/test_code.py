"""Comments are learned only on request; notebooks always."""

import json

import pytest

from ngram_lsp.errors import UserError
from tests.personal.support import counts, train

MODULE = '# Snow fell all day.\nprint("Hail fell all day.")\n'


@pytest.fixture
def folder(write, project):
    write("src/a.md", "Rain fell.")
    write("src/b.py", MODULE)
    write("src/.env", "# Hail fell all day.")
    return project / "src"


def test_the_option_is_remembered_for_the_sources_named_with_it(folder, write):
    train(folder)
    assert counts("rain", "snow") == [1, 0]
    train(folder, read_code=True)
    write("other/c.py", "# Wind blew all day.")
    train(write("other/d.md", "Fog fell.").parent)
    assert counts("snow", "hail", "wind") == [1, 0, 0]
    train(reset=True)
    assert counts("snow") == [0]


def test_the_setting_asks_for_code_in_folders_and_by_name(folder, write):
    with pytest.raises(UserError, match="--read-code"):
        train(folder / "b.py")
    write(".ngram-lsp.toml", "read-code = true")
    for path in folder, folder / "b.py":
        train(path)
        assert counts("snow", "hail") == [1, 0]


def test_a_notebook_gives_its_markdown_and_comments_but_not_its_output(write, project):
    output = {"output_type": "stream", "name": "stdout", "text": ["Wind blew all day."]}
    cells = [
        {"cell_type": "markdown", "source": ["Rain *fell*."]},
        {"cell_type": "code", "source": MODULE, "outputs": [output]},
    ]
    metadata = {"language_info": {"name": "python"}}
    write("a.ipynb", json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}))
    train(project)
    assert counts("rain", "snow", "hail", "wind") == [1, 1, 0, 0]
