"""ngram-lsp eval"""

from dataclasses import asdict
from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.toolkit.evaluation import SAMPLE, evaluate


@click.command()
@click.argument("files", nargs=-1, required=True, type=analysis.FILE, metavar="FILE...")
@analysis.model_option
@analysis.pretokenized_option
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=SAMPLE,
    show_default=True,
    metavar="N",
    help="Measure accuracy on this many evenly spaced words.",
)
@analysis.json_option
def command(
    files: tuple[Path, ...], model: Path | None, pretokenized: bool, sample: int, as_json: bool
) -> None:
    """Measure perplexity and next-word accuracy on a text.

    Perplexity counts sentence ends and unknown words. FILE may be - for standard input.
    """
    scorer = analysis.open_scorer(model, pretokenized, in_context=True)
    result = evaluate(scorer, analysis.documents_in(files, pretokenized), sample)
    if as_json:
        rates = ("perplexity", "cross_entropy", "oov_rate")
        analysis.echo_json({**{name: getattr(result, name) for name in rates}, **asdict(result)})
        return
    rows = [
        ("Perplexity", f"{result.perplexity:,.2f}"),
        ("Cross-entropy (bits a token)", f"{result.cross_entropy:.3f}"),
        ("Unknown words", f"{result.oov_rate:.2%}"),
        ("Tokens", f"{result.tokens:,}"),
        ("Sentences", f"{result.sentences:,}"),
    ]
    if result.guessed:
        rows += [
            (f"Next word right (of {result.guessed:,})", f"{result.top1:.1%}"),
            ("Next word in the first three", f"{result.top3:.1%}"),
        ]
    analysis.echo_table(rows)
