"""ngram-lsp train"""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from ngram_lsp.cli import _training
from ngram_lsp.cli._ngram_options import given_options, ngram_options
from ngram_lsp.cli._terminal import counted, progress_bar, safe
from ngram_lsp.config.manifest import personal_folder
from ngram_lsp.corpus_files import Account, Sources, is_piped
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress
from ngram_lsp.sources.kinds import EVERYONE
from ngram_lsp.standalone import train_standalone
from ngram_lsp.text.formats import LANGUAGE_IDS
from ngram_lsp.text.units import reading_of

_PATH = click.Path(readable=False, path_type=Path)
_NEED_OUTPUT = "lm_only", "pretokenized", "unit", "lines", "held_out"
_PERSONAL_ONLY = "model", "reset"
_SKIPS_IN_SUMMARY = 3

# What was read, the lines that say what came of it, and the same facts for programs.
Result = tuple[Account, list[str], dict[str, Any]]


@click.command()
@click.argument("paths", nargs=-1, type=_PATH)
@click.option("--output", "-o", type=_PATH, metavar="FILE", help="Write a standalone model.")
@ngram_options
@click.option(
    "--from",
    "senders",
    multiple=True,
    metavar="ADDRESS",
    help="Learn only mail from this address, which may hold a *. Repeatable.",
)
@click.option(
    "--language",
    type=click.Choice(LANGUAGE_IDS),
    metavar="ID",
    help="The format of piped text, such as markdown.",
)
@click.option("--read-code", is_flag=True, help="Also learn the comments of source code in PATHS.")
@click.option("--model", type=_PATH, help="The model that you use in place of the bundled one.")
@click.option("--reset", is_flag=True, help="Drop what earlier runs remembered, but for paths.")
@click.option("--lm-only", is_flag=True, help="With -o: leave out all but the word n-grams.")
@click.option(
    "--pretokenized", is_flag=True, help="With -o: a sentence a line, split only at white space."
)
@click.option(
    "--unit", type=click.Choice(["word", "char"]), help="With -o: what to count.  [default: word]"
)
@click.option("--lines", is_flag=True, help="With -o: each line of plain text is a paragraph.")
@click.option(
    "--held-out",
    type=_PATH,
    metavar="FILE",
    help="With -o: text on which to fit k, m or the lambdas.  [default: a part of PATHS]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@click.option("--progress-json", is_flag=True, help="Print progress as JSON lines too.")
@_training.editor_option
def command(paths: tuple[Path, ...], as_json: bool, progress_json: bool, **given: Any) -> None:
    """Learn from your own writing.

    PATHS are files, folders, or - for standard input. They are added to the sources of your
    personal model, which is private and is blended into completion and checking. With no PATHS,
    the model is rebuilt from what its sources hold now, with the options given last.

    With -o, PATHS alone make a standalone model, for --model or for a team to share.
    """
    _check_usage(paths, given)
    _training.exit_on_termination()
    with nullcontext(_json_progress()) if progress_json else progress_bar() as progress:
        train = _standalone if given["output"] else _personal
        account, lines, facts = train(paths, given, progress)
    if as_json or progress_json:
        skipped = [{"path": str(path), "reason": reason} for path, reason in account.skipped]
        report = {"summary": _summary(account, lines), "files": account.files, "skipped": skipped}
        click.echo(json.dumps(report | facts))
    else:
        _training.show([*_training.skipped_lines(account), *lines])


def _check_usage(paths: tuple[Path, ...], given: dict[str, Any]) -> None:
    for name in _PERSONAL_ONLY if given["output"] else _NEED_OUTPUT:
        if given[name] not in (None, False, "word"):
            rule = "does not go with -o" if given["output"] else "needs -o FILE"
            raise click.UsageError(f"--{name.replace('_', '-')} {rule}.")
    if given["output"] and not paths:
        raise click.UsageError("Name the text to train on, or - for standard input.")
    if given["language"] and not any(map(is_piped, paths)):
        raise click.UsageError("--language is for piped text; a file's name gives its format.")


def _estimation(given: dict[str, Any]) -> dict[str, Any]:
    names = "order", "smoothing", "min_count", "prune", "k", "m", "lambdas"
    return {name: given[name] for name in names if given[name] is not None}


def _personal(paths: tuple[Path, ...], given: dict[str, Any], progress: Progress) -> Result:
    from ngram_lsp.personal.retraining import Choices, Trainer

    options = _estimation(given)
    given_options(**options)  # a bad value is refused before any reading
    workspace = _training.workspace_for(given["editor"])
    trainer = Trainer(workspace, progress, given["memory"], given["model"], given["editor"])
    choices = Choices(options, given["senders"], given["reset"], given["read_code"])
    outcome = trainer.train(paths, choices, given["language"])
    manifest, gain = outcome.manifest, outcome.gain
    lines = list(_training.learned_lines(outcome))
    if gain:
        lines.append(
            f"Keystrokes saved on a held-out part of your text: {gain.before:.1f}% before, "
            f"{gain.after:.1f}% after."
        )
    elif manifest.model:
        lines.append("That is too little text to measure the keystrokes saved.")
    facts = {
        "path": str(personal_folder() / manifest.model) if manifest.model else None,
        "words": sum(manifest.words.values()),
        "keys_saved": gain and gain._asdict(),
    }
    return outcome.account, [*lines, *_training.leftover_lines()], facts


def _standalone(paths: tuple[Path, ...], given: dict[str, Any], progress: Progress) -> Result:
    output: Path = given["output"]
    workspace = _training.workspace_for(given["editor"], given["read_code"])
    sources = Sources(workspace, given["senders"] or EVERYONE, given["lines"], given["language"])
    train_standalone(
        sources,
        paths,
        output,
        given_options(**_estimation(given), memory=given["memory"]),
        progress,
        reading=reading_of(given["unit"] or "word", given["pretokenized"]),
        lm_only=given["lm_only"],
        held_out=given["held_out"],
    )
    facts, account = _training.model_facts(output, Model.open(output)), sources.account
    lines = [
        f"Read {counted(facts['tokens'], 'token')} from {counted(account.files, 'file')}.",
        *_training.passed_over_lines(account),
        f"Wrote {output} ({_training.size_of(facts)}): {_training.describe(facts)}.",
    ]
    return account, lines, facts


def _summary(account: Account, lines: list[str]) -> str:
    """Short enough for an editor's message."""
    skips = [f"{line}." for line in _training.skipped_lines(account)]
    if len(skips) > _SKIPS_IN_SUMMARY:
        more = len(skips) - _SKIPS_IN_SUMMARY
        skips[_SKIPS_IN_SUMMARY:] = [f"Skipped {more:,} more; `ngram-lsp train` names them."]
    return safe(" ".join([*lines, *skips]))


def _json_progress() -> Progress:
    last = None

    def report(stage: str, fraction: float) -> None:
        nonlocal last
        if (step := {"stage": stage, "fraction": round(float(fraction), 2)}) != last:
            click.echo(json.dumps(last := step))

    return report
