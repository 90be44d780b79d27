"""What git would ignore, worked out without running it."""

import contextlib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ngram_lsp.sources.decode import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class IgnoreRules:
    """The rules in force in one folder. Every path here is absolute and free of links."""

    _specs: tuple[tuple[Path, "GitIgnoreSpec"], ...] = ()  # innermost first

    @classmethod
    def above(cls, folder: Path) -> "IgnoreRules":
        """What an enclosing repository says about the contents of a folder that was asked for."""
        lineage = [folder, *folder.parents]
        top = next((each for each in lineage if os.path.lexists(each / ".git")), None)
        if top is None:
            return cls()
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        rules = cls()._plus(top, config / "git/ignore")._plus(top, top / ".git/info/exclude")
        for child in reversed(lineage[: lineage.index(top)]):
            rules = rules.inside(child.parent)
            if rules.ignores(child, is_folder=True):
                return cls()  # asking for an ignored folder overrules what ignores it
        return rules

    def inside(self, folder: Path) -> "IgnoreRules":
        return self._plus(folder, folder / ".gitignore")

    def ignores(self, path: Path, is_folder: bool) -> bool:
        for base, spec in self._specs:
            relative = path.relative_to(base).as_posix() + ("/" if is_folder else "")
            verdict = spec.check_file(relative).include
            if verdict is not None:
                return verdict
        return False

    def _plus(self, base: Path, file: Path) -> "IgnoreRules":
        if not file.is_file():
            return self
        from pathspec import GitIgnoreSpec

        lines = []
        for line in decode(file.read_bytes()).text.splitlines():
            with contextlib.suppress(ValueError, re.error):  # git passes over a bad pattern too
                GitIgnoreSpec.from_lines([line])
                lines.append(line)
        return IgnoreRules(((base, GitIgnoreSpec.from_lines(lines)), *self._specs))
