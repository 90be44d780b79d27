"""The paragraphs of a PDF, which records only lines."""

import re
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.sources.streams import check_size, read_bytes, unpacked_name

_HYPHENATION = re.compile("[\x02\ufffe]")  # PDFium's marks for a word broken across lines
_BROKEN_WORD = "\u00ad\n"
_DIGITS = re.compile(r"\d+")
_NOTE_MARK = re.compile(r"(?<=[a-z]{2}[.,;])\d{1,3}(?!\S)")
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]?$")
_BULLETS = "•◦▪‣\uf0b7"
_MARGIN_LINES = 2
_FULL_LINE = 0.8  # of the usual length; a shorter line ends its paragraph


class Paragraph(NamedTuple):
    first_page: int
    last_page: int
    text: str


class _Line(NamedTuple):
    page: int
    text: str


def read_pdf(path: Path) -> list[Paragraph]:
    lines = _without_running_heads(_pages(path))
    if not lines:
        raise UserError("holds no text; a scan needs character recognition first")
    usual = sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    runs: list[list[_Line]] = [[]]
    for line, following in zip(lines, [*lines[1:], _Line(0, "")], strict=True):
        runs[-1].append(line)
        is_short = len(line.text) < _FULL_LINE * usual
        ends_page = following.page != line.page and _SENTENCE_END.search(line.text)
        opening = following.text[:1]
        if ((is_short or ends_page) and not opening.islower()) or opening in _BULLETS:
            runs.append([])
    return [_paragraph(run) for run in runs if run]


def _paragraph(lines: list[_Line]) -> Paragraph:
    text = "\n".join(_NOTE_MARK.sub("", line.text.lstrip(_BULLETS)) for line in lines)
    return Paragraph(lines[0].page, lines[-1].page, text.replace(_BROKEN_WORD, ""))


def _pages(path: Path) -> list[list[str]]:
    try:
        import pypdfium2
    except ImportError as error:
        raise UserError("reading PDF needs ngram-lsp installed with its [pdf] extra") from error

    pages, size = [], 0
    source = path if unpacked_name(path) == path else read_bytes(path)
    try:
        with closing(pypdfium2.PdfDocument(source)) as document:
            for page in document:
                with closing(page):
                    text = _HYPHENATION.sub(_BROKEN_WORD, page.get_textpage().get_text_range())
                size += len(text)
                check_size(size)
                pages.append([line for line in map(str.strip, text.splitlines()) if line])
    except pypdfium2.PdfiumError as error:
        raise UserError("damaged, locked by a password, or not a PDF") from error
    return pages


def _without_running_heads(pages: list[list[str]]) -> list[_Line]:
    """Every line but those that recur, numbers aside, at the top or the foot of pages."""
    margins = [{*page[:_MARGIN_LINES], *page[-_MARGIN_LINES:]} for page in pages]
    shapes = Counter(shape for lines in margins for shape in set(map(_shape, lines)))
    return [
        _Line(number, line)
        for number, (page, margin) in enumerate(zip(pages, margins, strict=True), 1)
        for line in page
        if line not in margin or (_shape(line) and shapes[_shape(line)] < 3)
    ]


def _shape(line: str) -> str:
    return _DIGITS.sub("", line).strip(" -–")
