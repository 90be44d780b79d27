"""`ngram-lsp serve`."""

import gc
import sys
from pathlib import Path

import click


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
    # As for every command's imports. Collecting among these would also pause typing.
    gc.disable()
    from ngram_lsp.server.app import create_server

    server = create_server(model)
    gc.freeze()
    gc.enable()
    sys.exit(server.serve_stdio())
