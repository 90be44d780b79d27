"""What the checker reports."""

from typing import NamedTuple

from ngram_lsp.preferences import Code


class Finding(NamedTuple):
    paragraph: int
    start: int  # offsets into the paragraph's text
    end: int
    code: Code
    message: str
    suggestions: tuple[str, ...]  # each replaces start:end; best first
    confidence: float  # that the first suggestion is what was meant
    edit: str = ""  # the kind of edit that the first suggestion makes
    is_well_known: bool = False  # a well-known misspelling, and that suggestion is its listed fix
