"""What every command needs in order to write to a terminal."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

# Control characters other than the tab, line separators, and marks that reverse the text.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    """One line of the user's text, with whatever could steer a terminal written as an escape."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def notice(message: str) -> None:
    """One line on standard error."""
    click.echo(safe(message), err=True)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Give a `report(stage, fraction)` that draws on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, fraction: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    label = TextColumn("{task.description}", markup=False)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1.0)
        yield lambda stage, fraction: bar.update(task, description=safe(stage), completed=fraction)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
