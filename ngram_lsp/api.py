"""The Python interface. Wherever text is taken, a `str` is the text and a `Path` is a file."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import Literal

from ngram_lsp.completion.menu import Suggestion
from ngram_lsp.completion.phrases import Phrase
from ngram_lsp.corpus_files import Sources, is_corpus_file, require_existing
from ngram_lsp.document import Document
from ngram_lsp.engine import Engine
from ngram_lsp.issue import Issue
from ngram_lsp.lm.arpa_writer import write_arpa
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Smoothing
from ngram_lsp.model.language import Language
from ngram_lsp.model.models import Models
from ngram_lsp.sources.text_files import read_text
from ngram_lsp.text.credentials import all_redacted
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs
from ngram_lsp.text.units import reading_of, splitter_for
from ngram_lsp.toolkit import evaluation, ranking
from ngram_lsp.toolkit.generation import Generator, Sampling
from ngram_lsp.toolkit.scorers import MixtureScorer, NgramScorer, Scorer
from ngram_lsp.toolkit.scores import ScoredText
from ngram_lsp.training import build
from ngram_lsp.training.ngrams import build_ngrams, ngram_model, read_corpus
from ngram_lsp.workspace import Workspace

FileName = str | PathLike[str]
Text = str | Path | Iterable[str | Path]

_BLOCK = 1 << 20  # characters


class LanguageModel:
    """Made by `load` or `train`. One object is not for several threads at once."""

    def __init__(self, model: Model | None = None) -> None:
        self._alone = model
        self._workspace = _Alone(model) if model else Workspace(notify=warnings.warn)
        self._model = model or self._workspace.engine().models.base
        self._scorer = cache(self._new_scorer)

    @property
    def order(self) -> int:
        return self._model.table.order

    @property
    def vocabulary(self) -> Sequence[str]:
        return self._model.vocabulary.words

    def score(self, text: Text, *, pretokenized: bool = False) -> ScoredText:
        """Totals for the text, and each sentence's chain-rule factors."""
        return ScoredText(list(self._scorer(pretokenized).score(_documents(text, pretokenized))))

    def evaluate(
        self, text: Text, *, pretokenized: bool = False, sample: int = evaluation.SAMPLE
    ) -> evaluation.Evaluation:
        """Perplexity, and next-word accuracy on `sample` evenly spaced words."""
        scorer = self._scorer(pretokenized, in_context=True)
        return evaluation.evaluate(scorer, _documents(text, pretokenized), sample)

    def rank(
        self, candidates: Iterable[str], *, pretokenized: bool = False, per_token: bool = False
    ) -> list[ranking.Ranked]:
        """The candidates, most probable first."""
        return ranking.rank(self._scorer(pretokenized), list(candidates), per_token)

    def generate(
        self,
        prompt: str = "",
        *,
        count: int = 1,
        seed: int | None = None,
        temperature: float = Sampling.temperature,
        top_k: int | None = None,
        max_tokens: int = Sampling.max_tokens,
    ) -> list[str]:
        """Samples that continue the prompt to the end of a sentence."""
        sampling = Sampling(temperature, top_k, max_tokens)
        return list(islice(Generator(self._model).samples(prompt, sampling, seed), count))

    def complete(
        self, text: str, *, limit: int = 10, language: str | None = None
    ) -> list[Suggestion]:
        """The next words, best first. `text` ends at the cursor; `language` is its format."""
        menu = Document(self._workspace, text, None, language).menu(len(text), limit)
        return menu.suggestions if menu else []

    def phrase(self, pattern: str, *, limit: int = 10) -> list[Phrase]:
        """Ways to fill a pattern, best first: `?` is one word, and `[a b]` a choice."""
        workspace = self._workspace
        return workspace.engine().completer.phrases(pattern, workspace.preferences(None), limit)

    def check(self, text: str | Path, *, language: str | None = None) -> list[Issue]:
        """The findings, in order. A file is checked under its project's settings."""
        if isinstance(text, str):
            return Document(self._workspace, text, None, language).issues()
        return Document(self._workspace, read_text(text).text, text, language).issues()

    def save(self, path: FileName) -> None:
        """Write the model file. A personal model is never part of it."""
        self._model.save(Path(path))

    def export(self, path: FileName) -> None:
        """Write the word n-grams as ARPA, gzipped if the name ends in `.gz`."""
        write_arpa(self._model, Path(path))

    def _new_scorer(self, pretokenized: bool, in_context: bool = False) -> Scorer:
        if self._alone:
            return NgramScorer(self._alone, pretokenized)
        return MixtureScorer(self._workspace.engine().models, pretokenized, in_context)


class _Alone(Workspace):
    """The user's settings and word lists, with one model and nothing blended in."""

    def __init__(self, model: Model) -> None:
        super().__init__(notify=warnings.warn)
        self._model = model

    @cached_property
    def _engine(self) -> Engine:
        return Engine(Models(self._model))

    def engine(self, path: Path | None = None) -> Engine:
        return self._engine


def load(path: FileName | None = None) -> LanguageModel:
    """A model or ARPA file alone; with no path, the models that the editor blends."""
    return LanguageModel(None if path is None else load_model(Path(path)))


def train(
    text: Text,
    output: FileName | None = None,
    *,
    order: int = NgramOptions.order,
    smoothing: Smoothing = NgramOptions.smoothing,
    min_count: int = NgramOptions.min_count,
    prune: Sequence[int] = (),
    memory: int | None = None,
    k: float | None = None,
    m: float | None = None,
    lambdas: Sequence[float] | None = None,
    held_out: Text | None = None,
    unit: Literal["word", "char"] = "word",
    pretokenized: bool = False,
    lm_only: bool = False,
) -> LanguageModel:
    """A standalone model: with `output`, as `ngram-lsp train -o`; else its n-grams, in memory."""
    weights = None if lambdas is None else tuple(lambdas)
    options = NgramOptions(order, smoothing, min_count, tuple(prune), memory, k, m, weights)
    reading, documents = reading_of(unit, pretokenized), _documents(text, pretokenized, strict=True)
    if reading == "prose":
        documents = map(all_redacted, documents)
    held = None if held_out is None else _documents(held_out, pretokenized)
    is_whole = reading == "prose" and not lm_only
    if output is not None:
        if is_whole:
            from ngram_lsp.training.standalone_model import build_model  # imports SciPy

            build_model(documents, Path(output), options, held_out=held)
        else:
            build_ngrams(documents, Path(output), options, reading=reading, held_out=held)
        return load(output)
    if is_whole:
        corpus, sections = build.read_prose(documents, options, Language(), held)
    else:
        corpus, sections = read_corpus(documents, options, splitter_for(reading), held_out=held), {}
    return LanguageModel(build.with_sections(ngram_model(corpus, options), sections))


def score(text: Text, *, pretokenized: bool = False) -> ScoredText:
    """`load().score(...)`. To make many calls, keep the loaded model instead."""
    return load().score(text, pretokenized=pretokenized)


def complete(text: str, *, limit: int = 10, language: str | None = None) -> list[Suggestion]:
    """`load().complete(...)`."""
    return load().complete(text, limit=limit, language=language)


def phrase(pattern: str, *, limit: int = 10) -> list[Phrase]:
    """`load().phrase(...)`."""
    return load().phrase(pattern, limit=limit)


def check(text: str | Path, *, language: str | None = None) -> list[Issue]:
    """`load().check(...)`."""
    return load().check(text, language=language)


def _documents(text: Text, pretokenized: bool, strict: bool = False) -> Iterator[list[str]]:
    for item in [text] if isinstance(text, str | Path) else text:
        if not isinstance(item, str):
            yield from _read(item, pretokenized, strict)
        elif not pretokenized:
            yield paragraphs(item.removeprefix("\ufeff"), format_for(None))
        else:
            yield _in_blocks(item.removeprefix("\ufeff"))


def _read(path: Path, pretokenized: bool, strict: bool) -> Iterator[list[str]]:
    require_existing([path])
    sources = Sources(Workspace(notify=warnings.warn, strict=strict))
    for file in sources.files([path], is_corpus_file):
        yield from (
            ([block] for block in sources.blocks(file)) if pretokenized else sources.documents(file)
        )
    for file, reason in sources.account.skipped:
        warnings.warn(f"Skipped {file}: {reason}", stacklevel=1)


def _in_blocks(lines: str) -> list[str]:
    cuts = [0]
    while cut := lines.find("\n", cuts[-1] + _BLOCK, -1) + 1:
        cuts.append(cut)
    return [lines[start:stop] for start, stop in pairwise([*cuts, len(lines)])]
