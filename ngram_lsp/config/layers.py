"""Reading the user's, the editor's and a project's choices, and laying one over the other."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from ngram_lsp.config import ignored, paths, word_lists
from ngram_lsp.config.exclusion import Exclusion
from ngram_lsp.config.settings import (
    Layer,
    Problem,
    Report,
    Settings,
    combine,
    editor_layer,
    file_layer,
)
from ngram_lsp.config.watch import Watch
from ngram_lsp.errors import UserError, explain
from ngram_lsp.preferences import Preferences
from ngram_lsp.sources.text_files import read_text

_Parsed = TypeVar("_Parsed")


class Rules(NamedTuple):
    """What holds for every file of one project, or for those outside any."""

    settings: Settings
    preferences: Preferences
    exclusions: list[Exclusion]
    # By absolute path, or by path within the project.
    ignored: dict[str, set[ignored.IgnoredPhrase]]


@dataclass(frozen=True)
class LayerReader:
    """A `root` of None means the user's own files. What is unusable is reported and left out."""

    watch: Watch
    report: Report

    def rules(
        self,
        root: Path | None,
        editor_settings: Mapping[str, object] | None,
        editor_folder: Path,
        options: Layer,
    ) -> Rules:
        user = self._settings(paths.config_folder() / paths.USER_SETTINGS, None)
        editor = editor_layer(editor_settings, self.report, editor_folder)
        project = self._settings(root / paths.PROJECT_SETTINGS, root) if root else {}
        settings = combine(user, editor, project, options)
        accepted: frozenset[str] = frozenset()
        blocked: frozenset[str] = frozenset()
        phrases: dict[str, set[ignored.IgnoredPhrase]] = {}
        for owner in [None, root] if root else [None]:
            accepted |= self.word_list(paths.ACCEPTED_WORDS, owner)
            blocked |= self.word_list(paths.BLOCKED_WORDS, owner)
            file = paths.list_path(paths.IGNORED_FINDINGS, owner)
            phrases |= self._read(file, owner, ignored.parse) or {}
        preferences = Preferences(
            sensitivity=settings.sensitivity,
            dialect=settings.dialect,
            disabled=settings.disable,
            highlight_below=settings.highlight_below,
            accepted=accepted,
            blocked=blocked,
            terms=settings.terms,
        )
        patterns = filter(None, (layer.get("exclude") for layer in (user, editor, project)))
        return Rules(settings, preferences, list(map(Exclusion, patterns)), phrases)

    def word_list(self, name: str, root: Path | None) -> frozenset[str]:
        file = paths.list_path(name, root)
        return self._read(file, root, lambda text, _: word_lists.parse(text)) or frozenset()

    def _settings(self, file: Path, root: Path | None) -> Layer:
        problems: list[Problem] = []
        layer = self._read(
            file,
            root,
            lambda text, _: file_layer(text, file, problems.append, root),
            may_exclude=True,
        )
        for problem in problems:
            self.report(problem)
        return layer or {}

    def _read(
        self,
        file: Path,
        root: Path | None,
        parse: Callable[[str, Path], _Parsed],
        may_exclude: bool = False,
    ) -> _Parsed | None:
        """None if the file is absent or unusable. The user's own may be links to anywhere."""
        if self.watch.stamp(file) is None and not (may_exclude and file.is_symlink()):
            return None
        try:
            if root:
                paths.confined(file, root)
            return parse(read_text(file).text, file)
        except (UserError, OSError) as error:
            self.report(Problem(explain(error), may_exclude))
            return None
