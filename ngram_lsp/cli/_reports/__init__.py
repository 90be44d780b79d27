"""The formats of `check`. Each is the module of its name, with a `render` function."""

import importlib
from collections.abc import Callable, Iterable, Iterator

from ngram_lsp.cli._reports.checked import Checked

FORMATS = ("text", "json", "github", "sarif", "html")

# Files arrive one at a time, so that only one need be in memory.
Render = Callable[[Iterable[Checked]], Iterator[str]]


def renderer(name: str) -> Render:
    render: Render = importlib.import_module(f"{__name__}.{name}").render
    return render
