"""A model: a vocabulary, its word n-grams, and whatever other tables were stored with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ngram_lsp.arrays import Array, pack_strings, unpack_strings
from ngram_lsp.lm.file import Sections, Stream, damaged, read_sections, write_sections
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import RESERVED

_PACKAGE = Path(__file__).parents[1]
# A wheel holds `models` inside the package; a checkout, beside it.
_MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
BUNDLED = _MODELS / "english.ngram"

COUNTS = "counts"  # the section that holds the raw counts of words and bigrams


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Vocabulary
    table: BackoffTable
    meta: Mapping[str, Any] = field(default_factory=dict)
    sections: Sections = field(default_factory=dict)

    def section(self, name: str) -> Mapping[str, Array] | None:
        return self.sections.get(name)

    def save(self, path: Path, mode: int | None = None) -> None:
        write_model(path, self.vocabulary, self.table.to_arrays(), self.meta, self.sections, mode)

    @classmethod
    def open(cls, path: Path) -> "Model":
        meta, stored = read_sections(path)
        sections = dict(stored)
        try:
            words = unpack_strings(sections.pop("vocabulary")["words"])
            table = BackoffTable.from_arrays(sections.pop("ngrams"))
            _check_extras(meta, sections.get(COUNTS, {}), table)
        except (KeyError, ValueError, TypeError) as error:
            raise damaged(path) from error
        if len(words) != table.size or tuple(words[: len(RESERVED)]) != RESERVED:
            raise damaged(path)
        return cls(Vocabulary(words), table, meta, sections)


def _check_extras(
    meta: Mapping[str, Any], counts: Mapping[str, Array], table: BackoffTable
) -> None:
    lengths = dict(zip(("words", "bigrams"), table.ngrams, strict=False))
    if any(
        name in counts and counts[name].shape != (lengths[name],) for name in ("words", "bigrams")
    ):
        raise ValueError
    if not all(isinstance(word, str) for word in meta.get("abbreviations", ())):
        raise ValueError


def write_model(
    path: Path,
    vocabulary: Vocabulary,
    ngrams: Mapping[str, Array] | Stream,
    meta: Mapping[str, Any],
    sections: Mapping[str, Mapping[str, Array] | Stream],
    mode: int | None = None,
) -> None:
    words = {"words": pack_strings(vocabulary.words)}
    write_sections(path, meta, {"vocabulary": words, "ngrams": ngrams, **sections}, mode)
