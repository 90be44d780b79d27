import pytest

from ngram_lsp.text.formats import CODE_LANGUAGE_IDS, LANGUAGE_IDS, format_for, knows, knows_code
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
        ("a.py", None, "Python"),
        ("a.ipynb", None, "Notebook"),
        ("a.ipynb", "python", "Python"),
        ("notes", None, "Plain"),
        (None, None, "Plain"),
    ],
)
def test_the_editor_decides_unless_the_name_says_more(path, language, expected):
    assert format_for(path, language).__name__ == expected


def test_every_language_reads_a_plain_sentence():
    for language in set(LANGUAGE_IDS) - set(CODE_LANGUAGE_IDS):
        assert paragraphs("We read it.\n", format_for(None, language)) == ["We read it."]


def test_folder_walks_take_only_prose():
    names = ["a.txt", "a.rst", "a.py", "dev-requirements.txt", "a/CMakeLists.txt", "md"]
    assert [name for name in names if knows(name)] == ["a.txt", "a.rst"]
    assert [name for name in names if knows_code(name)] == ["a.py"]


def test_only_conventional_names_are_not_prose():
    assert knows("functional-requirements.txt") and knows("license-renewal-letter.txt")
    assert not knows("requirements-dev.txt") and not knows("LICENSE-MIT.txt")
