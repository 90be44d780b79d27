"""A model: a vocabulary, its word n-grams, and whatever other tables were stored with them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from ngram_lsp.arrays import Array, pack_strings, unpack_strings
from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import Sections, Stream, damaged, fingerprint, read_sections, write_sections
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import RESERVED

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]
# A wheel holds `models` inside the package; a checkout, beside it.
IS_CHECKOUT = not (_PACKAGE / "models").is_dir()
BUNDLED = (_PACKAGE.parent if IS_CHECKOUT else _PACKAGE) / "models" / "english.ngram"

COUNTS = "counts"  # the section that holds the raw counts of words and bigrams
_WEIGHTS_APART = "weights_apart"  # in the `meta` of a file whose fitted weights are in another


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Vocabulary
    table: BackoffTable
    meta: Mapping[str, Any] = field(default_factory=dict)
    sections: Sections = field(default_factory=dict)
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def section(self, name: str) -> Mapping[str, Array] | None:
        return self.sections.get(name)

    def derived(self, make: Callable[["Model"], T]) -> T:
        """What `make` works out from this model, which outlasts any that are used with it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: T = self._derived[make]
        return made

    def save(self, path: Path, mode: int | None = None) -> None:
        write_model(path, self.vocabulary, self.table.to_arrays(), self.meta, self.sections, mode)

    def save_tables(self, path: Path) -> None:
        """Without fitted weights: the file opens once `save_weights` has put them beside it."""
        replace(self, meta={**self.meta, _WEIGHTS_APART: True}).save(path)

    @classmethod
    def open(cls, path: Path, with_weights: bool = True) -> "Model":
        meta, stored = read_sections(path)
        sections = dict(stored)
        if meta.pop(_WEIGHTS_APART, False) and with_weights:
            sections |= _read_weights(path)
        try:
            words = unpack_strings(sections.pop("vocabulary")["words"])
            table = BackoffTable.from_arrays(sections.pop("ngrams"))
            _check_optional(meta, sections.get(COUNTS, {}), table)
        except (KeyError, ValueError, TypeError) as error:
            raise damaged(path) from error
        if len(words) != table.size or tuple(words[: len(RESERVED)]) != RESERVED:
            raise damaged(path)
        return cls(Vocabulary(words), table, meta, sections)


def weights_path(tables: Path) -> Path:
    return tables.resolve().with_suffix(".weights")


def save_weights(tables: Path, weights: Sections) -> None:
    write_sections(weights_path(tables), {"tables": fingerprint(tables)}, weights)


def _read_weights(tables: Path) -> Sections:
    path = weights_path(tables)
    if not path.exists():
        raise UserError(f"{tables} needs its weights, {path.name}, beside it.")
    meta, weights = read_sections(path)
    if meta.get("tables") != fingerprint(tables):
        raise UserError(f"{path} was fitted for other tables; `ngram-lsp refit` fits it anew.")
    return weights


def _check_optional(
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
