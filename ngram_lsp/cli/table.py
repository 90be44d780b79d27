"""ngram-lsp table"""

from dataclasses import asdict
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._ngram_options import given_options
from ngram_lsp.cli._terminal import notice
from ngram_lsp.lm.options import SMOOTHINGS, Smoothing
from ngram_lsp.text.units import reading_of, splitter_for
from ngram_lsp.toolkit.bigrams import BigramTable, bigram_table
from ngram_lsp.training.ngrams import ngram_model, read_corpus


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@analysis.model_option
@click.option("--text", type=analysis.FILE, help="Train a bigram model on this file instead.")
@click.option("--smoothing", type=click.Choice(SMOOTHINGS), help="The estimator, for --text.")
@analysis.pretokenized_option
@analysis.json_option
def command(
    words: tuple[str, ...],
    model: Path | None,
    text: Path | None,
    smoothing: Smoothing | None,
    pretokenized: bool,
    as_json: bool,
) -> None:
    """Show bigram counts and probabilities among some words.

    Rows are the first word. <s> and </s> stand for the ends of a sentence.
    """
    if model if text else smoothing or pretokenized:
        raise click.UsageError("Give either --model, or --text with any options for training.")
    if text:
        options = given_options(order=2, smoothing=smoothing)
        splitter = splitter_for(reading_of("word", pretokenized))
        corpus = read_corpus(analysis.documents_in([text], pretokenized), options, splitter)
        source = analysis.warned(ngram_model(corpus, options))
    else:
        source = analysis.open_model(model)
    table = bigram_table(source, words)
    if table.unknown:
        notice(f"Not in the vocabulary, so shown as <unk>: {', '.join(table.unknown)}")
    if source.table.order > 2:
        notice(
            f"These are the bigrams that a {source.table.order}-gram model backs off to. "
            "For a true bigram model, use --text or train with --order 2."
        )
    if as_json:
        sparsities = {"sparsity": table.sparsity, "model_sparsity": table.model_sparsity}
        analysis.echo_json({**asdict(table), **sparsities})
    else:
        _show(table)


def _show(table: BigramTable) -> None:
    for title, cells, style in (
        ("Counts", table.counts, "d"),
        ("Probabilities", table.probabilities, ".2g"),
        ("Effective counts", table.effective_counts, ".2f"),
    ):
        if cells is None:
            click.echo(f"{title}: not recorded in this model.\n")
            continue
        rows = [
            [word, *(format(cell, style) for cell in row)]
            for word, row in zip(table.words, cells.tolist(), strict=True)
        ]
        analysis.echo_table([[title, *table.words], *rows])
        click.echo()
    click.echo(
        f"Sparsity: {table.zeros} of these {len(table.words) ** 2} bigrams are unseen "
        f"({table.sparsity:.1%}), and {table.model_sparsity:.3%} of all "
        f"{table.vocabulary:,} x {table.vocabulary:,}."
    )
