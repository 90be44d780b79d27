"""Prose to n-grams and a lexicon, which is all that a writer's personal model holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ngram_lsp.files import OWNER_ONLY
from ngram_lsp.lm.file import Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions, Progress
from ngram_lsp.model import lexicon
from ngram_lsp.model.genres import learn_genres
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_lexicon import FormCounts, make_lexicon
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.ngrams import (
    Corpus,
    Documents,
    encode,
    ngram_model,
    read_corpus,
    write_ngrams,
)


def read_prose(
    documents: Documents,
    options: NgramOptions,
    language: Language,
    held_out: Documents | None = None,
    most_words: int | None = None,
) -> tuple[Corpus, Sections]:
    """The corpus, and the lexicon that goes with it."""
    form_counts = FormCounts(Tokenizer(language.abbreviations))
    corpus = read_corpus(
        documents,
        options,
        form_counts.tokenizer,
        held_out=held_out,
        most_words=most_words,
        on_forms=form_counts.add,
        extra_words=[word for word in language.dictionary if not word.endswith(language.clitics)],
    )
    return corpus, {lexicon.SECTION: make_lexicon(form_counts, corpus.vocabulary, language)}


def build_personal(
    documents: Documents,
    path: Path,
    base: Model,
    options: NgramOptions,
    progress: Progress,
    sources: Sequence[Documents] = (),
) -> None:
    """N-grams and a lexicon, to be blended with `base`, in a file that only its owner can read.

    `sources` are the same documents, grouped by where they came from.
    """
    corpus, sections = _read_personal(documents, base, options, sources)
    write_ngrams(corpus, path, options, progress, sections=sections, mode=OWNER_ONLY)


def personal_in_memory(base: Model, documents: Documents) -> Model:
    corpus, sections = _read_personal(documents, base, NgramOptions())
    return with_sections(ngram_model(corpus, NgramOptions()), sections)


def _read_personal(
    documents: Documents, base: Model, options: NgramOptions, sources: Sequence[Documents] = ()
) -> tuple[Corpus, Sections]:
    language = _reading_as(base)
    corpus, sections = read_prose(documents, options, language)
    texts = [corpus.ids]
    if len(sources) > 1:
        tokenizer = Tokenizer(language.abbreviations)
        texts = [encode(source, tokenizer, corpus.vocabulary) for source in sources]
    return corpus, {**sections, **learn_genres(texts, corpus.vocabulary, base, options)}


def with_sections(model: Model, sections: Sections) -> Model:
    return replace(model, sections={**model.sections, **sections})


def _reading_as(base: Model) -> Language:
    return Language(abbreviations=lexicon.Lexicon(base).abbreviations)
