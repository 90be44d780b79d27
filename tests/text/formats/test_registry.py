import pytest

from ngram_lsp.text.formats import LANGUAGE_IDS, format_for, knows
from ngram_lsp.text.prose import paragraphs


@pytest.mark.parametrize(
    ("path", "language", "expected"),
    [
        ("a/B.MD", None, "Markdown"),
        ("a.qmd", "plaintext", "Markdown"),
        ("a.mdx", "markdown", "Mdx"),
        ("a.txt", "latex", "Latex"),
        ("a.typ", "unheard-of", "Typst"),
        (r"C:\my work\.git\COMMIT_EDITMSG", None, "Commit"),
        (None, "gitcommit", "Commit"),
        (None, "git-commit", "Commit"),
        ("notes", None, "Plain"),
        (None, None, "Plain"),
    ],
)
def test_the_editor_decides_unless_the_name_says_more(path, language, expected):
    assert format_for(path, language).__name__ == expected


def test_every_language_reads_a_plain_sentence():
    for language in LANGUAGE_IDS:
        assert paragraphs("We read it.\n", format_for(None, language)) == ["We read it."]


def test_folder_walks_take_only_prose():
    names = ["a.txt", "a.rst", "a.py", "dev-requirements.txt", "a/CMakeLists.txt", "md"]
    assert [name for name in names if knows(name)] == ["a.txt", "a.rst"]
