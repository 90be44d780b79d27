"""ngram-lsp check"""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import click

from ngram_lsp.cli._checking import STDIN, Run
from ngram_lsp.cli._reports import FORMATS, renderer
from ngram_lsp.cli._reports.checked import tally
from ngram_lsp.cli._terminal import counted
from ngram_lsp.preferences import Code, Dialect, Sensitivity
from ngram_lsp.text.formats import LANGUAGE_IDS


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False, path_type=Path))
@click.option(
    "--format",
    "report",
    type=click.Choice(FORMATS),
    default="text",
    show_default=True,
    help="How to print the findings.",
)
@click.option("--diff", is_flag=True, help="Print the confident fixes as a patch.")
@click.option("--fix", is_flag=True, help="Apply the confident fixes, and report what is left.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="How sure a fix must be for --diff and --fix. By default it depends on the kind.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    help="Leave out what matches this .gitignore pattern. Repeatable.",
)
@click.option("--sensitivity", type=click.Choice(get_args(Sensitivity)), help="How much to flag.")
@click.option("--dialect", type=click.Choice(get_args(Dialect)), help="The spelling to enforce.")
@click.option(
    "--disable", type=click.Choice(get_args(Code)), multiple=True, help="Turn a code off too."
)
@click.option(
    "--language",
    type=click.Choice(LANGUAGE_IDS),
    metavar="ID",
    help="Read files as this format, such as markdown, latex or gitcommit.",
)
@click.option(
    "--stdin-filename",
    type=click.Path(readable=False, path_type=Path),
    help="The file that standard input stands for, which decides its format and settings.",
)
@click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    help="A model or ARPA file to use in place of the bundled one.",
)
def command(
    paths: tuple[Path, ...],
    report: str,
    diff: bool,
    fix: bool,
    min_confidence: float | None,
    exclude: tuple[str, ...],
    language: str | None,
    stdin_filename: Path | None,
    model: Path | None,
    **settings: Any,
) -> None:
    """Find misspellings, wrong words and improbable phrases.

    PATHS are files or folders (by default the current one), or - for standard input.

    Exits with 0 if there are no findings or only hints, 1 if there are mistakes, 2 on an error.
    """
    if diff and (fix or report != "text"):
        raise click.UsageError("--diff prints a patch, so it goes with neither --fix nor --format.")
    if fix and STDIN in paths and len(paths) > 1:
        raise click.UsageError("--fix prints standard input with its fixes, so give - alone.")
    settings["disable"] = frozenset(settings["disable"])
    options = {name: value for name, value in settings.items() if value}
    run = Run(model, options, exclude, language, stdin_filename, min_confidence)
    paths = paths or (Path(),)
    if diff:
        for patch in run.patches(paths):
            click.echo(patch, nl=False)
    else:
        _print(renderer(report)(run.files(paths, fix)), to_stderr=fix and STDIN in paths)
    if report == "text" or fix:
        _summarise(run, fix)
    sys.exit(run.status)


def _print(report: Iterable[str], to_stderr: bool) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has a legacy code page
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for part in report:
        click.echo(part, stream, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def _summarise(run: Run, fix: bool) -> None:
    if not (run.codes or run.fixed or (run.checked and sys.stderr.isatty())):
        return
    summary = f"Checked {counted(run.checked, 'file')}: {tally(run.codes)}"
    if fix:
        summary += f" left, {run.fixed:,} fixed"
    elif run.fixable:
        summary += f", of which --fix would mend {run.fixable:,}"
    click.echo(summary + ".", err=True)
