"""ngram-lsp phrase"""

import json
from pathlib import Path

import click

from ngram_lsp.cli._terminal import notice, safe
from ngram_lsp.workspace import Workspace


@click.command()
@click.argument("pattern")
@click.option("--json", "as_json", is_flag=True, help="Print an array of {phrase, probability}.")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="How many phrases."
)
@click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    help="A model or ARPA file to use in place of the bundled one.",
)
def command(pattern: str, as_json: bool, limit: int, model: Path | None) -> None:
    """Find the words that fit a phrase, best first.

    In PATTERN, ? is any one word and [a b] a choice: "it depends ? the weather",
    "[heavy big strong] rain". Quote it, as the shell would expand both.
    """
    here = Path.cwd() / "-"
    workspace = Workspace(model=model, notify=notice)
    found = workspace.engine(here).completer.phrases(pattern, workspace.preferences(here), limit)
    if as_json:
        click.echo(json.dumps([phrase._asdict() for phrase in found]))
        return
    for phrase, probability in found:
        click.echo(f"{100 * probability:8.3g}%  {safe(phrase)}")
