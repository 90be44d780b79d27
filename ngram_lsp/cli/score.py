"""ngram-lsp score"""

import math
import os
import sys
from bisect import bisect
from collections.abc import Iterable
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._terminal import progress_bar, safe
from ngram_lsp.markers import START
from ngram_lsp.toolkit.scores import Batch, Factor, Sentence

_SHADE_FROM = (7, 11, 15, 19)  # bits of surprisal
_SHADES = (None, 230, 222, 215, 203)  # backgrounds, from pale yellow to red


@click.command()
@click.argument("file", type=analysis.FILE, default="-")
@analysis.model_option
@analysis.pretokenized_option
@click.option("--in-context", is_flag=True, help="Let the mixture learn from earlier sentences.")
@click.option("--brief", is_flag=True, help="One line a sentence, without its factors.")
@click.option(
    "--json", "as_json", is_flag=True, help="Print {text, log10, tokens}, a sentence a line."
)
def command(
    file: Path, model: Path | None, pretokenized: bool, in_context: bool, brief: bool, as_json: bool
) -> None:
    """Show each sentence's probability, word by word.

    Reads FILE, or standard input. On a terminal, the more surprising a word, the deeper its shade.
    """
    if in_context and model:
        raise click.UsageError("--in-context needs the mixture, so it does not go with --model.")
    documents = analysis.documents_in([file], pretokenized)
    batches: Iterable[Batch]
    if model:
        batches = analysis.open_scorer(model, pretokenized).score(documents)
    else:
        read = list(documents)  # before the bar, which would draw over what is being typed
        with progress_bar() as progress:
            scorer = analysis.open_scorer(None, pretokenized, in_context, progress)
            batches = list(scorer.score(read))
    for batch in batches:
        for sentence in batch.sentences():
            if as_json:
                analysis.echo_json(analysis.sentence_json(sentence))
            elif brief:
                click.echo(f"{sentence.log10:9.3f}  {_shaded(sentence)}")
            else:
                _explain(sentence)


def _explain(sentence: Sentence) -> None:
    click.echo(_shaded(sentence))
    tokens = [START, *(factor.token for factor in sentence.tokens)]
    rows = [["", "probability", "log10", "bits", "order"]]
    for place, factor in enumerate(sentence.tokens, 1):
        context = " ".join(tokens[max(place - factor.order + 1, 0) : place])
        token = factor.token if factor.known else f"{factor.token} [unknown]"
        term = f"  P({token} | {context})" if context else f"  P({token})"
        rows.append([term, *_figures(factor.log10), str(factor.order)])
    analysis.echo_table([*rows, ["  sentence", *_figures(sentence.log10), ""]])
    click.echo()


def _figures(log10: float) -> list[str]:
    is_too_small = -math.inf < log10 < sys.float_info.min_10_exp
    probability = f"1e{log10:.0f}" if is_too_small else f"{10 ** min(log10, 300):.3g}"
    return [probability, f"{log10:.3f}", f"{_bits(log10):.1f}"]


def _bits(log10: float) -> float:
    return 0 - log10 * math.log2(10)


def _shaded(sentence: Sentence) -> str:
    parts, done = [], 0
    for factor in sentence.tokens[:-1]:
        if (start := sentence.text.find(factor.token, done)) >= 0:
            parts += [safe(sentence.text[done:start]), _shade(factor)]
            done = start + len(factor.token)
    return "".join([*parts, safe(sentence.text[done:])])


def _shade(factor: Factor) -> str:
    shade = _SHADES[bisect(_SHADE_FROM, _bits(factor.log10))]
    if shade is None or os.environ.get("NO_COLOR"):
        return safe(factor.token)
    return click.style(safe(factor.token), fg="black", bg=shade)
