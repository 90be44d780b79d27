"""The formats, and how to tell which one a document is in."""

import ntpath
import re
from importlib import import_module
from os import PathLike

from ngram_lsp.text.formats.reader import Format

__all__ = ["CODE_LANGUAGE_IDS", "LANGUAGE_IDS", "Format", "format_for", "knows", "knows_code"]

# Reader: (editors' language identifiers, file suffixes and whole names). Loaded on first use.
_FORMATS = {
    "plain.Plain": ("plaintext text", ".txt .text"),
    "markdown.Markdown": (
        "markdown quarto rmd rmarkdown pandoc gfm markdown.pandoc",
        ".md .markdown .mdown .mkd .qmd .rmd",
    ),
    "mdx.Mdx": ("mdx markdown.mdx", ".mdx"),
    "latex.Latex": ("latex tex plaintex rnoweb rsweave", ".tex .ltx .latex .rnw"),
    "rst.Rst": ("rst restructuredtext", ".rst .rest"),
    "asciidoc.AsciiDoc": ("asciidoc asciidoctor adoc", ".adoc .asciidoc"),
    "org.Org": ("org", ".org"),
    "typst.Typst": ("typst", ".typ"),
    "commit.Commit": (
        "gitcommit git-commit scminput",
        "commit_editmsg merge_msg squash_msg tag_editmsg",
    ),
    "mail.Mail": ("mail email eml", ".eml"),
    "html.Html": ("html xhtml htmldjango", ".html .htm .xhtml"),
    "notebook.Notebook": ("", ".ipynb"),
}
_CODE = {
    "languages.Python": ("python", ".py .pyi .pyw"),
    "languages.JavaScript": ("javascript js", ".js .mjs .cjs"),
    "languages.Jsx": ("javascriptreact jsx", ".jsx"),
    "languages.TypeScript": ("typescript", ".ts .mts .cts"),
    "languages.Tsx": ("typescriptreact tsx", ".tsx"),
    "languages.Rust": ("rust", ".rs"),
    "languages.Go": ("go", ".go"),
    "languages.C": ("c", ".c"),
    "languages.Cpp": ("cpp c++", ".h .cc .cpp .cxx .hh .hpp .hxx"),
    "languages.Java": ("java", ".java"),
    "languages.CSharp": ("csharp cs c#", ".cs"),
    "languages.Ruby": ("ruby", ".rb .rake .gemspec gemfile rakefile"),
    "languages.Lua": ("lua", ".lua"),
    "languages.Shell": ("shellscript sh bash zsh", ".sh .bash .zsh .bashrc .zshrc"),
    "languages.Yaml": ("yaml dockercompose github-actions-workflow", ".yaml .yml"),
    "languages.Toml": ("toml", ".toml"),
}
_ALL = _FORMATS | _CODE
_BY_LANGUAGE = {name: reader for reader, (names, _) in _ALL.items() for name in names.split()}
_BY_FILE = {name: reader for reader, (_, names) in _ALL.items() for name in names.split()}
_PLAIN = "plain.Plain"
_PURPOSE = r"(?:dev|tests?|testing|docs?|ci|build|lint|prod|base|optional|extra|lock|min|py\d+)"
_NOT_PROSE = re.compile(
    rf"(?:(?:{_PURPOSE}[-_.])?requirements(?:[-_.]{_PURPOSE})*|constraints|cmake(?:lists|cache)"
    r"|robots|licen[cs]e(?:[-_.](?:mit|apache|bsd|l?gpl|mpl)[-\d.v]*)?|copying)\.txt",
    re.IGNORECASE,
)

CODE_LANGUAGE_IDS = sorted(name for name, reader in _BY_LANGUAGE.items() if reader in _CODE)
LANGUAGE_IDS = sorted(_BY_LANGUAGE)


def format_for(path: str | PathLike[str] | None, language_id: str | None = None) -> Format:
    """The format that the editor names, else the one of the file's name, else plain text.

    Editors call whatever they do not know plain text, and MDX Markdown, so there the name decides.
    """
    named, by_file = _BY_LANGUAGE.get((language_id or "").lower(), _PLAIN), _reader_of(path)
    if by_file and (named == _PLAIN or (named, by_file) == ("markdown.Markdown", "mdx.Mdx")):
        named = by_file
    module, reader = named.split(".")
    found: Format = getattr(import_module(f"{__name__}.{module}"), reader)
    return found


def knows(path: str | PathLike[str]) -> bool:
    """Whether the file's name says that it holds prose."""
    return _reader_of(path) in _FORMATS and not _NOT_PROSE.fullmatch(ntpath.basename(path))


def knows_code(path: str | PathLike[str]) -> bool:
    """Whether the file's name says that it is source code whose comments can be read."""
    return _reader_of(path) in _CODE


def _reader_of(path: str | PathLike[str] | None) -> str | None:
    name = ntpath.basename(path or "").lower()  # which takes either kind of slash
    return _BY_FILE.get(name) or _BY_FILE.get(ntpath.splitext(name)[1])
