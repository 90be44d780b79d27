"""Whole models from documents: a writer's personal model, and one that stands alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ngram_lsp.files import OWNER_ONLY
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.file import MODEL_FILE, Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.lm.resources import Budget
from ngram_lsp.model import lexicon
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_lexicon import Usage, make_lexicon
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.ngrams import Corpus, Documents, ngram_model, read_corpus, write_ngrams

_TRIAL_WORDS = 2_000_000  # of a standalone model's text, on which its weights are fitted
_FEWEST_TRIAL_WORDS = 40_000
_RUN_WORDS = 1_500
_HELD_OUT_EVERY = 8  # runs
_TRIAL_BYTES = 300  # for each token of the trial; learning the tables takes no more than it


def read_prose(
    documents: Documents,
    options: NgramOptions,
    language: Language,
    held_out: Documents | None = None,
) -> tuple[Corpus, Sections]:
    """The corpus, and the lexicon that goes with it."""
    usage = Usage(Tokenizer(language.abbreviations))
    corpus = read_corpus(
        documents,
        options,
        usage.tokenizer,
        held_out=held_out,
        on_forms=usage.add,
        extra_words=[word for word in language.dictionary if not word.endswith(language.clitics)],
    )
    return corpus, {lexicon.SECTION: make_lexicon(usage, corpus.vocabulary, language)}


def build_personal(
    documents: Documents, path: Path, base: Model, options: NgramOptions, progress: Progress
) -> None:
    """N-grams and a lexicon, to be blended with `base`, in a file that only its owner can read."""
    corpus, sections = read_prose(documents, options, _reading_as(base))
    write_ngrams(corpus, path, options, progress, sections=sections, mode=OWNER_ONLY)


def personal_in_memory(base: Model, documents: Documents) -> Model:
    corpus, sections = read_prose(documents, NgramOptions(), _reading_as(base))
    return with_sections(ngram_model(corpus, NgramOptions()), sections)


def with_sections(model: Model, sections: Sections) -> Model:
    return replace(model, sections={**model.sections, **sections})


def _reading_as(base: Model) -> Language:
    return Language(abbreviations=lexicon.Lexicon(base).abbreviations)


def build_model(
    documents: Documents,
    path: Path,
    options: NgramOptions,
    progress: Progress = no_progress,
    held_out: Documents | None = None,
) -> None:
    """A model of all the text, with every table that completion and checking use."""
    MODEL_FILE.destination(path)  # refuse before the work, not after it
    sample = _Sample()
    corpus, sections = read_prose(sample.watching(documents), options, Language(), held_out)
    corpus.release_splitter()
    Budget(options.memory).room(_TRIAL_BYTES * min(len(corpus.ids), _TRIAL_WORDS))
    sections = _tables_of(corpus, sections, progress)
    weights = _weights_from_trial(sample.runs(), options, progress)
    write_ngrams(corpus, path, options, progress, sections={**sections, **weights})


def _tables_of(corpus: Corpus, sections: Sections, progress: Progress) -> Sections:
    from ngram_lsp.training.tables import learn_tables  # imports SciPy
    from ngram_lsp.training.weighting import Genre, WeightedText

    size = len(corpus.vocabulary)
    ids = WeightedText([Genre(corpus.ids)], size).sample(8_000_000)
    model = Model(corpus.vocabulary, estimate(ids, size, NgramOptions(order=1)), {}, sections)
    return learn_tables(model, WeightedText([Genre(ids)], size), Language(), progress)


class _Sample:
    """Runs of consecutive paragraphs, evenly spread over a text of any length."""

    def __init__(self) -> None:
        # Joined, as small strings would each pin a part of the tokenizer's memory.
        self._kept: list[str] = []
        self._stride = 1

    def watching(self, documents: Documents) -> Iterator[Sequence[str]]:
        run: list[str] = []
        words = runs = 0
        for document in documents:
            yield document
            for paragraph in document:
                run.append(paragraph)
                words += paragraph.count(" ") + 1
                if words >= _RUN_WORDS:
                    self._offer(run, runs)
                    run, words, runs = [], 0, runs + 1

    def _offer(self, run: list[str], number: int) -> None:
        if number % self._stride == 0:
            self._kept.append("\n".join(paragraph[: 20 * _RUN_WORDS] for paragraph in run))
        if len(self._kept) > _TRIAL_WORDS / _RUN_WORDS:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def runs(self) -> list[list[str]]:
        return [run.split("\n") for run in self._kept]


def _weights_from_trial(
    runs: list[list[str]], options: NgramOptions, progress: Progress
) -> Sections:
    """Weights can only be fitted on text that the n-grams lack, so a second model is made."""
    from ngram_lsp.training.tables import fit_weights

    if len(runs) * _RUN_WORDS < _FEWEST_TRIAL_WORDS:
        return {}
    held_out = runs[::_HELD_OUT_EVERY]
    kept = [run for number, run in enumerate(runs) if number % _HELD_OUT_EVERY]
    corpus, sections = read_prose(kept, options, Language())
    sections = _tables_of(corpus, sections, progress)
    trial = with_sections(ngram_model(corpus, options), sections)
    return fit_weights(trial, [held_out], Language(), partial(personal_in_memory, trial), progress)
