import re
from typing import get_args

import pytest

from ngram_lsp.preferences import Code
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose

COMMENTS = {
    "text": "[{}]",
    "markdown": "<!-- {} -->",
    "mdx": "{{/* {} */}}",
    "latex": "% {}",
    "rst": ".. {}",
    "asciidoc": "// {}",
    "org": "# {}",
    "typst": "// {}",
    "html": "<!-- {} -->",
    "gitcommit": "# {}",
    "mail": "[{}]",
    "python": "# {}",
    "java": "/* {} */",
}


def silenced(template, language="markdown", code="misspelling"):
    """The numbers in the template at which findings are off. "<verb>" stands for a directive."""
    source = re.sub(
        "<([a-z ,-]+)>", lambda verb: COMMENTS[language].format(f"ngram-lsp: {verb[1]}"), template
    )
    document = Prose(source, format_for(None, language))
    assert "ngram" not in "".join(document.paragraphs)
    numbers = re.finditer(r"\d", source)
    return "".join(found[0] for found in numbers if document.is_silenced(found.start(), code))


@pytest.mark.parametrize("language", COMMENTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_format_has_next_line_region_and_file_directives(language, line_end):
    def check(template):
        return silenced(template.replace("\n", line_end), language)

    assert check("1\n\n<disable-next-line>\n2\n3") == "2"
    assert check("1\n\n<disable-next-line>\n\n2\n3") == "2"
    assert check("1\n\n<disable>\n\n2\n\n3\n\n<enable>\n\n4\n\n<disable>\n\n5") == "235"
    assert check("1\n\n<disable-file>\n\n2") == "12"


@pytest.mark.parametrize(
    "language", ["text", "markdown", "mdx", "latex", "typst", "html", "python"]
)
def test_a_directive_can_share_its_line(language):
    assert silenced("1\n2 <disable-line>\n3", language) == "2"


def test_codes_narrow_a_directive():
    template = "<disable confused-word, misspelling>\n1\n<enable misspelling>\n2"
    assert silenced(template, code="misspelling") == "1"
    assert silenced(template, code="confused-word") == "12"
    assert silenced(template, code="improbable-phrase") == ""


@pytest.mark.parametrize("code", get_args(Code))
def test_every_code_can_be_silenced(code):
    assert silenced(f"<disable {code}>\n1\n<enable>\n2\n<disable>\n3", code=code) == "13"


def test_a_directive_shown_as_code_does_nothing():
    assert silenced("`<disable>` 1\n\n```\n<disable-file>\n```\n2") == ""


def test_a_directive_moves_with_edits_and_ends_with_its_comment():
    comment = "<!-- ngram-lsp: disable-line -->"
    document = Prose(f"a {comment}", format_for("a.md"))
    document.edit(0, 0, "b\n\n")
    assert [document.is_silenced(offset, "misspelling") for offset in (0, 3)] == [False, True]
    document.edit(5, 5 + len(comment), "")
    assert not document.is_silenced(3, "misspelling")
