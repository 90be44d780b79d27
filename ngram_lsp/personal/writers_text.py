"""The writer's text: what the remembered sources hold today, each passage once."""

import functools
import itertools
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ngram_lsp.config.manifest import Manifest, personal_folder
from ngram_lsp.corpus_files import Sources
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import BUNDLED
from ngram_lsp.lm.options import Progress
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_paragraphs
from ngram_lsp.model.models import Models
from ngram_lsp.personal.redaction import IsKnown, for_learning
from ngram_lsp.personal.withheld import Withheld
from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.kinds import has_comments, is_code, is_document
from ngram_lsp.sources.streams import UnreadableError
from ngram_lsp.text.tokens import is_word, words_in
from ngram_lsp.workspace import Workspace

MOST_WORDS = 50_000_000  # all of it is held in memory
TOO_MUCH = f"past the personal model's limit of {MOST_WORDS:,} words; `train -o` has none"

_COPIED = 200  # characters; nobody writes so long a paragraph twice alike
_BATCH_WORDS = 1_500_000
_COMMONEST = 200  # words of a language, which make up about half of any text in it
_SURELY_NATIVE = 0.35  # of a paragraph's words among those; other languages share far fewer


class BaseModels:
    """The models, with nothing blended in, whose language and words the text is held against."""

    def __init__(self, workspace: Workspace, chosen: Path | None) -> None:
        self._workspace, self._chosen = workspace, chosen
        self._open = functools.cache(lambda path: Models(load_model(path)))

    def of(self, file: Path | None, remembered: str | None = None) -> Models:
        for path in remembered, self._chosen, self._workspace.settings(file).model:
            if path and Path(path).is_file():
                return self._open(Path(path))
            if path:
                self._workspace.report(f"The model {path} is missing, so it is not used.")
        return self._open(BUNDLED)


def knows_word(*bases: Models) -> IsKnown:
    return lambda word: any(each.base.vocabulary.id(word) != UNKNOWN_ID for each in bases)


class WritersText:
    def __init__(
        self,
        manifest: Manifest,
        withheld: Withheld,
        workspace: Workspace,
        bases: BaseModels,
        progress: Progress,
    ) -> None:
        self.documents: list[list[str]] = []
        self._source_of: list[str] = []  # each document's
        self.words: Counter[str] = Counter()  # learned, by source
        self.fruitful: set[str] = set()  # sources with text to learn, if only a copy of another's
        self.copied_words = 0
        self.foreign_paragraphs = 0
        self._manifest = manifest
        self._is_withheld = withheld.forgetting([str(personal_folder().resolve())]).matcher()
        self._workspace = workspace.with_folders(map(Path, manifest.folders))
        self._bases = bases
        self._words_by_base: Counter[Models] = Counter()
        self._sources = Sources(self._workspace, manifest.senders)
        self.account = self._sources.account
        self._seen_documents: set[tuple[str, ...]] = set()
        self._seen_paragraphs: set[str] = set()
        self._gather(progress)
        self.documents = for_learning(self.documents, knows_word(*self._words_by_base))

    def by_source(self) -> list[list[list[str]]]:
        grouped: dict[str, list[list[str]]] = {}
        for source, document in zip(self._source_of, self.documents, strict=True):
            grouped.setdefault(source, []).append(document)
        return list(grouped.values())

    def main_base(self) -> Models:
        """The model that most of the text is checked against."""
        return self._words_by_base.most_common(1)[0][0]

    def _base(self, source: str, file: Path | None) -> Models:
        return self._bases.of(file, self._manifest.bases.get(source))

    def _gather(self, progress: Progress) -> None:
        read = self._read(progress)
        for base, found in itertools.groupby(read, key=lambda item: item[0]):
            batch: list[tuple[str, list[str]]] = []
            size = 0
            for _, source, document in found:
                batch.append((source, document))
                size += words_in(document)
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
                size += words_in(document)
                if total + size > MOST_WORDS:
                    self.account.files -= 1
                    self.account.skip(file, TOO_MUCH)
                    break
            else:
                total += size
                yield from ((self._base(source, file), source, each) for each in documents)
        for name in self._manifest.piped:
            try:
                for document in read_documents(personal_folder() / name, lines=True):
                    yield self._base(name, None), name, document
            except UnreadableError as error:
                self.account.skip(personal_folder() / name, error.reason)

    def _files(self) -> Iterator[tuple[Path, str]]:
        """Each file with a source that covers it, the narrowest last."""
        for source in sorted(self._manifest.sources):
            with_code = source in self._manifest.code
            if reason := self._unusable(Path(source), with_code):
                self.account.skip(Path(source), reason)
            else:
                wanted = _is_document_or_code if with_code else is_document
                files = self._sources.files([Path(source)], wanted, self._is_withheld)
                yield from zip(files, itertools.repeat(source))

    def _unusable(self, source: Path, with_code: bool) -> str | None:
        if not os.path.lexists(source):
            return "missing, so its text is left out until it is back"
        if (target := Path(os.path.realpath(source))) != source:
            return f"now a link to {target}; name that to have it read"
        if self._workspace.is_excluded(source) or self._is_withheld(source):
            return "covered by the exclude setting"
        if source.is_dir():
            return None
        if not source.is_file():
            return "not an ordinary file"
        if not is_code(source):
            return None
        if not has_comments(source):
            return "code or data, not prose"
        is_wanted = with_code or self._workspace.settings(source).read_code
        return None if is_wanted else "source code; --read-code learns its comments"

    def _learn(self, batch: list[tuple[str, list[str]]], base: Models) -> None:
        foreign = _foreign((paragraph for _, document in batch for paragraph in document), base)
        for source, document in batch:
            native = [paragraph for paragraph in document if paragraph not in foreign]
            self.foreign_paragraphs += len(document) - len(native)
            if native:
                self.fruitful.add(source)
                fresh = self._uncopied(native)
                self.words[source] += (words := words_in(fresh))
                self._words_by_base[base] += words
                self.copied_words += words_in(native) - words
                if fresh:
                    self.documents.append(fresh)
                    self._source_of.append(source)

    def _uncopied(self, document: list[str]) -> list[str]:
        """Backups, exports and earlier drafts would otherwise count the same writing again."""
        if tuple(document) in self._seen_documents:
            return []
        self._seen_documents.add(tuple(document))
        fresh = [paragraph for paragraph in document if paragraph not in self._seen_paragraphs]
        self._seen_paragraphs.update(each for each in fresh if len(each) >= _COPIED)
        return fresh


def _is_document_or_code(path: Path) -> bool:
    return has_comments(path) or is_document(path)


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
