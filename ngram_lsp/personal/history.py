"""The writer's text: what the remembered sources hold today, each passage once."""

import functools
import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ngram_lsp.config import manifest as personal
from ngram_lsp.config.manifest import Manifest
from ngram_lsp.corpus_files import Sources, count_words
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import BUNDLED
from ngram_lsp.lm.options import Progress
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_paragraphs
from ngram_lsp.model.models import Models
from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.kinds import is_code
from ngram_lsp.sources.streams import UnreadableError
from ngram_lsp.text.tokens import is_word
from ngram_lsp.workspace import Workspace

MOST_WORDS = 50_000_000  # all of it is held in memory
TOO_MUCH = f"past the personal model's limit of {MOST_WORDS:,} words; `train -o` has none"

_COPIED = 200  # characters; nobody writes so long a paragraph twice alike
_BATCH_WORDS = 1_500_000
_COMMONEST = 200  # words of a language, which make up about half of any text in it
_SURELY_NATIVE = 0.35  # of a paragraph's words among those; other languages share far fewer


class PersonalText:
    def __init__(
        self, manifest: Manifest, workspace: Workspace, base: Path | None, progress: Progress
    ) -> None:
        self.documents: list[list[str]] = []
        self.words: Counter[str] = Counter()  # learned, by source
        self.fruitful: set[str] = set()  # sources with text to learn, if only a copy of another's
        self.copied_words = 0
        self.foreign_paragraphs = 0
        self._manifest = manifest
        self._workspace = workspace
        self._chosen_base = base
        self._words_by_base: Counter[Models] = Counter()
        self._sources = Sources(workspace, manifest.senders)
        self.account = self._sources.account
        self._open = functools.cache(lambda path: Models(load_model(path)))
        self._seen_documents: set[tuple[str, ...]] = set()
        self._seen_paragraphs: set[str] = set()
        self._gather(progress)

    def main_base(self) -> Models:
        """The model, with nothing blended in, that most of the text is checked against."""
        return self._words_by_base.most_common(1)[0][0]

    def _base(self, source: str, file: Path | None) -> Models:
        for path in (
            self._manifest.bases.get(source),
            self._chosen_base,
            self._workspace.settings(file).model,
        ):
            if path and Path(path).is_file():
                return self._open(Path(path))
            if path:
                self._workspace.report(f"The model {path} is missing, so it is not used.")
        return self._open(BUNDLED)

    def _gather(self, progress: Progress) -> None:
        read = self._read(progress)
        for base, found in itertools.groupby(read, key=lambda item: item[0]):
            batch: list[tuple[str, list[str]]] = []
            size = 0
            for _, source, document in found:
                batch.append((source, document))
                size += count_words(document)
                if size > _BATCH_WORDS:
                    self._learn(batch, base)
                    batch, size = [], 0
            self._learn(batch, base)

    def _read(self, progress: Progress) -> Iterator[tuple[Models, str, list[str]]]:
        files = dict(self._files())
        total = 0
        for done, (file, source) in enumerate(files.items()):
            progress("Reading", done / len(files))
            documents, size = [], 0
            for document in self._sources.documents(file):
                documents.append(document)
                size += count_words(document)
                if total + size > MOST_WORDS:
                    self.account.files -= 1
                    self.account.skip(file, TOO_MUCH)
                    break
            else:
                total += size
                yield from ((self._base(source, file), source, each) for each in documents)
        for name in self._manifest.piped:
            try:
                for document in read_documents(personal.folder() / name, lines=True):
                    yield self._base(name, None), name, document
            except UnreadableError as error:
                self.account.skip(personal.folder() / name, error.reason)

    def _files(self) -> Iterator[tuple[Path, str]]:
        """Each file with a source that covers it, the narrowest last."""
        forgotten = {personal.folder().resolve(), *map(Path, self._manifest.forgotten)}
        for source in sorted(self._manifest.sources):
            if reason := self._unusable(Path(source)):
                self.account.skip(Path(source), reason)
            else:
                files = self._sources.files([Path(source)], forgotten=forgotten)
                yield from zip(files, itertools.repeat(source))

    def _unusable(self, source: Path) -> str | None:
        if not os.path.lexists(source):
            return "missing, so its text is left out until it is back"
        if (target := Path(os.path.realpath(source))) != source:
            return f"now a link to {target}; name that to have it read"
        if self._workspace.is_excluded(source):
            return "covered by the exclude setting"
        if source.is_dir():
            return None
        if not source.is_file():
            return "not an ordinary file"
        return "code or data, not prose" if is_code(source) else None

    def _learn(self, batch: list[tuple[str, list[str]]], base: Models) -> None:
        foreign = _foreign((paragraph for _, document in batch for paragraph in document), base)
        for source, document in batch:
            native = [paragraph for paragraph in document if paragraph not in foreign]
            self.foreign_paragraphs += len(document) - len(native)
            if native:
                self.fruitful.add(source)
                fresh = self._uncopied(native)
                self.words[source] += (words := count_words(fresh))
                self._words_by_base[base] += words
                self.copied_words += count_words(native) - words
                self.documents += [fresh] if fresh else []

    def _uncopied(self, document: list[str]) -> list[str]:
        """Backups, exports and earlier drafts would otherwise count the same writing again."""
        if tuple(document) in self._seen_documents:
            return []
        self._seen_documents.add(tuple(document))
        fresh = [paragraph for paragraph in document if paragraph not in self._seen_paragraphs]
        self._seen_paragraphs.update(each for each in fresh if len(each) >= _COPIED)
        return fresh


def _foreign(paragraphs: Iterable[str], base: Models) -> set[str]:
    """Tokenizing is a large part of training's time, so the obvious cases are spared it."""
    commonest = map(base.word, base.lexicon.counts.argsort()[-_COMMONEST:].tolist())
    is_common = frozenset(filter(is_word, commonest)).__contains__
    doubtful = [
        paragraph
        for paragraph in paragraphs
        if sum(map(is_common, words := paragraph.split())) < _SURELY_NATIVE * len(words)
    ]
    return set(itertools.compress(doubtful, foreign_paragraphs(Draft(base, doubtful))))
