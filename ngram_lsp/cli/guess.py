"""ngram-lsp guess"""

from pathlib import Path

import click

from ngram_lsp.cli import _analysis as analysis
from ngram_lsp.cli._terminal import safe
from ngram_lsp.toolkit.guessing import Game, play

_SHOWN_CHARACTERS = 24
_SHOWN_TRIES = 10


@click.command()
@click.argument("file", type=analysis.FILE, default="-")
@click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    required=True,
    metavar="FILE",
    help="A character model, from `train --unit char -o FILE`.",
)
@analysis.json_option
def command(file: Path, model: Path, as_json: bool) -> None:
    """Play Shannon's guessing game with a character model.

    The model guesses each character of FILE, or of standard input, until it is right.
    """
    game = play(analysis.open_model(model), analysis.documents_in([file], pretokenized=False))
    if not as_json:
        _show(game)
        return
    lower, upper = game.bounds
    analysis.echo_json(
        {
            "alphabet": game.alphabet,
            "characters": len(game.text),
            "distribution": game.distribution,
            "mean_guesses": game.guesses.mean(),
            "bits_per_character": game.bits,
            "blind_bits": game.blind_bits,
            "lower_bound": lower,
            "upper_bound": upper,
        }
    )


def _show(game: Game) -> None:
    opening = slice(_SHOWN_CHARACTERS)
    click.echo("".join(f"{letter:>3}" for letter in map(safe, game.text[opening])))
    click.echo("".join(f"{tries:>3}" for tries in game.guesses[opening]) + "\n")
    counts = dict(enumerate(game.distribution[:_SHOWN_TRIES].tolist(), 1))
    rows = [*counts.items(), ("more", len(game.text) - sum(counts.values()))]
    shares = [[str(tries), f"{n:,}", f"{n / len(game.text):.1%}"] for tries, n in rows]
    analysis.echo_table([["Guesses", "characters", "share"], *shares])
    lower, upper = game.bounds
    click.echo(
        f"\n{game.bits:.2f} bits a character, against log2 {len(game.alphabet)} = "
        f"{game.blind_bits:.2f} for blind guessing.\n"
        f"Shannon's bounds from the guesses alone: {lower:.2f} to {upper:.2f} bits."
    )
