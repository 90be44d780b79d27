"""The paragraphs of a PDF, which records only lines."""

import re
from collections import Counter
from contextlib import closing
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.streams import check_size, read_bytes, unpacked_name

_HYPHENATION = re.compile("[\x02\ufffe]")  # PDFium's marks for a word broken across lines
_BROKEN_WORD = "\u00ad\n"
_DIGITS = re.compile(r"\d+")
_NOTE_MARK = re.compile(r"(?<=[a-z]{2}[.,;])\d{1,3}(?!\S)")
_BULLETS = "•◦▪‣\uf0b7"
_MARGIN_LINES = 2
_FULL_LINE = 0.8  # of the usual length; a shorter line ends its paragraph


def read_pdf(path: Path) -> list[str]:
    lines = _without_running_heads(_pages(path))
    if not lines:
        raise UserError("holds no text; a scan needs character recognition first")
    usual = sorted(map(len, lines))[len(lines) * 3 // 4]
    paragraphs: list[list[str]] = [[]]
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        paragraphs[-1].append(_NOTE_MARK.sub("", line.lstrip(_BULLETS)))
        is_last = len(line) < _FULL_LINE * usual and not following[:1].islower()
        if is_last or following[:1] in _BULLETS:
            paragraphs.append([])
    return ["\n".join(paragraph).replace(_BROKEN_WORD, "") for paragraph in paragraphs if paragraph]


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


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """Every line but those that recur, numbers aside, at the top or the foot of pages."""
    margins = [{*page[:_MARGIN_LINES], *page[-_MARGIN_LINES:]} for page in pages]
    shapes = Counter(shape for lines in margins for shape in set(map(_shape, lines)))
    return [
        line
        for page, margin in zip(pages, margins, strict=True)
        for line in page
        if line not in margin or (_shape(line) and shapes[_shape(line)] < 3)
    ]


def _shape(line: str) -> str:
    return _DIGITS.sub("", line).strip(" -–")
