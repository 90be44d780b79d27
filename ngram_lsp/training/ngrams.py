"""Documents to a vocabulary and a stream of ids, and those to the n-grams of a model file."""

import gc
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.errors import UserError
from ngram_lsp.lm.counting import Counts, count_words, stretches
from ngram_lsp.lm.estimate import Estimation
from ngram_lsp.lm.file import MODEL_FILE, Sections, Stream
from ngram_lsp.lm.fitting import HeldOut
from ngram_lsp.lm.model import COUNTS, Model, write_model
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.lm.resources import CORES, Budget
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import RESERVED, UNKNOWN_ID
from ngram_lsp.text import tokens
from ngram_lsp.text.units import Characters, Pretokenized, Reading, Splitter, splitter_for
from ngram_lsp.training.tokenizing import tokenized

Documents = Iterable[Sequence[str]]  # each is its paragraphs or, if pretokenized, blocks of lines

_BATCH = 1 << 19  # characters
_RAREST_LETTER = 1e-4  # of the text; a rarer one is a stray from another alphabet


@dataclass(frozen=True)
class Corpus:
    vocabulary: Vocabulary
    ids: Ints
    reading: Reading
    held_out: Ints | None  # other text, in the same ids, for fitting parameters

    def release_splitter(self) -> None:
        """Give back the memory of the splitter that read this, which is large and cyclic."""
        gc.collect()
        self.vocabulary.repack()


def read_corpus(
    documents: Documents,
    options: NgramOptions,
    splitter: Splitter,
    *,
    held_out: Documents | None = None,
    most_words: int | None = None,
    on_forms: Callable[[Ints], None] | None = None,
    extra_words: Collection[str] = (),
) -> Corpus:
    """`on_forms` sees each batch of the splitter's numbers. `extra_words` need not occur."""
    reading: Reading = "prose"
    if isinstance(splitter, Pretokenized | Characters):
        reading = "char" if isinstance(splitter, Characters) else "pretokenized"
    budget = Budget(options.memory)
    stream = array("i")
    read: Iterable[Ints] = (splitter.read(paragraphs).forms for paragraphs in batches(documents))
    if isinstance(splitter, tokens.Tokenizer) and may_use_worker(options):
        read = tokenized(batches(documents), splitter)
    for forms in read:
        stream.frombytes(forms.tobytes())
        if on_forms:
            on_forms(forms)
        budget.room()
    ids = np.frombuffer(stream, np.int32)
    if ids.max(initial=0) < len(RESERVED):
        raise UserError("There is no text to train on.")

    least = max(options.min_count, int(len(ids) * _RAREST_LETTER) if reading == "char" else 0)
    vocabulary, id_of_form = _number_words(splitter.keys, ids, least, most_words, extra_words)
    for part in stretches(len(ids)):
        ids[part] = id_of_form.take(ids[part])
    held_ids = None if held_out is None else encode(held_out, splitter, vocabulary)
    if held_ids is not None and not len(held_ids):
        raise UserError("The held-out text is empty.")
    return Corpus(vocabulary, ids, reading, held_ids)


def may_use_worker(options: NgramOptions) -> bool:
    """A limit on memory holds for one process."""
    return CORES > 1 and options.memory is None


def encode(documents: Documents, splitter: Splitter, vocabulary: Vocabulary) -> Ints:
    forms = [splitter.read(paragraphs).forms for paragraphs in batches(documents)]
    return vocabulary.ids(splitter.keys).take(np.concatenate([np.empty(0, np.int32), *forms]))


def batches(documents: Documents) -> Iterator[list[str]]:
    """Paragraphs enough to keep NumPy busy."""
    batch: list[str] = []
    characters = 0
    for document in documents:
        for paragraph in document:
            if characters >= _BATCH:
                yield batch
                batch, characters = [], 0
            batch.append(paragraph)
            characters += len(paragraph)
    yield batch


def _number_words(
    keys: list[str], forms: Ints, min_count: int, most: int | None, extra_words: Collection[str]
) -> tuple[Vocabulary, Ints]:
    vocabulary = Vocabulary.of([*keys, *extra_words])
    id_of_form = vocabulary.ids(keys)
    most = most or len(vocabulary)
    if min_count == 1 and len(vocabulary) <= most:
        return vocabulary, id_of_form
    counts = np.bincount(id_of_form, count_words(forms, len(keys)), len(vocabulary))
    kept = counts >= min_count
    kept[np.argsort(-counts, kind="stable")[most:]] = False
    kept[vocabulary.ids([*RESERVED, *extra_words])] = True
    new_ids = np.where(kept, np.cumsum(kept) - 1, UNKNOWN_ID).astype(np.int32)
    return Vocabulary(list(compress(vocabulary.words, kept.tolist()))), new_ids[id_of_form]


@contextmanager
def estimating(
    corpus: Corpus, options: NgramOptions, progress: Progress, spill_folder: Path | None = None
) -> Iterator[Estimation]:
    corpus.release_splitter()
    with Counts(corpus.ids, len(corpus.vocabulary), options, progress, spill_folder) as counts:
        yield Estimation(counts, options, partial(HeldOut.of, counts, corpus.held_out))


def describe(corpus: Corpus, estimation: Estimation) -> dict[str, Any]:
    """A model's `meta`."""
    return {**estimation.describe(), "reading": corpus.reading, "tokenizer": tokens.VERSION}


def write_ngrams(
    corpus: Corpus,
    path: Path,
    options: NgramOptions,
    progress: Progress = no_progress,
    *,
    meta: Mapping[str, Any] | None = None,
    sections: Sections | None = None,
    mode: int | None = None,
) -> None:
    """Estimate straight into a model file, so that the table is never all in memory."""
    # Spill beside the model: the system's temporary folder may itself be memory.
    with estimating(corpus, options, progress, path.parent) as estimation:
        described = {**describe(corpus, estimation), **(meta or {})}
        ngrams = estimation.stream(progress)
        others: dict[str, Mapping[str, Array] | Stream] = {COUNTS: estimation.raw_counts()}
        write_model(
            path, corpus.vocabulary, ngrams, described, {**others, **(sections or {})}, mode
        )


def ngram_model(corpus: Corpus, options: NgramOptions, progress: Progress = no_progress) -> Model:
    """The same in memory."""
    with estimating(corpus, options, progress) as estimation:
        table, sections = estimation.table(progress), {COUNTS: estimation.raw_counts().collect()}
        return Model(corpus.vocabulary, table, describe(corpus, estimation), sections)


def build_ngrams(
    documents: Documents,
    path: Path,
    options: NgramOptions,
    progress: Progress = no_progress,
    *,
    reading: Reading = "prose",
    held_out: Documents | None = None,
    abbreviations: Collection[str] = (),
) -> None:
    """A model file of n-grams alone."""
    MODEL_FILE.destination(path)  # refuse before the work, not after it
    corpus = read_corpus(
        documents, options, splitter_for(reading, abbreviations), held_out=held_out
    )
    write_ngrams(corpus, path, options, progress, meta={"abbreviations": sorted(abbreviations)})
