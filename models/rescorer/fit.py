"""Fit the second pass's weights, on well-edited prose that the n-grams were not trained on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy.optimize import minimize, minimize_scalar

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.checking import Checker
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.classifier import Classifier, Thresholds
from ngram_lsp.checking.decoding import is_independent, per_candidate
from ngram_lsp.checking.fit_classifier import mends
from ngram_lsp.checking.injector import EXCESS, CleanText, Mistake
from ngram_lsp.completion.caret import caret_at
from ngram_lsp.lm.model import BUNDLED, Model
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.preferences import Code, Preferences
from ngram_lsp.rescoring.doubts import doubts
from ngram_lsp.rescoring.edit_odds import RESCORED_CODES, EditRescorer
from ngram_lsp.rescoring.fitted import FILE, EditWeights, Fitted
from ngram_lsp.rescoring.next_word import Forecaster
from ngram_lsp.rescoring.runner import Runner
from ngram_lsp.text.block import Cursor
from ngram_lsp.text.tokens import is_word

_UNCHANGED = EditWeights(log_odds=1.0, gain=0.0, bias=0.0)
_PULL = 1.0  # of each code's weights towards the mean of all, as some codes have few examples
_UNLABELLED = 0.2  # mistakes that edited text has of its own, for each one planted
# The writer's own phrases must still win, though no personal model has a say in this text.
_LARGEST_SHARE = 0.7
_PREDICTED_WORDS = 40  # of each text


class Examples(NamedTuple):
    """Candidates at the words that were in doubt."""

    place: Ints  # the same for rivals
    weight: Floats  # of the place
    code: Ints  # its place in `RESCORED_CODES`
    odds: Floats
    gain: Floats  # NaN where the odds stand
    is_right: Bools


class Recorder(EditRescorer):
    """A second pass that changes nothing, and keeps what it saw."""

    planted: dict[int, Mistake] | None = None  # if given, it asks only about these

    def rescore(
        self, draft: Draft, candidates: Array, odds: Floats, thresholds: Thresholds
    ) -> Iterator[float]:
        found = list(doubts(draft, candidates, odds, self.lowered(thresholds), RESCORED_CODES))
        is_right = np.zeros(len(candidates), bool)
        if self.planted is not None:
            rows = np.flatnonzero(np.isin(candidates["position"], list(self.planted)))
            made = [self.planted[token] for token in candidates["position"][rows].tolist()]
            is_right[rows] = mends(draft, candidates[rows], made)
            found = [doubt for doubt in found if is_right[doubt.rows + doubt.fainter_rows].any()]
        self.seen = candidates, odds, (yield from self.gains(found, len(odds))), is_right


def excerpt(path: Path, words: int) -> list[str]:
    """Whole paragraphs from the middle of a file."""
    lines = [line for line in path.read_text("utf-8").split("\n") if line]
    lines = lines[len(lines) // 2 :]
    return lines[: np.cumsum([len(line.split()) for line in lines]).searchsorted(words) + 1]


def examples(
    clean: Draft, classifier: Classifier, recorder: Recorder, seed: int
) -> Iterator[Examples]:
    """From the text as it is, and from each of many mistakes planted in it."""
    text = CleanText(clean)
    text.rng = np.random.default_rng(seed)
    drawn = [each for kind in KINDS for each in kind.plant(text)]
    corrupted, tokens, mistakes = text.corrupted(drawn)
    planted = dict(zip(tokens.tolist(), mistakes, strict=True))
    # All together, they weigh as much as the mistakes that a writer would make in this text.
    of_mistake = len(drawn) / len(mistakes) / EXCESS
    for draft, made, weight in (clean, None, 1.0), (corrupted, planted, of_mistake):
        recorder.planted = made
        Checker(draft, Preferences(), classifier, recorder).findings()
        candidates, odds, gains, is_right = recorder.seen
        at = candidates["position"]
        kept = np.isin(at, at[~np.isnan(gains)]) & ~is_independent(candidates)
        codes = per_candidate(
            candidates, lambda code: RESCORED_CODES.index(code) if code in RESCORED_CODES else -1
        )
        places = (2 * seed + (made is None)) << 32 | at.astype(np.int64)
        seen = Examples(places, np.full(len(at), weight), codes, odds, gains, is_right)
        yield Examples._make(column[kept] for column in seen)


def loss(seen: Examples, weights: Sequence[EditWeights]) -> float:
    """Minus the log likelihood of what was planted at each place: one of the edits, or nothing."""
    odds = seen.odds.copy()
    _, firsts, place = np.unique(seen.place, return_index=True, return_inverse=True)
    for code, each in enumerate(weights):
        rows = (seen.code == code) & ~np.isnan(seen.gain)
        odds[rows] = each.rescored(odds[rows], seen.gain[rows])
    total, of_right = np.bincount(place, odds), np.bincount(place, odds * seen.is_right)
    of_label = np.where(of_right > 0, of_right, 1 + _UNLABELLED * total)
    return float(-np.log(of_label / (1 + (1 + _UNLABELLED) * total)) @ seen.weight[firsts])


def fit_edits(seen: Examples) -> dict[Code, EditWeights]:
    def objective(flat: Floats) -> float:
        table = flat.reshape(len(RESCORED_CODES), -1)
        spread = float(((table - table.mean(axis=0)) ** 2).sum())
        return loss(seen, [EditWeights(*row) for row in table]) + _PULL * spread

    best = minimize(objective, np.tile(_UNCHANGED, len(RESCORED_CODES)), method="L-BFGS-B").x
    weights = [EditWeights(*row) for row in best.reshape(len(RESCORED_CODES), -1).round(3).tolist()]
    before, after = loss(seen, [_UNCHANGED] * len(RESCORED_CODES)), loss(seen, weights)
    click.echo(f"Loss at {len(set(seen.place))} places: {before:.0f}, and rescored {after:.0f}")
    return dict(zip(RESCORED_CODES, weights, strict=True))


def next_words(
    paragraphs: list[str], predictor: Predictor, forecaster: Forecaster
) -> Iterator[tuple[float, float]]:
    """The probability of each of the last words, by the n-grams and by the model."""
    whole = Draft(predictor.models, paragraphs)
    words = [token for token, word in enumerate(whole.ids) if is_word(whole.word(word))]
    for token in words[-_PREDICTED_WORDS:]:
        index = whole.paragraph_of(token)
        before = paragraphs[index][: whole.starts[token]]
        draft = whole.excerpt(0, index)
        cursor = Cursor(index, before, in_paragraph=False)
        if caret := caret_at(draft, cursor):
            ours = predictor.next(caret.history, draft.size).distribution
            word = draft.id(whole.word(whole.ids[token]))
            yield ours[word], forecaster.at(caret)(draft, ours)[word]


def fit_share(ours: Floats, theirs: Floats) -> float:
    def objective(share: float) -> float:
        return float(-np.log(ours + share * (theirs - ours)).mean())

    best = minimize_scalar(objective, bounds=(0, _LARGEST_SHARE))
    click.echo(f"Perplexity: {np.exp(objective(0)):.0f}, and mixed {np.exp(best.fun):.0f}")
    return round(float(best.x), 2)


def refuse(problem: str) -> None:
    raise click.ClickException(problem)


@click.command(help=f"{__doc__} TEXTS have a paragraph on each line.")
@click.argument("rescorer", type=Path)
@click.argument("texts", nargs=-1, required=True, type=Path)
@click.option("--model", type=Path, default=BUNDLED)
@click.option("--words", default=1600, show_default=True, help="How many to check of each text.")
def main(rescorer: Path, texts: Sequence[Path], model: Path, words: int) -> None:
    models, runner = Models(Model.open(model)), Runner(rescorer, refuse)
    excerpts = [excerpt(path, words) for path in texts]
    classifier = Classifier.of(models.base)
    recorder = Recorder(runner, dict.fromkeys(RESCORED_CODES, _UNCHANGED))
    parts = [
        part
        for seed, text in enumerate(excerpts)
        for part in examples(Draft(models, text), classifier, recorder, seed)
    ]
    edits = fit_edits(Examples(*map(np.concatenate, zip(*parts, strict=True))))
    predictor, forecaster = Predictor(models), Forecaster(runner, share=1.0)
    pairs = [pair for text in excerpts for pair in next_words(text, predictor, forecaster)]
    FILE.write_text(Fitted(edits, fit_share(*np.transpose(pairs))).to_json())


if __name__ == "__main__":
    main()
