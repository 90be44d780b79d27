"""What an editor knows about the writer's choices, for a command that it starts."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from ngram_lsp.errors import UserError


class Editor(NamedTuple):
    name: str
    settings: Mapping[str, object] | None  # as the editor sent them
    folders: list[str]  # those that are open

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> "Editor":
        try:
            editor = cls(**json.loads(text))
            return editor._replace(name=str(editor.name), folders=list(map(str, editor.folders)))
        except (ValueError, TypeError) as error:
            raise UserError(f"Not an editor's settings: {error}") from error
