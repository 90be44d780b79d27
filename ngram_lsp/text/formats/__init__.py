"""The formats, and how to tell which one a document is in."""

import re
from importlib import import_module
from os import PathLike
from pathlib import PureWindowsPath

from ngram_lsp.text.formats.reader import Format

__all__ = ["LANGUAGE_IDS", "Format", "format_for", "knows"]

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
    "commit.Commit": ("gitcommit git-commit scminput", "commit_editmsg merge_msg tag_editmsg"),
    "mail.Mail": ("mail email eml", ".eml"),
    "html.Html": ("html xhtml htmldjango", ".html .htm .xhtml"),
}
_BY_LANGUAGE = {name: reader for reader, (names, _) in _FORMATS.items() for name in names.split()}
_BY_FILE = {name: reader for reader, (_, names) in _FORMATS.items() for name in names.split()}
_PLAIN = "plain.Plain"
_NOT_PROSE = re.compile(
    r"(?:.*requirements.*|constraints|cmake(?:lists|cache)|robots|licen[cs]e.*|copying)\.txt",
    re.IGNORECASE,
)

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
    return _reader_of(path) is not None and not _NOT_PROSE.fullmatch(PureWindowsPath(path).name)


def _reader_of(path: str | PathLike[str] | None) -> str | None:
    file = PureWindowsPath(path or "")  # which takes either kind of slash
    return _BY_FILE.get(file.name.lower()) or _BY_FILE.get(file.suffix.lower())
