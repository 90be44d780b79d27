"""ngram-lsp rank"""

from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._terminal import safe
from ngram_lsp.sources.streams import STDIN, read_blocks
from ngram_lsp.toolkit.ranking import rank


@click.command()
@click.argument("candidates", nargs=-1, metavar="[SENTENCE]...")
@click.option("--file", type=analysis.FILE, help="Read candidates from here, one on each line.")
@click.option("--per-token", is_flag=True, help="Compare means, so that short ones gain nothing.")
@analysis.model_option
@analysis.pretokenized_option
@analysis.json_option
def command(
    candidates: tuple[str, ...],
    file: Path | None,
    per_token: bool,
    model: Path | None,
    pretokenized: bool,
    as_json: bool,
) -> None:
    """Order candidate sentences by probability, best first.

    With no SENTENCE and no --file, they are the lines of standard input.
    """
    if candidates == ("-",):
        candidates = ()
    if file or not candidates:
        lines = "".join(read_blocks(file or STDIN)).split("\n")
        candidates += tuple(filter(None, map(str.strip, lines)))
    ranked = rank(analysis.open_scorer(model, pretokenized), candidates, per_token)
    if as_json:
        analysis.echo_json([each._asdict() for each in ranked])
        return
    click.echo(f"{'log10':>9}  {'share':>7}")
    for each in ranked:
        click.echo(f"{each.log10:9.3f}  {each.share:7.2%}  {safe(each.text)}")
