"""ngram-lsp complete"""

import json
from pathlib import Path

import click

from ngram_lsp.cli._terminal import safe
from ngram_lsp.project.workspace import Workspace
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose
from ngram_lsp.writing.completion import complete
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.ghost import continuation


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
    workspace = Workspace(model=model, notify=lambda notice: click.echo(safe(notice), err=True))
    prose = Prose(text, format_for(None, language), workspace.settings(here).prose_macros)
    draft, cursor = Draft(workspace.models(here), prose.paragraphs), prose.cursor(len(text))
    preferences = workspace.preferences(here)
    if ghost:
        if cursor and (found := continuation(draft, cursor, preferences)):
            click.echo(safe(found.text))
        return
    suggestions = complete(draft, cursor, preferences, limit).suggestions if cursor else []
    if as_json:
        click.echo(json.dumps([suggestion._asdict() for suggestion in suggestions]))
        return
    for word, probability in suggestions:
        click.echo(f"{100 * probability:8.3g}%  {safe(word)}")
