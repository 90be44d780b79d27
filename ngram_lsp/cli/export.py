"""ngram-lsp export"""

import sys
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._terminal import notice, progress_bar
from ngram_lsp.cli._training import exit_on_termination
from ngram_lsp.errors import UserError
from ngram_lsp.lm.arpa_writer import arpa_text, write_arpa


@click.command()
@click.option(
    "--output",
    "-o",
    type=analysis.FILE,
    required=True,
    metavar="FILE",
    help="Gzipped if it ends in .gz; - is standard output.",
)
@analysis.model_option
@analysis.json_option
def command(output: Path, model: Path | None, as_json: bool) -> None:
    """Write a model's word n-grams as an ARPA file.

    Without --model that is the bundled model; your personal model is never part of it.
    """
    if model and output.exists() and output.samefile(model):
        raise UserError(f"{output} is the model itself; export to another file.")
    exit_on_termination()
    source = analysis.open_model(model)
    if output == Path("-"):
        sys.stdout.buffer.writelines(arpa_text(source))
        return
    with progress_bar() as progress:
        write_arpa(source, output, progress)
    if as_json:
        analysis.echo_json({"path": str(output), "ngrams": source.table.ngrams})
    else:
        notice(f"Wrote {sum(source.table.ngrams):,} n-grams to {output}.")
