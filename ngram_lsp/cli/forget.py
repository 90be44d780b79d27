"""ngram-lsp forget"""

import sys
from pathlib import Path

import click

from ngram_lsp.cli import _training
from ngram_lsp.cli._terminal import progress_bar
from ngram_lsp.config.editor import Editor
from ngram_lsp.config.manifest import personal_folder
from ngram_lsp.config.paths import absolute
from ngram_lsp.personal import store
from ngram_lsp.personal.retraining import WAITING, Trainer
from ngram_lsp.personal.withheld import withheld_path
from ngram_lsp.sources.streams import STDIN


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Do not ask before erasing everything.")
@_training.editor_option
def command(paths: tuple[Path, ...], yes: bool, editor: Editor | None) -> None:
    """Drop text from your personal model, or erase all of it.

    PATHS are remembered files and folders, anything inside them, or - for all piped text. The
    model is rebuilt without them, and they stay out until you name them to `train`. With no PATHS,
    the model and its list of sources are erased.

    Your own files, word lists and settings are never touched.
    """
    _training.exit_on_termination()
    if paths:
        with progress_bar() as progress:
            outcome = Trainer(_training.workspace_for(editor), progress, editor=editor).forget(
                paths
            )
        _training.show(map(_confirmation, paths))
        _training.show(_training.learned_lines(outcome))
        _training.show(_training.skipped_lines(outcome.account))
    else:
        if not yes and sys.stdin and sys.stdin.isatty():
            click.confirm("Erase your personal model and its list of sources?", abort=True)
        erased = store.erase(lambda: _training.warn(f"{WAITING}."))
        _training.show(["Erased your personal model." if erased else "Nothing was stored."])
        if withheld_path().exists():
            _training.show([f"What you forgot or excluded stays out; {withheld_path()} lists it."])
    _training.show(_training.leftover_lines())


def _confirmation(path: Path) -> str:
    if path == STDIN:
        return "Forgot all piped text."
    # A mistyped name inside a source cannot be told from a file that was deleted.
    is_there = path.exists() or personal_folder().resolve() in absolute(path).parents
    return f"Forgot {path}{'' if is_there else ', which does not exist now'}."
