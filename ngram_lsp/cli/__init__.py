"""The command line. Each command is the module of its name, imported only when it is run."""

import importlib
import io
import os
import pkgutil
import sys
from typing import Any

import click

from ngram_lsp import __version__
from ngram_lsp.errors import UserError, explain


class _Failure(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(__path__)
        return sorted(module.name for module in modules if not module.name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        # Our matrices are small: BLAS threads would only start slowly and then spin.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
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


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ngram-lsp")
def main() -> None:
    """Complete and check prose with an n-gram language model, offline."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
