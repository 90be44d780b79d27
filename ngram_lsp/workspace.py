"""The one place that decides which settings, lists and models apply to a file."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ngram_lsp.config import ignored, paths, word_lists
from ngram_lsp.config.editor import Editor
from ngram_lsp.config.exclusion import Exclusion
from ngram_lsp.config.layers import LayerReader, Rules
from ngram_lsp.config.settings import Layer, Problem, Settings
from ngram_lsp.config.watch import Watch
from ngram_lsp.engine import Engine
from ngram_lsp.errors import UserError
from ngram_lsp.files import OWNER_ONLY
from ngram_lsp.issue import Issue
from ngram_lsp.model_cache import ModelCache
from ngram_lsp.preferences import Preferences

if TYPE_CHECKING:
    from ngram_lsp.rescoring.rescorer import Rescorer

Scope = Literal["user", "project"]

_MAY_EXCLUDE = "It may exclude private text, so nothing is learned until it is mended."


@dataclass
class _Known:
    """All that has been worked out since any file last changed."""

    watch: Watch = field(default_factory=Watch)
    roots: dict[Path, Path | None] = field(default_factory=dict)
    rules_by_file: dict[object, Rules] = field(default_factory=dict)
    rules: dict[tuple[Path | None, Path], Rules] = field(default_factory=dict)
    # By the base and the shared model. A string says why there is no engine.
    engines: dict[tuple[Path | None, ...], Engine | str] = field(default_factory=dict)
    exclusions: dict[object, list[tuple[Exclusion, Path]]] = field(default_factory=dict)
    problems: set[str] = field(default_factory=set)


def _refuse(problem: str) -> None:
    raise UserError(problem)


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


class Workspace:
    """Answers are cached until `refresh` finds a change. A path of None is an unsaved buffer.

    Each problem with a file goes once to `notify`, and the rest still applies. `model` replaces
    whichever the settings name, and `options` are settings that overrule all others. `folders` are
    those open in the editor: one serves as the project of a file that has no other. Training is
    `strict`: it must not go on without an exclusion that the writer may have meant. A failure of
    the rescorer, which nothing depends on, goes to `warn` if that is given.
    """

    def __init__(
        self,
        editor_settings: Mapping[str, object] | None = None,
        model: Path | None = None,
        notify: Callable[[str], None] = _refuse,
        folders: Iterable[Path] = (),
        options: Layer | None = None,
        strict: bool = False,
        warn: Callable[[str], None] | None = None,
    ) -> None:
        self.folders = list(folders)
        self._is_strict = strict
        self._editor_settings = editor_settings
        self._notify, self._warn = notify, warn or notify
        self._options = options or {}
        self._model_cache = ModelCache(model, self.report)
        self._known = _Known()
        self._old_problems: set[str] = set()
        self._is_stale = False

    def refresh(self) -> bool:
        """True if anything has changed since the last call, so that documents should reload."""
        if self._known.watch.has_changed():
            self._forget()
            self._model_cache.drop_changed()
        was_stale, self._is_stale = self._is_stale, False
        return was_stale

    def configure(self, editor_settings: Mapping[str, object] | None) -> None:
        if editor_settings != self._editor_settings:
            self._editor_settings = editor_settings
            self._forget()

    def with_editor_settings(self, editor_settings: Mapping[str, object] | None) -> "Workspace":
        """A workspace that shares this one's models, for a folder or language set up otherwise."""
        sibling = copy.copy(self)
        sibling._editor_settings, sibling._notify = editor_settings, self.report
        sibling._known, sibling._old_problems = _Known(), set()
        return sibling

    def with_folders(self, more: Iterable[Path]) -> "Workspace":
        sibling = self.with_editor_settings(self._editor_settings)
        sibling.folders = [*self.folders, *more]
        return sibling

    def editor_state(self, name: str) -> str:
        """For the `--editor` option of `train` and `forget`."""
        return Editor(name, self._editor_settings, list(map(str, self.folders))).to_json()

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
        settings, engines = self.settings(path), self._known.engines
        key = settings.model, settings.shared_model
        if key not in engines:
            try:
                engines[key] = self._model_cache.engine(settings, self._known.watch)
            except UserError as error:
                engines[key] = str(error)
        if isinstance(engine := engines[key], str):
            raise UserError(engine)
        return engine

    def rescorer(self, path: Path | None = None) -> "Rescorer | None":
        """The same for every file, as only the user's own settings can name one."""
        file = self.settings(path).rescorer
        return self._model_cache.rescorer(file, self._known.watch, self._warn)

    def is_excluded(self, path: Path, named: Path | None = None) -> bool:
        """Whether `exclude` covers this file or folder, which was found in the folder `named`.

        With `named`, both are real paths already.
        """
        path = path if named else paths.absolute(path)
        folder, known = _folder_of(path), self._known.exclusions
        if (key := (folder, named, *self.folders)) not in known:
            known[key] = [
                (exclusion, start)
                for start, root in self._pattern_starts(folder, named)
                for exclusion in self._rules_of(root, folder / "-").exclusions
            ]
            if patterns := self._options.get("exclude"):
                known[key].append((Exclusion(patterns), Path.cwd()))
        return any(exclusion.covers(path, start) for exclusion, start in known[key])

    def ignored_phrases(self, path: Path) -> Set[ignored.IgnoredPhrase]:
        by_name = self._rules(path).ignored
        names = (
            {paths.name_within(root, path) for root in (None, self._root(path))} if by_name else ()
        )
        return {phrase for name in names for phrase in by_name.get(name, ())}

    def project_root(self, path: Path | None) -> Path | None:
        """The folder whose word list serves this file, if there is one."""
        if path is None:
            return None
        return self._root(path) or self._open_folder(path)

    def is_in_project(self, path: Path) -> bool:
        return self._root(_folder_of(path) / "-") is not None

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
        return self._reader().word_list(name, root)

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

    def _open_folder(self, path: Path) -> Path | None:
        if not self.folders:
            return None
        opened = {folder.resolve() for folder in self.folders}
        return next((folder for folder in paths.absolute(path).parents if folder in opened), None)

    def _pattern_starts(
        self, folder: Path, named: Path | None
    ) -> Iterator[tuple[Path, Path | None]]:
        """The folders from which `exclude` patterns start, each with the project that gives them.

        Those are the roots of all projects around the folder, the folder open in the editor, and
        any folder above those projects in which the writer is working.
        """
        outermost, root = None, self._root(folder / "-")
        while root and root != outermost:
            yield root, root
            outermost, root = root, self._root(root)
        working = [each.resolve() for each in self.folders] + ([named] if named else [])
        with suppress(OSError, RuntimeError):  # either folder may be gone
            working += [] if outermost else [Path.home().resolve()]
            working.append(Path.cwd())
        starts = [
            each for each in working if each.name and (outermost or folder).is_relative_to(each)
        ]
        if opened := self._open_folder(folder / "-"):
            starts.append(opened)
        if not starts and not outermost:
            starts = [folder, folder.parent]
        yield from ((start, None) for start in dict.fromkeys(starts) if start != outermost)

    def _rules(self, path: Path | None) -> Rules:
        known = self._known.rules_by_file
        if (key := (path, *self.folders)) not in known:
            known[key] = self._rules_of(self._root(path), path)
        return known[key]

    def _rules_of(self, root: Path | None, path: Path | None) -> Rules:
        opened = (path and self._open_folder(path)) or next(iter(self.folders), Path())
        if (root, opened) not in self._known.rules:
            rules = self._reader().rules(root, self._editor_settings, opened, self._options)
            self._known.rules[root, opened] = rules
        return self._known.rules[root, opened]

    def _reader(self) -> LayerReader:
        def on_problem(problem: Problem) -> None:
            if self._is_strict and problem.may_exclude:
                raise UserError(f"{problem.message.rstrip('.')}. {_MAY_EXCLUDE}")
            self.report(problem.message)

        return LayerReader(self._known.watch, on_problem)
