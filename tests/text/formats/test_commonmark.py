"""The Markdown reader against a CommonMark parser, on well-formed documents."""

import re
from random import Random

import pyromark

from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
INLINES = [
    *["one", "two three", "*one two*", "**one**", "_two_", "**o**ne", "~~two~~", "`code`"],
    *["[one two](/url)", "[*one*](/url 'title')", "t&#119;o", "<b>one</b>", "\\*", "one,"],
]
BLOCKS = [
    *["{}\n{}", "# {}\n{}", "> {}\n> {}", "- {}\n  {}\n- {}", "1. {}\n\n   {}", "{}\n---"],
    *["```\n{}\n\n{}\n```", "{}\n\n    {}", "- {}\n  - {}\n\n        {}", "> - {}\n>\n>   {}"],
    *["| {} | {} |\n|---|---|\n| {} | one |", "{}\n~~~\n{}\n~~~", "***\n{}", "> # {}\n{}"],
    *["- ```\n  {}\n\n  {}", "10. {}\n\n    > {}\n\n    {}", "-\t{}\n\n\t- {}\n\n\t\t{}", "  {}"],
]


def documents():
    for seed in range(150):
        random = Random(seed)
        blocks = [
            block.format(*(" ".join(random.choices(INLINES, k=3)) for _ in range(3)))
            for block in random.choices(BLOCKS, k=4)
        ]
        yield Prose("\n\n".join(blocks), format_for("a.md"))


def render(source):
    return pyromark.html(source, options=OPTIONS)


def test_the_words_are_those_that_a_reader_of_the_page_sees():
    for prose in documents():
        seen = re.sub(r"(?s)<code.*?</code>|<[^>]*>", "", render(prose.source).replace("<t", " <t"))
        assert re.findall(r"\w+", " ".join(prose.paragraphs)) == re.findall(r"\w+", seen)


def test_no_fix_changes_the_page_s_structure():
    fixed = 0
    for prose in documents():
        tags = re.findall("<[^>]*>", render(prose.source))
        for number, text in enumerate(prose.paragraphs):
            for pair in re.finditer(r"(\w+) (\w+)", text):
                for new in (pair.expand(r"\2 \1"), pair[1], pair.expand(r"\1\2"), "o ne two"):
                    if edit := prose.replacement(number, *pair.span(), new):
                        source = prose.source[: edit[0]] + edit[2] + prose.source[edit[1] :]
                        assert re.findall("<[^>]*>", render(source)) == tags, (prose.source, edit)
                        fixed += 1
    assert fixed > 1000
