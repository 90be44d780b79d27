"""Lists of words: one a line, with comments after "#"."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.text_files import append_lines, read_text
from ngram_lsp.text.tokens import fold

_LONGEST_WORD = 100


def parse(text: str) -> frozenset[str]:
    words = set()
    for line in unicodedata.normalize("NFC", text).splitlines():
        for word in line.split():
            if word.startswith("#"):
                break
            words.add(word)
    return frozenset(words)


def add(path: Path, words: Iterable[str]) -> list[bool]:
    """Append the words that the list lacks in any capitals, and tell of each whether it was new."""
    listed = set(map(fold, parse(read_text(path).text))) if path.exists() else set()
    added, were_new = [], []
    for word in map(_single_word, words):
        were_new.append(fold(word) not in listed)
        if were_new[-1]:
            listed.add(fold(word))
            added.append(word)
    if added:
        append_lines(path, added)
    return were_new


def _single_word(text: str) -> str:
    word = unicodedata.normalize("NFC", text.strip())
    # Joiners and soft hyphens are unprintable too, but belong inside words.
    has_controls = any(unicodedata.category(character) in ("Cc", "Cs") for character in word)
    if parse(word) != {word} or len(word) > _LONGEST_WORD or has_controls:
        raise UserError(f"{word!r:.120} is not a single word.")
    return word
