"""Lists of words: one a line, with comments after "#"."""

import unicodedata
from pathlib import Path

from ngram_lsp.errors import UserError
from ngram_lsp.sources.text_files import append_line, read_text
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


def add(path: Path, word: str) -> bool:
    """Append the word, unless the list holds it in some capitals. True if it was new."""
    word = unicodedata.normalize("NFC", word.strip())
    if parse(word) != {word} or len(word) > _LONGEST_WORD or not _is_visible(word):
        raise UserError(f"{word!r:.120} is not a single word.")
    if path.exists() and fold(word) in map(fold, parse(read_text(path).text)):
        return False
    append_line(path, word)
    return True


def _is_visible(word: str) -> bool:
    # Joiners and soft hyphens are unprintable too, but belong inside words.
    return not any(unicodedata.category(character) in ("Cc", "Cs") for character in word)
