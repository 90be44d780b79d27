"""The chapters of an EPUB book."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote

from ngram_lsp.sources.archive import Archive, open_archive
from ngram_lsp.sources.decode import decode

# A chapter's head repeats a title, and the marks that lead to and from notes are not words.
_FURNITURE = re.compile(
    r"\A.{0,20000}?</head>"
    r"|<a [^<>]{0,500}?(?:noteref|backlink|footnote-back)[^<>]{0,500}>.{0,40}?</a>",
    re.DOTALL,
)


def read_epub(path: Path) -> list[str]:
    """The HTML of each chapter, in reading order and without the table of contents."""
    with open_archive(path) as archive:
        package = _Elements(archive, "META-INF/container.xml").by_tag["rootfile"][0]["full-path"]
        elements = _Elements(archive, package).by_tag
        chapters = {
            item["id"]: posixpath.join(posixpath.dirname(package), unquote(item["href"]))
            for item in elements["item"]
            if "html" in item["media-type"] and "nav" not in item.get("properties", "").split()
        }
        spine = dict.fromkeys(reference["idref"] for reference in elements["itemref"])
        names = [posixpath.normpath(chapters[key]) for key in spine if key in chapters]
        return [_FURNITURE.sub("", decode(archive.read(name)).text) for name in names]


class _Elements:
    """The attributes of every element in one part of the book."""

    def __init__(self, archive: Archive, name: str) -> None:
        self.by_tag: dict[str, list[dict[str, str]]] = {}
        archive.parse(name, self)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.by_tag.setdefault(tag, []).append(attributes)

    def end(self, tag: str) -> None:
        pass

    def text(self, text: str) -> None:
        pass
