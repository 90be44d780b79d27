"""Adding to the personal model's sources, dropping some, and rebuilding it from those left."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ngram_lsp.config.editor import Editor
from ngram_lsp.config.manifest import Manifest, personal_folder, read_manifest, write_manifest
from ngram_lsp.config.paths import absolute
from ngram_lsp.config.settings import editor_layer
from ngram_lsp.corpus_files import Account, Sources, is_piped, require_existing
from ngram_lsp.errors import UserError, explain
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.model.models import Models
from ngram_lsp.personal import store
from ngram_lsp.personal.gain import Gain, measure_gain
from ngram_lsp.personal.redaction import for_keeping
from ngram_lsp.personal.withheld import EditorExclusion, Withheld, write_withheld
from ngram_lsp.personal.writers_text import (
    MOST_WORDS,
    TOO_MUCH,
    BaseModels,
    WritersText,
    knows_word,
)
from ngram_lsp.sources.streams import STDIN, UnreadableError, read_blocks
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.build import build_personal
from ngram_lsp.workspace import Workspace

WAITING = "Waiting for another training to finish"


@dataclass(frozen=True)
class Choices:
    """Whatever is chosen here is remembered for later runs, until it is chosen again."""

    options: Mapping[str, Any] = field(default_factory=dict)  # fields of NgramOptions
    senders: Sequence[str] = ()
    reset: bool = False  # first drop what was remembered
    read_code: bool = False  # in the sources named

    def applied_to(self, manifest: Manifest, sources: Sequence[str]) -> Manifest:
        old = Manifest() if self.reset else manifest
        return replace(
            manifest,
            options=dict(self.options or old.options),
            senders=_union(old.senders, self.senders),
            code=_union(old.code, sources if self.read_code else []),
        )


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    account: Account
    copied_words: int
    foreign_paragraphs: int
    gain: Gain | None
    recalled: Sequence[str] = ()  # forgotten paths that were named again


@dataclass(frozen=True)
class Trainer:
    workspace: Workspace
    progress: Progress = no_progress
    memory: int | None = None
    base: Path | None = None  # in place of the model that the settings name
    editor: Editor | None = None  # the one that asked

    def train(
        self, paths: Sequence[Path], choices: Choices, language: str | None = None
    ) -> Outcome:
        """Remember the paths, and rebuild. `language` is the format of piped text."""
        require_existing([*paths, self.base] if self.base else paths)
        named = [os.path.realpath(path) for path in paths if not is_piped(path)]
        # Before taking the lock, as a pipe may stay open for as long as it likes.
        senders = choices.applied_to(read_manifest(), []).senders
        pipes = Sources(self.workspace, senders, piped_language=language)
        texts = [_drain(pipes, path) for path in paths if is_piped(path)]
        with store.changing(self._wait):
            old, was_withheld = store.read()
            if not (paths or old.sources or old.piped):
                raise UserError("Nothing is remembered yet. Name your files or folders: train PATH")
            bases = BaseModels(self.workspace, self.base)
            old = _redacted(old, bases)
            piped = [_keep(text, bases.of(None)) for text in texts if text]
            manifest = self._adding(old, named, piped)
            manifest = choices.applied_to(manifest, named if paths else manifest.sources)
            withheld = replace(was_withheld, excluded=[]) if choices.reset else was_withheld
            withheld = self._with_editors_exclusions(withheld.allowing(named), named, manifest)
            text = WritersText(manifest, withheld, self.workspace, bases, self.progress)
            text.account.skipped[:0] = pipes.account.skipped
            if paths:
                _quieten(text.account, named, old)
                if not any(_is_within(source, [*named, *piped]) for source in text.fruitful):
                    raise _nothing_new(text, named, old)
            # A file that gave nothing is not worth a complaint at every later run.
            barren = {each for each in [*named, *piped] if not Path(each).is_dir()}
            barren -= {*text.fruitful, *old.sources, *old.piped}
            outcome = self._build(_without(manifest, barren), text, with_gain=True)
            write_withheld(withheld)
            write_manifest(outcome.manifest)
            return replace(outcome, recalled=[e for e in named if e in was_withheld.forgotten])

    def forget(self, paths: Sequence[Path]) -> Outcome:
        """Rebuild without the paths, which may be sources, lie inside them or hold them."""
        with store.changing(self._wait):
            old, withheld = store.read()
            for path in paths:
                if not _is_remembered(path, old, withheld):
                    raise UserError(f"{path} is not remembered; `ngram-lsp info` lists what is.")
            manifest = _without(old, [name for path in paths for name in _held_by(path, old)])
            files = [_real(path) for path in paths if not _is_kept_text(path)]
            withheld = withheld.forgetting(list(map(str, files)))
            withheld = self._with_editors_exclusions(withheld, [], manifest)
            write_withheld(withheld)
            try:
                bases = BaseModels(self.workspace, self.base)
                manifest = _redacted(manifest, bases)
                text = WritersText(manifest, withheld, self.workspace, bases, self.progress)
                outcome = self._build(manifest, text, with_gain=False)
            except (UserError, OSError) as error:
                write_manifest(replace(manifest, model=None, words={}))
                raise UserError(
                    "Forgot it, and erased the model, which `ngram-lsp train` will rebuild. "
                    f"That failed just now: {explain(error)}"
                ) from error
            write_manifest(outcome.manifest)
            return outcome

    def _adding(self, old: Manifest, named: Sequence[str], piped: Sequence[str]) -> Manifest:
        # A source keeps its base, or a later run would take its language for a foreign one.
        bases = {
            source: base for source, base in old.bases.items() if source not in [*named, *piped]
        }
        if self.base:
            bases |= dict.fromkeys([*named, *piped], os.path.realpath(self.base))
        # Outside a project, `exclude` starts from the working folder, which later runs lack.
        loose = [Path(each) for each in named if not self.workspace.is_in_project(Path(each))]
        working = [folder.resolve() for folder in [Path.cwd(), *self.workspace.folders]]
        folders = [str(each) for each in working if any(p.is_relative_to(each) for p in loose)]
        return replace(
            old,
            sources=_union(old.sources, named),
            piped=_union(old.piped, piped),
            bases=bases,
            folders=_union(old.folders, folders),
        )

    def _with_editors_exclusions(
        self, withheld: Withheld, named: Sequence[str], manifest: Manifest
    ) -> Withheld:
        """Only by naming a source can an editor lift what it once excluded there."""
        if self.editor is None:
            return withheld
        patterns = list(editor_layer(self.editor.settings, lambda _: None).get("exclude", ()))
        for source in named or manifest.sources:
            root = self.workspace.project_root(Path(source, "-"))
            folders = _union(self.editor.folders, [str(root)] if root else [])
            exclusion = EditorExclusion(self.editor.name, source, folders, patterns)
            withheld = withheld.excluding(exclusion, keep_old=not named)
        return withheld

    def _build(self, manifest: Manifest, text: WritersText, with_gain: bool) -> Outcome:
        """The new model is not in use until the outcome's manifest is written."""
        model = gain = None
        if documents := text.documents:
            options, base = _options(manifest.options, self.memory), text.main_base()
            if with_gain:
                self.progress("Measuring the gain", 0.0)
                gain = measure_gain(documents, base, options)
            model = store.new_model_path()
            build_personal(documents, model, base.base, options, self.progress, text.by_source())
        manifest = replace(
            manifest,
            model=model.name if model else None,
            words=dict(text.words),
            trained=datetime.now().astimezone().isoformat(timespec="seconds"),
        )
        return Outcome(manifest, text.account, text.copied_words, text.foreign_paragraphs, gain)

    def _wait(self) -> None:
        self.progress(WAITING, 0.0)


def _drain(pipes: Sources, path: Path) -> list[str]:
    paragraphs: list[str] = []
    words = 0
    for document in pipes.documents(path):
        paragraphs += document
        if (words := words + words_in(document)) > MOST_WORDS:
            raise UnreadableError(path, TOO_MUCH)
    return paragraphs


def _keep(paragraphs: list[str], base: Models) -> str:
    return store.keep_piped(for_keeping(paragraphs, knows_word(base)))


def _redacted(manifest: Manifest, bases: BaseModels) -> Manifest:
    """With new copies of the piped texts in which an earlier release may have left secrets."""
    if manifest.is_redacted:
        return manifest
    renamed = {}
    for name in manifest.piped:
        with suppress(UnreadableError):  # which reading it for the model will report
            lines = "".join(read_blocks(personal_folder() / name)).splitlines()
            renamed[name] = _keep(lines, bases.of(None, manifest.bases.get(name)))
    return replace(
        manifest,
        piped=_union([], [renamed.get(name, name) for name in manifest.piped]),
        bases={renamed.get(name, name): base for name, base in manifest.bases.items()},
        is_redacted=True,
    )


def _quieten(account: Account, named: Sequence[str], old: Manifest) -> None:
    """What was skipped inside the other sources was told when they were named."""

    def is_old_news(path: Path) -> bool:
        is_inside = any(str(folder) in old.sources for folder in path.parents)
        return is_inside and not _is_within(path, named)

    account.skipped[:] = [(path, why) for path, why in account.skipped if not is_old_news(path)]


def _nothing_new(text: WritersText, named: Sequence[str], old: Manifest) -> UserError:
    others = set(old.sources).difference(named)
    skipped = [(path, why) for path, why in text.account.skipped if str(path) not in others]
    if text.foreign_paragraphs and not skipped:
        return UserError(
            "Found no text in the model's language, so nothing has changed. "
            "For another language, build a model of its own with `train -o`."
        )
    return replace(text.account, skipped=skipped).nothing_read("Nothing has changed.")


def _is_within(path: str | Path, folders: Iterable[str | Path]) -> bool:
    return any(map(Path(path).is_relative_to, folders))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_kept_text(path: Path) -> bool:
    return path == STDIN or _real(path).parent == personal_folder().resolve()


def _held_by(path: Path, manifest: Manifest) -> list[str]:
    """The sources at or under a path, or the piped texts that it stands for."""
    if _is_kept_text(path):
        return [name for name in manifest.piped if path == STDIN or name == path.name]
    # A source that has since become a link is still remembered under its old name.
    spellings = _real(path), absolute(path)
    return [each for each in manifest.sources if _is_within(each, spellings)]


def _is_remembered(path: Path, manifest: Manifest, withheld: Withheld) -> bool:
    around = [*manifest.sources, *withheld.forgotten]
    is_inside = not _is_kept_text(path) and _is_within(_real(path), around)
    return is_inside or bool(_held_by(path, manifest))


def _without(manifest: Manifest, dropped: Collection[str]) -> Manifest:
    def kept(names: Collection[str]) -> list[str]:
        return [name for name in names if name not in dropped]

    sources = kept(manifest.sources)
    return replace(
        manifest,
        sources=sources,
        piped=kept(manifest.piped),
        code=kept(manifest.code),
        bases={source: manifest.bases[source] for source in kept(manifest.bases)},
        folders=[e for e in manifest.folders if any(Path(s).is_relative_to(e) for s in sources)],
    )


def _union(old: Sequence[str], new: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*old, *new]))


def _options(stored: Mapping[str, Any], memory: int | None) -> NgramOptions:
    values = dict(stored)
    values.update((key, tuple(each)) for key, each in stored.items() if isinstance(each, list))
    try:
        return NgramOptions(**values, memory=memory)
    except TypeError as error:
        raise UserError("The remembered options are damaged; train with --reset.") from error
