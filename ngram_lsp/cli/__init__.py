"""The command line. Each command is the module of its name, imported only when it is run."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from types import ModuleType
from typing import Any

import click

from ngram_lsp import __version__
from ngram_lsp.errors import UserError, explain

_TAKE_PATTERNS = "--exclude", "--from"


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *others: Any, **named: Any) -> Any:
        if args is None:
            sys.argv[1:] = _with_patterns_attached(sys.argv[1:])
        return super().main(args, *others, **named)

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # Our matrices are small: BLAS threads would only start slowly and then spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command: click.Command = import_for_good(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except (UserError, OSError) as error:
            raise _Failure(explain(error)) from error
        except Exception as error:
            # Python would exit with 1, which from `check` means that there are findings.
            sys.excepthook(type(error), error, error.__traceback__)
            raise _Failure("This is a fault in ngram-lsp; please report it.") from error


@cache
def import_for_good(name: str) -> ModuleType:
    """Collecting garbage among what imports create would slow start-up, and later pause typing."""
    gc.disable()
    try:
        return importlib.import_module(name)
    finally:
        gc.freeze()
        gc.enable()


def _with_patterns_attached(args: Sequence[str]) -> Iterator[str]:
    """On Windows, click expands whatever matches files. `--exclude=gen/*` matches none."""
    remaining = iter(args)
    for arg in remaining:
        if arg == "--":
            yield from (arg, *remaining)
        elif arg in _TAKE_PATTERNS and (pattern := next(remaining, None)) is not None:
            yield f"{arg}={pattern}"
        else:
            yield arg


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ngram-lsp")
def main() -> None:
    """Complete and check prose with an n-gram language model, offline."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
