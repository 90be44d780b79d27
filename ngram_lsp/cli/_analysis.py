"""What the commands that judge and explore models have in common."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from ngram_lsp.cli._terminal import notice, safe
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.model.models import Models
from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.streams import read_blocks
from ngram_lsp.toolkit.scorers import MixtureScorer, NgramScorer, Scorer
from ngram_lsp.toolkit.scores import Sentence

FILE = click.Path(readable=False, allow_dash=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, readable=False, path_type=Path)
NOT_A_PROBABILITY = "Stupid back-off gives scores, not probabilities: they do not sum to one."

model_option = click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE",
    help="Use this model or ARPA file alone, with nothing blended in.",
)
pretokenized_option = click.option(
    "--pretokenized", is_flag=True, help="A sentence on each line, split on white space only."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_model(path: Path | None) -> Model:
    """The file named, or else the one that the settings choose, normally the bundled model."""
    return warned(load_model(path) if path else _models_here().base)


def warned(model: Model) -> Model:
    if model.meta.get("smoothing") == "backoff":
        notice(NOT_A_PROBABILITY)
    return model


def open_scorer(
    path: Path | None,
    pretokenized: bool,
    in_context: bool = False,
    progress: Progress = no_progress,
) -> Scorer:
    if path:
        return NgramScorer(open_model(path), pretokenized)
    return MixtureScorer(_models_here(), pretokenized, in_context, progress)


def _models_here() -> Models:
    from ngram_lsp.workspace import Workspace

    return Workspace(notify=notice).engine(Path.cwd() / "-").models


def documents_in(files: Iterable[Path], pretokenized: bool) -> Iterator[list[str]]:
    for file in files:
        if pretokenized:
            yield from ([block] for block in read_blocks(file))
        else:
            yield from read_documents(file)


def echo_json(value: Any) -> None:
    """JSON has no infinity, so what is not finite is null."""
    click.echo(json.dumps(_plain(value), allow_nan=False))


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return _plain(value.tolist()) if isinstance(value, np.ndarray | np.generic) else value


def echo_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column is set to the left and the others to the right."""
    cells = [[safe(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    for label, *values in cells:
        click.echo("  ".join([label.ljust(first), *map(str.rjust, values, widths)]).rstrip())


def sentence_json(sentence: Sentence) -> dict[str, Any]:
    tokens = [{**factor._asdict(), "log10": round(factor.log10, 7)} for factor in sentence.tokens]
    return {"text": sentence.text, "log10": round(sentence.log10, 7), "tokens": tokens}
