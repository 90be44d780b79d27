"""Files whose text must be unpacked or decoded, and so has no lines and cannot be edited."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ngram_lsp.sources.kinds import EVERYONE, MAILBOX, MESSAGE, PACKED, suffix_of
from ngram_lsp.sources.streams import naming, open_unpacked
from ngram_lsp.text.block import tidy
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs

if TYPE_CHECKING:  # the readers are imported on demand, as most runs need none of them
    from ngram_lsp.sources.mailboxes import Letter


class Extract(NamedTuple):
    place: str  # such as "page 3"
    text: str  # one paragraph


def is_extracted(path: Path) -> bool:
    """An e-mail is, if its body is only HTML or is in base64."""
    if suffix_of(path) != MESSAGE:
        return suffix_of(path) in PACKED | {MAILBOX}
    return _letter(path).is_encoded


def read_extracts(path: Path) -> list[Extract]:
    """Raises UnreadableError."""
    with naming(path):
        found = [Extract(place, tidy(text)) for place, text in _untidy_extracts(path)]
    return [extract for extract in found if extract.text]


def body_paragraphs(letter: "Letter") -> list[str]:
    # The blank line stops a body that opens with "Note: ..." being taken for headers.
    return paragraphs("\n" + letter.body, format_for(None, "html" if letter.is_html else "mail"))


def _untidy_extracts(path: Path) -> Iterator[Extract]:
    from ngram_lsp.sources import epub, mailboxes, office, pdf

    match suffix_of(path):
        case ".docx":
            yield from _numbered(office.read_docx(path))
        case ".odt":
            yield from _numbered(office.read_odt(path))
        case ".pdf":
            for first, last, text in pdf.read_pdf(path):
                yield Extract(f"page {first}" if first == last else f"pages {first}-{last}", text)
        case ".epub":
            for number, chapter in enumerate(epub.read_epub(path), 1):
                texts = paragraphs(chapter, format_for(None, "html"))
                yield from _numbered(texts, f"chapter {number}, ")
        case ".eml":
            yield from _of_letter(_letter(path))
        case _:
            with open_unpacked(path) as stream:
                for letter in mailboxes.read_mailbox(stream, EVERYONE, lambda left_out: None):
                    yield from _of_letter(letter, f"message {letter.number}, ")


def _letter(path: Path) -> "Letter":
    from ngram_lsp.sources.mailboxes import read_message

    with naming(path), open_unpacked(path) as stream:
        return read_message(stream, EVERYONE)


def _of_letter(letter: "Letter", within: str = "") -> Iterator[Extract]:
    yield Extract(f"{within}subject", letter.subject)
    yield from _numbered(body_paragraphs(letter), within)


def _numbered(texts: Iterable[str], within: str = "") -> Iterator[Extract]:
    return (Extract(f"{within}paragraph {number}", text) for number, text in enumerate(texts, 1))
