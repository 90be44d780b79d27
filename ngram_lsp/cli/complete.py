"""ngram-lsp complete"""

import json
from pathlib import Path

import click

from ngram_lsp.cli._terminal import notice, safe
from ngram_lsp.document import Document
from ngram_lsp.workspace import Workspace


@click.command()
@click.argument("text")
@click.option("--json", "as_json", is_flag=True, help="Print an array of {word, probability}.")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="How many words."
)
@click.option("--ghost", is_flag=True, help="Print the ghost text instead, if there is any.")
@click.option("--language", metavar="ID", help="Read TEXT as this format, such as markdown.")
@click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    help="A model or ARPA file to use in place of the bundled one.",
)
def command(
    text: str, as_json: bool, limit: int, ghost: bool, language: str | None, model: Path | None
) -> None:
    """Suggest the next word, best first.

    TEXT ends at the cursor: end it with a space for a new word, or without to finish its last.
    """
    if ghost and as_json:
        raise click.UsageError("--ghost prints plain text, so it does not go with --json.")
    here = Path.cwd() / "-"
    workspace = Workspace(model=model, notify=notice)
    workspace.engine(here)  # an editor can do without a model; this cannot
    document = Document(workspace, text, here, language)
    if ghost:
        if found := document.ghost(len(text)):
            click.echo(safe(found.text))
        return
    menu = document.menu(len(text), limit)
    suggestions = menu.suggestions if menu else []
    if as_json:
        click.echo(json.dumps([suggestion._asdict() for suggestion in suggestions]))
        return
    for word, probability in suggestions:
        click.echo(f"{100 * probability:8.3g}%  {safe(word)}")
