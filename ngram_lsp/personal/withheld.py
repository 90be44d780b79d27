"""What stays out of the personal model though no settings file says so.

It is kept beside the model's folder, so that erasing the model does not let any of it back in.
"""

import json
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.config.exclusion import Exclusion
from ngram_lsp.config.paths import data_folder
from ngram_lsp.errors import UserError
from ngram_lsp.files import OWNER_ONLY, replacing


class EditorExclusion(NamedTuple):
    """An editor's `exclude` setting when it last trained on a source. A shell cannot see it."""

    editor: str
    source: str
    folders: list[str]  # those that were open, from which the patterns start
    patterns: list[str]


@dataclass(frozen=True)
class Withheld:
    forgotten: list[str] = field(default_factory=list)  # real paths
    excluded: list[EditorExclusion] = field(default_factory=list)

    def forgetting(self, paths: Sequence[str]) -> "Withheld":
        return replace(self, forgotten=list(dict.fromkeys([*self.forgotten, *paths])))

    def allowing(self, paths: Collection[str]) -> "Withheld":
        return replace(self, forgotten=[path for path in self.forgotten if path not in paths])

    def excluding(self, new: EditorExclusion, keep_old: bool) -> "Withheld":
        def is_replaced(old: EditorExclusion) -> bool:
            return old == new or (
                not keep_old and (old.editor, old.source) == (new.editor, new.source)
            )

        kept = [old for old in self.excluded if not is_replaced(old)]
        return replace(self, excluded=[*kept, new] if new.patterns else kept)

    def matcher(self) -> Callable[[Path], bool]:
        """Tells whether a real path is withheld."""
        forgotten = set(map(_loosely, self.forgotten))
        exclusions = [
            (Path(each.source), Path(start), Exclusion(each.patterns))
            for each in self.excluded
            for start in {each.source, *each.folders}
        ]
        return lambda path: (
            _loosely(str(path)) in forgotten
            or any(
                path.is_relative_to(source) and exclusion.covers(path, start)
                for source, start, exclusion in exclusions
            )
        )


def withheld_path() -> Path:
    return data_folder() / "withheld.json"


def read_withheld() -> Withheld:
    path = withheld_path()
    try:
        fields = json.loads(path.read_bytes())
        withheld = Withheld(fields["forgotten"], [EditorExclusion(**e) for e in fields["excluded"]])
        withheld.matcher()  # which uses every field
    except FileNotFoundError:
        return Withheld()
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise UserError(
            f"{path}, which lists what must not be learned, is damaged. Mend or delete it."
        ) from error
    return withheld


def write_withheld(withheld: Withheld) -> None:
    if withheld == Withheld():
        withheld_path().unlink(missing_ok=True)
        return
    excluded = [each._asdict() for each in withheld.excluded]
    with replacing(withheld_path(), OWNER_ONLY) as file:
        fields = {"forgotten": withheld.forgotten, "excluded": excluded}
        file.write(json.dumps(fields, indent=2).encode())


def _loosely(path: str) -> str:
    """macOS takes a name in other capitals or accents for the same. To err here is to read less."""
    return unicodedata.normalize("NFC", path).casefold()
