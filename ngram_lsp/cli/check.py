"""ngram-lsp check"""

import io
import os
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import click

from ngram_lsp.cli._checking import Options, Run
from ngram_lsp.cli._reports import FORMATS, renderer
from ngram_lsp.cli._reports.checked import tally
from ngram_lsp.cli._scope import Scope
from ngram_lsp.cli._terminal import counted, notice
from ngram_lsp.config.settings import exclude_patterns
from ngram_lsp.preferences import Code, Dialect, Sensitivity
from ngram_lsp.sources.skips import Skip
from ngram_lsp.sources.streams import STDIN
from ngram_lsp.text.formats import LANGUAGE_IDS


def _patterns(context: click.Context, option: click.Parameter, lines: tuple[str, ...]) -> object:
    try:
        return exclude_patterns(list(lines))
    except ValueError as expected:
        raise click.BadParameter(f"expected {expected}.") from expected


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
@click.option("--diff", is_flag=True, help="Print the certain fixes as a patch.")
@click.option("--fix", is_flag=True, help="Apply the certain fixes, and report what is left.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help="How sure a fix must be for --diff and --fix. By default it depends on the kind.",
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="PATTERN",
    callback=_patterns,
    help="Leave out what matches this .gitignore pattern. Repeatable.",
)
@click.option("--since", metavar="REF", help="Only the lines that differ from this git revision.")
@click.option("--staged", is_flag=True, help="Only the changed lines that are staged in git.")
@click.option("--read-code", is_flag=True, help="In folders, check the comments of code too.")
@click.option("--list-skipped", is_flag=True, help="Name each file that is left out, and why.")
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
    since: str | None,
    staged: bool,
    list_skipped: bool,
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
    if staged and STDIN in paths:
        raise click.UsageError("--staged reads files from git, not standard input.")
    paths = paths or (Path(),)
    scope = Scope()
    if staged or since is not None:
        from ngram_lsp.cli._changes import Since, Staged

        named = [(stdin_filename or path) if path == STDIN else path for path in paths]
        scope = (Staged if staged else Since)(since, named)
    settings["disable"] = frozenset(settings["disable"])
    chosen = {name: value for name, value in settings.items() if value}
    run = Run(scope, Options(chosen, model, language, stdin_filename, min_confidence))
    if diff:
        for patch in run.patches(paths):
            click.echo(patch, nl=False)
    else:
        files = run.files(paths, fix, count_fixable=report == "text")
        _print(renderer(report)(files), to_stderr=fix and STDIN in paths)
    _say_skipped(run.skipped, list_skipped)
    if not run.checked and not run.status:
        notice("There are no files to check." if type(scope) is Scope else "No prose has changed.")
    elif report == "text" or fix:
        _summarise(run, fix)
    sys.exit(run.status)


def _print(report: Iterable[str], to_stderr: bool) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has a legacy code page
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for part in report:
        click.echo(part, stream, nl=False, color=False if os.environ.get("NO_COLOR") else None)


def _say_skipped(skipped: list[Skip], by_name: bool) -> None:
    if not skipped:
        return
    if by_name:
        for skip in skipped:
            notice(f"Skipped {skip.path.as_posix()}: {skip.explanation}")
    folders = sum(skip.path.is_dir() for skip in skipped)
    numbers = {"file": len(skipped) - folders, "folder": folders}
    what = " and ".join(counted(number, noun) for noun, number in numbers.items() if number)
    reasons = Counter(skip.reason for skip in skipped).most_common()
    why = ", ".join(f"{reason} ({number:,})" for reason, number in reasons)
    notice(f"Skipped {what}: {why}." + ("" if by_name else " --list-skipped names them."))


def _summarise(run: Run, fix: bool) -> None:
    if not (run.codes or run.fixed or (run.checked and sys.stderr.isatty())):
        return
    summary = f"Checked {counted(run.checked, 'file')}: {tally(run.codes)}"
    if fix:
        summary += f" left, {run.fixed:,} fixed"
    elif run.fixable:
        summary += f", of which --fix would mend {run.fixable:,}"
    click.echo(summary + ".", err=True)
