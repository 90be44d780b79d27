"""`ngram-lsp serve`."""

import sys
from pathlib import Path

import click

from ngram_lsp.cli import import_for_good


@click.command("serve")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted; the only transport.")
@click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Use this model or ARPA file in place of the bundled one.",
)
def command(model: Path | None) -> None:
    """Run the language server on standard input and output."""
    server = import_for_good("ngram_lsp.server.app").create_server(model)
    sys.exit(server.serve_stdio())
