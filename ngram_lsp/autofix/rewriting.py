"""Putting fixes into a text, and the text back into its file."""

from collections.abc import Iterable
from pathlib import Path

from ngram_lsp.config.paths import absolute, confined
from ngram_lsp.errors import UserError
from ngram_lsp.files import overwrite
from ngram_lsp.issue import Fix


def apply(text: str, fixes: Iterable[Fix], offset: int = 0) -> str:
    """`text` is the source from `offset` on."""
    parts: list[str] = []
    done = 0
    for fix in fixes:
        parts += text[done : fix.start - offset], fix.new_text
        done = fix.end - offset
    return "".join(parts) + text[done:]


def rewrite(path: Path, old: bytes, new: bytes, root: Path | None) -> None:
    """Change a file's contents and nothing else: not its owner, its attributes or its links."""
    target = confined(absolute(path), root) if root else path.resolve()
    if target.read_bytes() != old:
        raise UserError(f"{path} changed while it was being checked, so it is not fixed.")
    overwrite(target, new)
