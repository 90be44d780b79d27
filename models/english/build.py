"""Build the bundled English model: `make model CORPUS=FOLDER`."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import click
from tables import english

from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.training.build import personal_in_memory, read_prose, with_sections
from ngram_lsp.training.ngrams import ngram_model
from ngram_lsp.training.tables import fit_weights, learn_tables

OPTIONS = NgramOptions(order=4, min_count=6, prune=(0, 1, 2))
WORD_NGRAMS = 4_600_000  # as many as the size limits leave room for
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


def documents(path: Path) -> Iterator[list[str]]:
    """A line is a paragraph, and a blank line ends a document."""
    blocks = map(str.strip, path.read_text("utf-8").split("\n\n"))
    return (block.split("\n") for block in blocks if block)


@lru_cache(maxsize=1)
def announce(stage: str) -> None:
    logging.info(stage)


def progress(stage: str, fraction: float) -> None:
    announce(stage)


@click.command(help="Build the bundled model from the .txt files under CORPUS.")
@click.argument("corpus_folder", metavar="CORPUS", type=click.Path(exists=True, path_type=Path))
@click.option("--dictionaries", type=Path, default="/usr/share/dict", show_default=True)
@click.option("-o", "--output", type=Path, default=BUNDLED)
def main(corpus_folder: Path, dictionaries: Path, output: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    files = sorted(corpus_folder.rglob("*.txt"))
    held_out = [list(documents(path)) for path in files if path.stem in HELD_OUT]
    if not held_out:
        raise click.UsageError(f"{corpus_folder} has none of the held-out sources; is it unpacked?")
    language = english(dictionaries)
    announce("Reading")
    training = (each for path in files if path.stem not in HELD_OUT for each in documents(path))
    corpus, sections = read_prose(training, OPTIONS, language)
    full = ngram_model(corpus, OPTIONS, progress)
    announce("Pruning")
    table = quantise(prune_to(full.table, WORD_NGRAMS, corpus.ids))
    sections = learn_tables(corpus, sections, language, progress, tokens=len(corpus.ids))
    model: Model = replace(full, table=table, sections=sections)
    del corpus, full
    weights = fit_weights(model, held_out, language, partial(personal_in_memory, model), progress)
    with_sections(model, weights).save(output)


if __name__ == "__main__":
    main()
