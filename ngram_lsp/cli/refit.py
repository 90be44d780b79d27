"""ngram-lsp refit"""

from pathlib import Path

import click

from ngram_lsp.cli import _training
from ngram_lsp.cli._terminal import counted, progress_bar
from ngram_lsp.corpus_files import Sources, is_corpus_file, require_existing
from ngram_lsp.lm.file import MODEL_FILE
from ngram_lsp.lm.model import BUNDLED, IS_CHECKOUT, Model, save_weights, weights_path
from ngram_lsp.training.build import with_sections

_PATH = click.Path(readable=False, path_type=Path)


@click.command()
@click.argument("paths", nargs=-1, required=True, type=_PATH)
@click.option("--model", type=_PATH, metavar="FILE", help="Refit this model, not the bundled one.")
@click.option("--output", "-o", type=_PATH, metavar="FILE", help="Write a whole model here.")
def command(paths: tuple[Path, ...], model: Path | None, output: Path | None) -> None:
    """Fit a model's weights and thresholds anew, keeping its tables.

    PATHS are files or folders of well-edited prose that the model was not trained on: a few million
    words are best. In a checkout of the source, leave out -o to replace the bundled weights.
    """
    from ngram_lsp.training.refitting import refit

    if not output and (model or not IS_CHECKOUT):
        raise click.UsageError("Give -o FILE for the refitted model.")
    require_existing(paths)
    target = MODEL_FILE.destination(output or weights_path(BUNDLED))
    _training.exit_on_termination()
    tables = Model.open(model or BUNDLED, with_weights=False)
    sources = Sources(_training.workspace_for(None))
    files = sources.files(paths, is_corpus_file)
    with progress_bar() as progress:
        progress("Reading", 0.0)
        weights = refit(tables, (d for file in files for d in sources.documents(file)), progress)
    if output:
        with_sections(tables, weights).save(output)
    else:
        save_weights(BUNDLED, weights)
    read = counted(sources.account.files, "file")
    _training.show([*_training.skipped_lines(sources.account), f"Wrote {target}, from {read}."])
