"""ngram-lsp generate"""

from itertools import islice
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._terminal import safe
from ngram_lsp.toolkit.generation import Generator, Sampling


@click.command(context_settings={"show_default": True})
@click.argument("prompt", default="")
@click.option("--count", "-n", type=click.IntRange(1), default=1, help="How many samples.")
@click.option("--seed", type=click.IntRange(0), help="The same seed gives the same text.")
@click.option(
    "--temperature",
    default=Sampling.temperature,
    help="Below 1 is safer and above 1 wilder; 0 always takes the likeliest token.",
)
@click.option("--top-k", type=int, metavar="K", help="Choose among the K likeliest tokens only.")
@click.option("--max-tokens", default=Sampling.max_tokens, help="Stop a sample after this many.")
@analysis.model_option
@analysis.json_option
def command(
    prompt: str,
    count: int,
    seed: int | None,
    temperature: float,
    top_k: int | None,
    max_tokens: int,
    model: Path | None,
    as_json: bool,
) -> None:
    """Sample a sentence from a model's n-grams, continuing PROMPT."""
    sampling = Sampling(temperature, top_k, max_tokens)
    samples = islice(Generator(analysis.open_model(model)).samples(prompt, sampling, seed), count)
    if as_json:
        analysis.echo_json([{"text": text} for text in samples])
        return
    for text in samples:
        click.echo(safe(text))
