import json

import pytest

from ngram_lsp.errors import UserError
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.formats.notebook import Cells
from ngram_lsp.text.prose import Prose

CELLS = [
    {"cell_type": "markdown", "source": ["# Title\n", "\n", 'A "café" 🙂 we\n', "recieve."]},
    {"cell_type": "code", "source": []},
    {
        "outputs": [{"text": ["# qzx"], "source": "qzx"}],
        "source": "%time ctx = '# qzx'\n# One\n# two",
        "cell_type": "code",
    },
    {"cell_type": "raw", "source": ["qzx"]},
    {"cell_type": "code", "source": ["%%sql\n", "# qzx"]},
    {"cell_type": "markdown", "source": ["```\n", "qzx"]},
    {"cell_type": "markdown", "source": ["Last"]},
]


def opened(cells=CELLS, language="python", **style):
    notebook = {"cells": cells, "metadata": {"kernelspec": {"language": language}}}
    return Prose(json.dumps(notebook, **style), format_for("a.ipynb"))


@pytest.mark.parametrize("style", [{}, {"indent": 1, "ensure_ascii": False}])
def test_cells_are_read_located_and_fixed(style):
    prose = opened(**style)
    assert prose.paragraphs == ["Title", 'A "café" 🙂 we recieve.', "One two", "Last"]
    assert prose.is_name("ctx")
    cells = Cells(prose.source)
    assert cells.locate(prose.source_range(1, 11, 13)[0]) == (1, 3, 12, 'A "café" 🙂 we')
    assert cells.locate(prose.source_range(2, 4, 7)[0]) == (3, 3, 3, "# two")
    prose.edit(*prose.replacement(1, 14, 21, "receive"))
    assert json.loads(prose.source)["cells"][0]["source"][-1] == "receive."


def test_code_is_in_the_language_of_the_kernel():
    cells = [{"cell_type": "code", "source": "# qzx\n// One"}]
    assert opened(cells, "TypeScript").paragraphs == ["One"]
    assert opened(cells, "unheard-of").paragraphs == []


def test_a_directive_for_the_next_line_reaches_no_further():
    source = ["# ngram-lsp: disable-next-line\n", "# one\n", "# two"]
    prose = opened([{"cell_type": "code", "source": source}], indent=1)
    silenced = [
        prose.is_silenced(prose.source.index(word), "misspelling") for word in ("one", "two")
    ]
    assert silenced == [True, False]


@pytest.mark.parametrize("source", ["{", "[]", "{}", '{"cells": [{"source": 1}]}', "[" * 100_000])
def test_what_is_no_notebook_is_refused(source):
    with pytest.raises(UserError, match="not a Jupyter notebook"):
        Prose(source, format_for("a.ipynb"))
