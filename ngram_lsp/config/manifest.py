"""Where the personal model is kept, and the manifest that says what it was made from.

A file that a server has mapped cannot be replaced on Windows. So each training writes a model
under a new name, and replacing the manifest is the one step that puts it to use.
"""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ngram_lsp.config.paths import data_folder
from ngram_lsp.errors import UserError
from ngram_lsp.files import OWNER_ONLY, replacing

_VERSION = 2
_STORED_NAME = re.compile(r"[a-z]+-[0-9a-f]+\.[a-z]+")


@dataclass(frozen=True)
class Manifest:
    model: str | None = None  # a file in the folder
    sources: list[str] = field(default_factory=list)  # absolute paths, read afresh every time
    code: list[str] = field(default_factory=list)  # sources whose code comments are read too
    folders: list[str] = field(default_factory=list)  # in which sources outside projects were named
    piped: list[str] = field(default_factory=list)  # files in the folder: text read only once
    senders: list[str] = field(default_factory=list)  # the writer's own e-mail addresses
    options: dict[str, Any] = field(default_factory=dict)  # the estimator's, as last given
    bases: dict[str, str] = field(default_factory=dict)  # the `--model` given with a source
    words: dict[str, int] = field(default_factory=dict)  # learned from each source and piped text
    trained: str = ""  # ISO 8601
    # Version 1 kept the forgotten paths here, and left secrets in its model and piped text.
    forgotten: list[str] = field(default_factory=list)
    is_redacted: bool = False

    @property
    def stored(self) -> list[str]:
        """The files in the folder that are in use."""
        return [*self.piped, self.model] if self.model else [*self.piped]


def personal_folder() -> Path:
    return data_folder() / "personal"


def stamp_path() -> Path:
    """A file that is replaced or removed whenever the personal model changes."""
    return personal_folder() / "manifest.json"


def model_path() -> Path | None:
    """The current personal model. Raises UserError if the manifest is damaged."""
    name = read_manifest().model
    return personal_folder() / name if name else None


def read_manifest() -> Manifest:
    path = stamp_path()
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") > _VERSION:
            raise UserError(f"{path} is from a newer ngram-lsp; upgrade to use it")
        manifest = Manifest(**fields)
        _validate(manifest)
    except FileNotFoundError:
        return Manifest()
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise UserError(f"{path} is damaged; run `ngram-lsp forget`, then train again") from error
    return manifest


def write_manifest(manifest: Manifest) -> None:
    with replacing(stamp_path(), OWNER_ONLY) as file:
        file.write(json.dumps({"version": _VERSION, **asdict(manifest)}, indent=2).encode())


def _validate(manifest: Manifest) -> None:
    lists = [manifest.sources, manifest.forgotten, manifest.piped, manifest.senders]
    lists += manifest.code, manifest.folders
    if not (
        all(isinstance(each, list) for each in lists)
        and all(isinstance(item, str) for each in lists for item in each)
        and all(isinstance(count, int) for count in manifest.words.values())
        and all(_STORED_NAME.fullmatch(name) for name in manifest.stored)
        and isinstance(manifest.options, dict)
        and all(isinstance(base, str) for base in manifest.bases.values())
    ):
        raise ValueError("a field of the wrong kind")
