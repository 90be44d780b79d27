"""The one place that decides which settings, lists and models apply to a file."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from ngram_lsp.config import ignored, paths, word_lists
from ngram_lsp.config.settings import Layer, Settings, combine, editor_layer, file_layer, matcher
from ngram_lsp.config.watch import Watch
from ngram_lsp.engine import Engine
from ngram_lsp.errors import UserError, explain
from ngram_lsp.files import OWNER_ONLY
from ngram_lsp.issue import Issue
from ngram_lsp.model_cache import ModelCache
from ngram_lsp.preferences import Preferences
from ngram_lsp.sources.text_files import read_text

Scope = Literal["user", "project"]
_Parsed = TypeVar("_Parsed")


@dataclass
class _Rules:
    """What holds for every file of one project, or for those outside any."""

    settings: Settings
    preferences: Preferences
    matches_exclude: Callable[[Path], bool]
    ignored: dict[str, set[ignored.Phrase]]  # by absolute path, or by path within the project
    engine: Engine | str | None = None  # once tried; a string says why there is none


@dataclass
class _Known:
    """All that has been worked out since any file last changed."""

    watch: Watch = field(default_factory=Watch)
    roots: dict[Path, Path | None] = field(default_factory=dict)
    rules: dict[Path | None, _Rules] = field(default_factory=dict)
    problems: set[str] = field(default_factory=set)


def _refuse(problem: str) -> None:
    raise UserError(problem)


class Workspace:
    """Answers are cached until `refresh` finds a change. A path of None is an unsaved buffer.

    Each problem with a file goes once to `notify`, and the rest still applies. `model` replaces
    whichever the settings name, and `options` are settings that overrule all others. `folders` are
    those open in the editor: one serves as the project of a file that has no other.
    """

    def __init__(
        self,
        editor_settings: Mapping[str, object] | None = None,
        model: Path | None = None,
        notify: Callable[[str], None] = _refuse,
        folders: Iterable[Path] = (),
        options: Layer | None = None,
    ) -> None:
        self.folders = list(folders)
        self._editor_settings = editor_settings
        self._notify = notify
        self._options = options or {}
        self._model_cache = ModelCache(model, self.report)
        self._known = _Known()
        self._old_problems: set[str] = set()
        self._is_stale = False

    def refresh(self) -> bool:
        """True if anything has changed since the last call, so that documents should reload."""
        if self._known.watch.has_changed():
            self._forget()
        was_stale, self._is_stale = self._is_stale, False
        return was_stale

    def configure(self, editor_settings: Mapping[str, object] | None) -> None:
        if editor_settings != self._editor_settings:
            self._editor_settings = editor_settings
            self._forget()

    def report(self, problem: str) -> None:
        """Tell the user, unless they have been told and the problem has lasted."""
        if problem not in self._known.problems and problem not in self._old_problems:
            self._notify(problem)
        self._known.problems.add(problem)

    def settings(self, path: Path | None = None) -> Settings:
        return self._rules(path).settings

    def preferences(self, path: Path | None = None) -> Preferences:
        return self._rules(path).preferences

    def engine(self, path: Path | None = None) -> Engine:
        """The same object for as long as the same files apply. UserError if there is no model."""
        rules = self._rules(path)
        if rules.engine is None:
            try:
                rules.engine = self._model_cache.engine(rules.settings, self._known.watch)
            except UserError as error:
                rules.engine = str(error)
        if isinstance(rules.engine, str):
            raise UserError(rules.engine)
        return rules.engine

    def is_excluded(self, path: Path) -> bool:
        """Whether the `exclude` setting covers this file or folder."""
        return self._rules(path).matches_exclude(path)

    def ignored_phrases(self, path: Path) -> Set[ignored.Phrase]:
        by_name = self._rules(path).ignored
        names = (
            {paths.name_within(root, path) for root in (None, self._root(path))} if by_name else ()
        )
        return {phrase for name in names for phrase in by_name.get(name, ())}

    def project_root(self, path: Path | None) -> Path | None:
        """The folder whose word list serves this file, if there is one."""
        if path is None:
            return None
        within = paths.absolute(path).parents
        opened = {folder.resolve() for folder in self.folders}
        return self._root(path) or next((folder for folder in within if folder in opened), None)

    def add_word(self, word: str, scope: Scope = "user", path: Path | None = None) -> bool:
        """Never underline the word again. False if that list already had it."""
        root = self.project_root(path) if scope == "project" else None
        if scope == "project" and root is None:
            raise UserError(f"This file is in no project. Put a {paths.PROJECT_SETTINGS} above it.")
        self._forget()
        return all(word_lists.add(paths.writable_list(paths.ACCEPTED_WORDS, root), [word]))

    def block_word(self, word: str) -> bool:
        """Never suggest the word again. False if it was blocked already."""
        self._forget()
        return all(word_lists.add(paths.writable_list(paths.BLOCKED_WORDS, None), [word]))

    def ignore(self, path: Path, issue: Issue) -> None:
        """Hide this finding for good: for everyone if the project has opted in, else privately."""
        root = self._root(path)
        marks = (paths.PROJECT_SETTINGS, paths.PROJECT_FOLDER)
        if root and not any((root / mark).exists() for mark in marks):
            root = None
        self._forget()
        file = paths.writable_list(paths.IGNORED_FINDINGS, root)
        ignored.add(
            file, paths.name_within(root, path), issue.phrase, 0o666 if root else OWNER_ONLY
        )

    def word_list(self, name: str, root: Path | None) -> frozenset[str]:
        """The words in a project's list of this name, or with no root in the user's."""
        words = self._read(
            paths.list_path(name, root), root, lambda text, _: word_lists.parse(text)
        )
        return words or frozenset()

    def _forget(self) -> None:
        if self._known.rules:
            self._old_problems = self._known.problems
        self._known = _Known()
        self._is_stale = True

    def _root(self, path: Path | None) -> Path | None:
        """The nearest folder with settings; failing that, with lists or a repository."""
        if path is None:
            return None
        known = self._known
        if path.parent not in known.roots:
            above = paths.absolute(path).parents
            marked = (
                folder
                for marks in ([paths.PROJECT_SETTINGS], [paths.PROJECT_FOLDER, ".git"])
                for folder in above
                if any(known.watch.exists(folder / mark) for mark in marks)
            )
            known.roots[path.parent] = next(marked, None)
        return known.roots[path.parent]

    def _rules(self, path: Path | None) -> _Rules:
        root = self._root(path)
        if root not in self._known.rules:
            self._known.rules[root] = self._resolve(root)
        return self._known.rules[root]

    def _resolve(self, root: Path | None) -> _Rules:
        def layer(file: Path, within: Path | None) -> Layer:
            parsed = self._read(
                file, within, lambda text, _: file_layer(text, file, report, within)
            )
            return parsed or {}

        report = self.report
        settings = combine(
            layer(paths.config_folder() / paths.USER_SETTINGS, None),
            editor_layer(self._editor_settings, report),
            layer(root / paths.PROJECT_SETTINGS, root) if root else {},
            self._options,
        )
        accepted: frozenset[str] = frozenset()
        blocked: frozenset[str] = frozenset()
        phrases: dict[str, set[ignored.Phrase]] = {}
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
        )
        return _Rules(settings, preferences, matcher(settings.exclude, root), phrases)

    def _read(
        self, file: Path, root: Path | None, parse: Callable[[str, Path], _Parsed]
    ) -> _Parsed | None:
        """None if the file is absent or unusable. The user's own, with no root, may be links."""
        if self._known.watch.stamp(file) is None:
            return None
        try:
            if root:
                paths.confined(file, root)
            return parse(read_text(file).text, file)
        except (UserError, OSError) as error:
            self.report(explain(error))
            return None
