"""ngram-lsp compare"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli import _ngram_options as ngram
from ngram_lsp.cli._terminal import notice, progress_bar
from ngram_lsp.corpus_files import is_corpus_file
from ngram_lsp.lm.options import MAX_ORDER, SMOOTHINGS, NgramOptions, Smoothing
from ngram_lsp.selection import select
from ngram_lsp.sources.skips import Reason, Skip
from ngram_lsp.text.units import reading_of, splitter_for
from ngram_lsp.toolkit.comparison import Result, compare
from ngram_lsp.toolkit.plot import PLOT_FILE, plot
from ngram_lsp.training.ngrams import read_corpus
from ngram_lsp.workspace import Workspace

_UNFAIR = "With --min-count 1, <unk> is never seen: estimators that leave it more are favoured."


@click.command()
@click.argument("paths", nargs=-1, required=True, type=analysis.FILE, metavar="PATH...")
@click.option("--held-out", type=analysis.FILE, help="Judge on this.  [default: a tenth of PATHs]")
@click.option(
    "--order",
    type=click.IntRange(1, MAX_ORDER),
    default=4,
    show_default=True,
    metavar="N",
    help="Try every order up to this.",
)
@click.option(
    "--smoothing",
    "smoothings",
    type=click.Choice(SMOOTHINGS),
    multiple=True,
    help="Try only these; repeat it for each.",
)
@click.option("--svg", "--plot", "-o", type=analysis.OUTPUT, help="Draw the plot in this file.")
@click.option("--unit", type=click.Choice(["word", "char"]), default="word", help="The token.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    metavar="N",
    help="Count words seen fewer than N times as <unk>, so that every estimator learns its rate.",
)
@ngram.memory
@analysis.pretokenized_option
@analysis.json_option
def command(
    paths: tuple[Path, ...],
    held_out: Path | None,
    smoothings: tuple[Smoothing, ...],
    svg: Path | None,
    unit: str,
    pretokenized: bool,
    as_json: bool,
    **given: int | None,
) -> None:
    """Compare estimators and orders by held-out perplexity."""
    options = ngram.given_options(**given)
    if svg:
        PLOT_FILE.destination(svg)
    with progress_bar() as progress:
        corpus = read_corpus(
            analysis.documents_in(_files(paths), pretokenized),
            options,
            splitter_for(reading_of(unit, pretokenized)),
            held_out=analysis.documents_in([held_out], pretokenized) if held_out else None,
        )
        results = compare(corpus, options, list(dict.fromkeys(smoothings)) or SMOOTHINGS, progress)
    if as_json:
        analysis.echo_json([_as_json(result) for result in results])
    else:
        _show(results, options)
    if svg:
        with PLOT_FILE.writing(svg) as file:
            file.write(plot(results).encode())


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    def on_skip(skip: Skip) -> None:
        if skip.detail or skip.reason == Reason.EXCLUDED:
            notice(f"Skipped {skip.path}: {skip.explanation}")

    return select(Workspace(notify=notice), paths, on_skip, is_corpus_file)


def _as_json(result: Result) -> dict[str, object]:
    return {
        "smoothing": result.smoothing,
        "order": result.order,
        "perplexity": result.totals.perplexity,
        "cross_entropy": result.totals.cross_entropy,
        "is_probability": result.smoothing != "backoff",
        "parameters": result.parameters,
    }


def _show(results: Sequence[Result], options: NgramOptions) -> None:
    totals = results[0].totals
    click.echo(f"Perplexity on {totals.tokens:,} held-out tokens, {totals.oov_rate:.1%} unknown\n")
    rows = [["", *(f"{order}-gram" for order in range(1, options.order + 1))]]
    for smoothing, row in groupby(results, lambda result: result.smoothing):
        label = smoothing + " *" * (smoothing == "backoff")
        rows.append([label, *(f"{result.totals.perplexity:,.1f}" for result in row)])
    analysis.echo_table(rows)
    proper = [result for result in results if result.smoothing != "backoff"]
    if len(proper) < len(results):
        click.echo(f"\n* {analysis.NOT_A_PROBABILITY}")
    if options.min_count == 1 and totals.oov_rate:
        click.echo(f"\n{_UNFAIR}")
    if proper:
        best = min(proper, key=lambda result: result.totals.perplexity)
        click.echo(f"\nBest: --smoothing {best.smoothing} --order {best.order}")
