"""ngram-lsp words"""

from pathlib import Path

import click

from ngram_lsp.cli._terminal import safe
from ngram_lsp.config import word_lists
from ngram_lsp.config.paths import ACCEPTED_WORDS, BLOCKED_WORDS, list_path, writable_list
from ngram_lsp.workspace import Workspace

_project_option = click.option(
    "--project", is_flag=True, help="Use the current project's list, not your own."
)


@click.group()
def command() -> None:
    """Accept words, block them from suggestions, or list them.

    The lists are plain text files. To remove a word, delete its line.
    """


@command.command()
@click.argument("words", nargs=-1, required=True)
@_project_option
def add(words: tuple[str, ...], project: bool) -> None:
    """Never underline WORDS."""
    _append(ACCEPTED_WORDS, words, project)


@command.command()
@click.argument("words", nargs=-1, required=True)
@_project_option
def block(words: tuple[str, ...], project: bool) -> None:
    """Never suggest WORDS."""
    _append(BLOCKED_WORDS, words, project)


@command.command("list")
@click.option("--blocked", is_flag=True, help="List blocked words, not accepted ones.")
def list_words(blocked: bool) -> None:
    """Print the words that apply in this folder, under the name of their file."""
    name = BLOCKED_WORDS if blocked else ACCEPTED_WORDS
    workspace = Workspace()
    root = workspace.project_root(_here())
    for owner in [None, root] if root else [None]:
        click.echo(f"# {safe(str(list_path(name, owner)))}")
        for word in sorted(workspace.word_list(name, owner), key=str.casefold):
            click.echo(safe(word))


def _append(name: str, words: tuple[str, ...], project: bool) -> None:
    root = Workspace(folders=[Path.cwd()]).project_root(_here()) if project else None
    file = writable_list(name, root)
    for word, was_new in zip(words, word_lists.add(file, words), strict=True):
        outcome = "was added to" if was_new else "is already in"
        click.echo(safe(f'"{word}" {outcome} {file}'))


def _here() -> Path:
    """Stands for any file in the current folder."""
    return Path.cwd() / "-"
