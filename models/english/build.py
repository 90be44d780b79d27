"""Build the bundled English model: `make model CORPUS=FOLDER`."""

import logging
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from tables import english

from ngram_lsp.arrays import Ints
from ngram_lsp.checking.learn_confusions import learn_confusions
from ngram_lsp.lm.file import read_sections, write_sections
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.candidate_table import CONFUSIONS
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.build import personal_in_memory, read_prose, with_sections
from ngram_lsp.training.ngrams import Corpus, encode, ngram_model
from ngram_lsp.training.tables import Section, fit_weights, learn_tables

OPTIONS = NgramOptions(order=4, min_count=6, prune=(0, 1, 2))
WORD_NGRAMS = 4_450_000  # as many as the size limits leave room for
# Whole sources, because a real writer is a source that the model has never seen.
HELD_OUT = {
    "500lines",
    "artsy-blog",
    "canada-digital-blog",
    "civicactions-guidebook",
    "datacite-blog",
    "engineering-playbook",
    "f1000-reviews",
    "open-source-way",
    "openstax-psychology",
    "plurality",
    "react-docs",
    "se-arthur-ransome_swallows-and-amazons",
    "se-bertrand-russell_the-problems-of-philosophy",
    "se-dorothy-canfield-fisher_the-homemaker",
    "se-ernest-hemingway_short-fiction",
    "se-f-scott-fitzgerald_the-great-gatsby",
    "se-ray-bradbury_short-fiction",
    "se-w-somerset-maugham_the-painted-veil",
    "stackexchange-economics",
    "turing-way",
}
# Patterns for the sources whose difference shows which real words writers confuse.
UNEDITED = (
    "stackexchange-*",
    "*-keps",
    "*-rfcs",
    "*-proposals",
    "peps",
    "*-review-letters",
    "carpentries-blog",
    "ropensci-blog",
    "sourcegraph-handbook",
    "uses-this",
)
EDITED = (
    "oanc-slate",
    "openstax-economics",
    "openstax-sociology",
    "*-developers",
    "*-digests",
    "*-docs",
    "18f-*",
    "azure-*",
    "digital-gov",
    "go-website",
    "rust-book",
    "secure-*",
    "white-house-*",
)


def documents(path: Path) -> Iterator[list[str]]:
    """A line is a paragraph, and a blank line ends a document."""
    blocks = map(str.strip, path.read_text("utf-8").split("\n\n"))
    return (block.split("\n") for block in blocks if block)


@lru_cache(maxsize=1)
def announce(stage: str) -> None:
    logging.info(stage)


def progress(stage: str, fraction: float) -> None:
    announce(stage)


def kept_in(work: Path, name: str, make: Callable[[], Section | None]) -> Section | None:
    if not (work / name).exists():
        write_sections(work / name, {}, {name: make() or {}})
    return read_sections(work / name)[1][name]


def word_ngrams(corpus: Corpus, path: Path) -> Model:
    if not path.exists():
        full = ngram_model(corpus, OPTIONS, progress)
        announce("Pruning")
        table = quantise(prune_to(full.table, WORD_NGRAMS, corpus.ids))
        Model(full.vocabulary, table, full.meta).save(path)
    return Model.open(path)


@click.command(help="Build the bundled model from the .txt files under CORPUS.")
@click.argument("corpus_folder", metavar="CORPUS", type=click.Path(exists=True, path_type=Path))
@click.option("--dictionaries", type=Path, default="/usr/share/dict", show_default=True)
@click.option("-o", "--output", type=Path, default=BUNDLED)
@click.option("--work", type=Path, help="Keep each finished stage here, and resume from them.")
@click.pass_context
def main(
    context: click.Context, corpus_folder: Path, dictionaries: Path, output: Path, work: Path | None
) -> None:
    work = work or Path(context.with_resource(TemporaryDirectory()))
    work.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    files = sorted(corpus_folder.rglob("*.txt"))
    held_out = [list(documents(path)) for path in files if path.stem in HELD_OUT]
    if not held_out:
        raise click.UsageError(f"{corpus_folder} has none of the held-out sources; is it unpacked?")
    language = english(dictionaries)
    announce("Reading")
    training = (each for path in files if path.stem not in HELD_OUT for each in documents(path))
    corpus, sections = read_prose(training, OPTIONS, language)
    keep = partial(kept_in, work)
    sections = learn_tables(corpus, sections, language, progress, len(corpus.ids), keep)
    model = with_sections(word_ngrams(corpus, work / "ngrams"), sections)
    del corpus

    def text_of(patterns: tuple[str, ...]) -> Ints:
        chosen = [path for path in files if any(fnmatch(path.stem, each) for each in patterns)]
        text = (each for path in chosen if path.stem not in HELD_OUT for each in documents(path))
        return encode(text, Tokenizer(language.abbreviations), model.vocabulary)

    announce("Counting real writers' slips")
    slips = keep(
        CONFUSIONS, lambda: learn_confusions(Models(model), text_of(UNEDITED), text_of(EDITED))
    )
    model = with_sections(model, {CONFUSIONS: slips or {}})
    learn_personal = partial(personal_in_memory, model)
    weights = fit_weights(model, held_out, language, learn_personal, progress, keep)
    with_sections(model, weights).save(output)


if __name__ == "__main__":
    main()
