"""Adding to the personal model's sources, dropping some, and rebuilding it from those left."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ngram_lsp.config import manifest as personal
from ngram_lsp.config.manifest import Manifest
from ngram_lsp.config.paths import absolute
from ngram_lsp.corpus_files import Account, Sources, count_words, is_piped, require_existing
from ngram_lsp.errors import UserError
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.personal import store
from ngram_lsp.personal.gain import Gain, measure_gain
from ngram_lsp.personal.history import MOST_WORDS, TOO_MUCH, PersonalText
from ngram_lsp.sources.streams import STDIN, UnreadableError
from ngram_lsp.training.build import build_personal
from ngram_lsp.workspace import Workspace

WAITING = "Waiting for another training to finish"


@dataclass(frozen=True)
class Choices:
    """Whatever is chosen here is remembered for later runs, until it is chosen again."""

    options: Mapping[str, Any] = field(default_factory=dict)  # fields of NgramOptions
    senders: Sequence[str] = ()
    reset: bool = False  # first drop what was remembered

    def applied_to(self, manifest: Manifest) -> Manifest:
        old = Manifest() if self.reset else manifest
        return replace(
            manifest,
            options=dict(self.options or old.options),
            senders=_union(old.senders, self.senders),
        )


@dataclass(frozen=True)
class Outcome:
    manifest: Manifest
    account: Account
    copied_words: int
    foreign_paragraphs: int
    gain: Gain | None


@dataclass(frozen=True)
class Trainer:
    workspace: Workspace
    progress: Progress = no_progress
    memory: int | None = None
    base: Path | None = None  # in place of the model that the settings name

    def train(
        self, paths: Sequence[Path], choices: Choices, language: str | None = None
    ) -> Outcome:
        """Remember the paths, and rebuild. `language` is the format of piped text."""
        require_existing([*paths, self.base] if self.base else paths)
        # Before taking the lock, as a pipe may stay open for as long as it likes.
        pipes = Sources(self.workspace, piped_language=language)
        texts = [_drain(pipes, path) for path in paths if is_piped(path)]
        named = [os.path.realpath(path) for path in paths if not is_piped(path)]
        with store.changing(self._wait):
            old = choices.applied_to(personal.read_manifest())
            if not (paths or old.sources or old.piped):
                raise UserError("Nothing is remembered yet. Name your files or folders: train PATH")
            piped = [store.keep_piped(text) for text in texts if text]
            manifest = replace(
                old,
                sources=_union(old.sources, named),
                forgotten=[path for path in old.forgotten if path not in named],
                piped=_union(old.piped, piped),
                bases=self._bases(old.bases, [*named, *piped]),
            )
            text = PersonalText(manifest, self.workspace, self.base, self.progress)
            text.account.skipped[:0] = pipes.account.skipped
            if paths and text.fruitful.isdisjoint([*named, *piped]):
                raise _nothing_new(text, named)
            # A file that gave nothing is not worth a complaint at every later run.
            barren = {each for each in [*named, *piped] if not Path(each).is_dir()}
            barren -= {*text.fruitful, *old.sources, *old.piped}
            return self._rebuild(_without(manifest, barren), text, with_gain=True)

    def forget(self, paths: Sequence[Path]) -> Outcome:
        """Rebuild without the paths, which may be sources, lie inside them or hold them."""
        with store.changing(self._wait):
            old = manifest = personal.read_manifest()
            for path in paths:
                if _forgetting(old, path) == old and os.path.realpath(path) not in old.forgotten:
                    raise UserError(f"{path} is not remembered; `ngram-lsp info` lists what is.")
                manifest = _forgetting(manifest, path)
            text = PersonalText(manifest, self.workspace, self.base, self.progress)
            return self._rebuild(manifest, text, with_gain=False)

    def _rebuild(self, manifest: Manifest, text: PersonalText, with_gain: bool) -> Outcome:
        model = gain = None
        if text.documents:
            options = _options(manifest.options, self.memory)
            if with_gain:
                self.progress("Measuring the gain", 0.0)
                gain = measure_gain(text.documents, text.main_base(), options)
            model = store.new_model_path()
            build_personal(text.documents, model, text.main_base().base, options, self.progress)
        manifest = replace(
            manifest,
            model=model.name if model else None,
            words=dict(text.words),
            trained=datetime.now().astimezone().isoformat(timespec="seconds"),
        )
        personal.write_manifest(manifest)
        return Outcome(manifest, text.account, text.copied_words, text.foreign_paragraphs, gain)

    def _bases(self, old: Mapping[str, str], added: Sequence[str]) -> dict[str, str]:
        """A source keeps its base, or a later run would take its language for a foreign one."""
        kept = {source: base for source, base in old.items() if source not in added}
        return kept | dict.fromkeys(added, os.path.realpath(self.base)) if self.base else kept

    def _wait(self) -> None:
        self.progress(WAITING, 0.0)


def _drain(pipes: Sources, path: Path) -> list[str]:
    paragraphs: list[str] = []
    words = 0
    for document in pipes.documents(path):
        paragraphs += document
        if (words := words + count_words(document)) > MOST_WORDS:
            raise UnreadableError(path, TOO_MUCH)
    return paragraphs


def _nothing_new(text: PersonalText, named: Sequence[str]) -> UserError:
    remembered = [each for each in personal.read_manifest().sources if each not in named]
    account = replace(
        text.account,
        skipped=[each for each in text.account.skipped if str(each[0]) not in remembered],
    )
    if text.foreign_paragraphs and not account.skipped:
        return UserError(
            "Found no text in the model's language, so nothing has changed. "
            "For another language, build a model of its own with `train -o`."
        )
    return account.nothing_read("Nothing has changed.")


def _forgetting(manifest: Manifest, path: Path) -> Manifest:
    if path == STDIN:
        return replace(manifest, piped=[])
    real = Path(os.path.realpath(path))
    if real.parent == personal.folder().resolve():
        return _without(manifest, {real.name})
    # A source that has since become a link is still remembered under its old name.
    spellings = {real, absolute(path)}
    under = {
        each
        for each in [*manifest.sources, *manifest.forgotten]
        if any(map(Path(each).is_relative_to, spellings))
    }
    manifest = _without(manifest, under)
    if any(map(real.is_relative_to, manifest.sources)):
        return replace(manifest, forgotten=[*manifest.forgotten, str(real)])
    return manifest


def _without(manifest: Manifest, dropped: Collection[str]) -> Manifest:
    def kept(names: Sequence[str]) -> list[str]:
        return [name for name in names if name not in dropped]

    return replace(
        manifest,
        sources=kept(manifest.sources),
        forgotten=kept(manifest.forgotten),
        piped=kept(manifest.piped),
        bases={source: manifest.bases[source] for source in kept(list(manifest.bases))},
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
