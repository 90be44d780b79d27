"""ngram-lsp forget"""

import sys
from pathlib import Path

import click

from ngram_lsp.cli import _training
from ngram_lsp.cli._terminal import progress_bar
from ngram_lsp.project import personal_store
from ngram_lsp.project.retraining import WAITING, Trainer
from ngram_lsp.project.sources import name_of
from ngram_lsp.project.workspace import Workspace


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Do not ask before erasing everything.")
def command(paths: tuple[Path, ...], yes: bool) -> None:
    """Drop text from your personal model, or erase all of it.

    PATHS are remembered files and folders, anything inside them, or - for all piped text. The
    model is rebuilt without them. With no PATHS, the model and its list of sources are erased.

    Your own files, word lists and settings are never touched.
    """
    _training.exit_on_termination()
    if paths:
        with progress_bar() as progress:
            outcome = Trainer(Workspace(notify=_training.warn), progress).forget(paths)
        _training.show([f"Forgot {', '.join(map(name_of, paths))}."])
        _training.show(_training.learned_lines(outcome))
        _training.show(_training.skipped_lines(outcome.account))
    else:
        if not yes and sys.stdin and sys.stdin.isatty():
            click.confirm("Erase your personal model and its list of sources?", abort=True)
        erased = personal_store.erase(lambda: _training.warn(f"{WAITING}."))
        _training.show(["Erased your personal model." if erased else "Nothing was stored."])
    _training.show(_training.leftover_lines())
