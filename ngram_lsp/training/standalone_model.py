"""A model that needs no other, from one text: the bundled model's build, with a single genre."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ngram_lsp.lm.counting import count_words
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.file import MODEL_FILE, Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.lm.resources import Budget
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.language import Language
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.build import read_prose, with_sections
from ngram_lsp.training.ngrams import Corpus, Documents, may_use_worker, ngram_model, write_ngrams
from ngram_lsp.training.sampling import RunSample, joined
from ngram_lsp.training.tables import FEWEST_FITTING_WORDS, fit_weights, learn_tables
from ngram_lsp.training.weighting import GenreText, WeightedText
from ngram_lsp.worker import Worker

_EXACT_TOKENS = 1_500_000  # the n-grams of more text are pruned, unless the options say how
_MOST_NGRAMS, _MOST_WORDS = 3_000_000, 300_000
_TABLE_TOKENS = 8_000_000  # from which the other tables are learned; too few for the networks
_WORKER_TOKENS = 200_000  # from which those tables are worth a second process
_TRIAL_WORDS, _RUN_WORDS = 2_000_000, 1_500
_HELD_OUT_EVERY = 8  # runs
_TRIAL_BYTES = 300  # for each token of the trial; no other stage takes more than it


def build_model(
    documents: Documents,
    path: Path,
    options: NgramOptions,
    progress: Progress = no_progress,
    held_out: Documents | None = None,
    language: Language | None = None,
) -> None:
    MODEL_FILE.destination(path)  # refuse before the work, not after it
    language = language or Language()
    may_prune = options.smoothing == "kneser-ney" and not options.prune
    sample = RunSample(_TRIAL_WORDS, _RUN_WORDS)
    corpus, sections = read_prose(
        sample.watching(documents), options, language, held_out, _MOST_WORDS if may_prune else None
    )
    corpus.release_splitter()
    Budget(options.memory).room(_TRIAL_BYTES * min(len(corpus.ids), _TRIAL_WORDS))
    unknown = count_words(corpus.ids, len(corpus.vocabulary))[UNKNOWN_ID] / len(corpus.ids)
    fit = partial(_weights_from_trial, sample, unknown, options, language, progress)
    if may_use_worker(options) and len(corpus.ids) > _WORKER_TOKENS:
        with Worker() as worker:
            worker.start(_tables, _sampled(corpus), sections, language, no_progress)
            weights, tables = fit(), worker.result()
    else:
        tables, weights = _tables(_sampled(corpus), sections, language, progress), fit()
    sections = {**tables, **weights}
    if may_prune and len(corpus.ids) > _EXACT_TOKENS:
        progress("Pruning", 0.0)
        rare = len(corpus.ids) // 12_000_000  # bounds the memory that the finer pruning takes
        options = replace(options, prune=(0, rare, rare + 1))
        text = WeightedText([GenreText(corpus.ids)], len(corpus.vocabulary))
        ngrams = text.ngrams(options, _MOST_NGRAMS)
        Model(corpus.vocabulary, ngrams, text.describe(options), sections).save(path)
    else:
        write_ngrams(corpus, path, options, progress, sections=sections)


def _sampled(corpus: Corpus) -> Corpus:
    text = WeightedText([GenreText(corpus.ids)], len(corpus.vocabulary))
    return replace(corpus, ids=text.sample(_TABLE_TOKENS))


def _tables(corpus: Corpus, sections: Sections, language: Language, progress: Progress) -> Sections:
    size, ids = len(corpus.vocabulary), corpus.ids
    model = Model(corpus.vocabulary, estimate(ids, size, NgramOptions(order=1)), {}, sections)
    return learn_tables(model, WeightedText([GenreText(ids)], size), language, progress)


def _weights_from_trial(
    sample: RunSample, unknown: float, options: NgramOptions, language: Language, progress: Progress
) -> Sections:
    """Weights can only be fitted on text that the n-grams lack, so a second model is made.

    It must resemble the first, in which a share of the tokens were counted as `unknown`.
    """
    runs = sample.runs()
    if sum(map(words_in, joined(runs))) < FEWEST_FITTING_WORDS:
        return {}
    held_out = joined(runs[::_HELD_OUT_EVERY])
    del runs[::_HELD_OUT_EVERY]
    corpus, sections = read_prose(joined(runs), options, language)
    if unknown and options.min_count == 1:
        size = len(corpus.vocabulary)
        most_words = max(size - round(unknown * len(corpus.ids)), size // 2)
        corpus, sections = read_prose(joined(runs), options, language, most_words=most_words)
    tables = _tables(_sampled(corpus), sections, language, progress)
    return fit_weights(with_sections(ngram_model(corpus, options), tables), [held_out], progress)
