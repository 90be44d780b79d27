"""Training text in genres, each weighted by how well it predicts a model's future writers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.lm.counting import count_words
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.links import Links, count_contexts
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.pruning import prune_to
from ngram_lsp.lm.quantising import quantise
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.markers import START_ID
from ngram_lsp.text.tokens import VERSION

_EM_ROUNDS = 40
_MOST_REPEATS = 12  # of a small genre in a sample; a network would learn more of them by heart
_PIECES = 1000  # from which a genre's sample is taken


@dataclass(frozen=True)
class GenreText:
    ids: Ints
    is_edited: bool = True  # whether its grammar can be trusted
    weight: float = 1.0  # of each token; the mean over all genres' tokens is one


@dataclass(frozen=True)
class WeightedText:
    genres: Sequence[GenreText]
    size: int  # of the vocabulary
    # Held-out tokens, and how much each matters. Only several genres need them.
    target: tuple[Ints, Floats] | None = None

    @property
    def tokens(self) -> int:
        return sum(len(genre.ids) for genre in self.genres)

    def edited(self) -> "WeightedText":
        return replace(self, genres=[genre for genre in self.genres if genre.is_edited])

    def weighted(self, weights: Floats) -> "WeightedText":
        pairs = zip(self.genres, weights.tolist(), strict=True)
        return replace(self, genres=[replace(genre, weight=weight) for genre, weight in pairs])

    def mapped(self, new_ids: Ints) -> "WeightedText":
        """The same text in other units, such as classes of words."""
        new_ids = new_ids.astype(np.int32)
        genres = [replace(genre, ids=new_ids[genre.ids]) for genre in self.genres]
        target = self.target and (new_ids[self.target[0]], self.target[1])
        return WeightedText(genres, int(new_ids.max()) + 1, target)

    def word_counts(self) -> Floats:
        """How often `sample` can be expected to have each word."""
        counts = [_repeats(genre) * count_words(genre.ids, self.size) for genre in self.genres]
        return np.asarray(np.sum(counts, axis=0))

    def sample(self, tokens: int | None = None) -> Ints:
        """Runs of whole sentences, from each genre by its weight; about `tokens` at most."""
        share = min((tokens or self.tokens) / self.tokens, 1)
        pieces = []
        for genre in self.genres:
            copies, fraction = divmod(share * _repeats(genre), 1)
            pieces += [genre.ids] * int(copies) + _part_of(genre.ids, fraction)
        return np.concatenate(pieces) if any(map(len, pieces)) else self.genres[0].ids

    def fit_weights(self) -> Floats:
        """The genres' weights in the best linear mixture of their bigram models, by EM."""
        assert self.target
        ids, importance = self.target
        models = (estimate(genre.ids, self.size, NgramOptions(order=2)) for genre in self.genres)
        likelihoods = np.array([10 ** model.score(ids).log10 for model in models], np.float64)
        shares = np.ones(len(self.genres))
        for _ in range(_EM_ROUNDS):
            shares *= likelihoods @ (importance * (ids != START_ID) / (shares @ likelihoods))
            shares /= shares.sum()
        return shares * self.tokens / [len(genre.ids) for genre in self.genres]

    def describe(self, options: NgramOptions) -> dict[str, Any]:
        """The `meta` of a model with these `ngrams`."""
        predicted = sum(int(np.count_nonzero(genre.ids != START_ID)) for genre in self.genres)
        return options.describe() | {"tokens": predicted, "reading": "prose", "tokenizer": VERSION}

    def ngrams(
        self, options: NgramOptions, most: int, word_list: BackoffTable | None = None
    ) -> BackoffTable:
        """A pruned and quantised table. `word_list` is a unigram model from elsewhere."""
        # A heavy genre is repeated, so that its n-grams survive the pruning by count.
        enough = max(options.prune, default=0) + 1
        repeated = [each.ids for each in self.genres if each.weight > _MOST_REPEATS] * (enough - 1)
        pooled = np.concatenate([genre.ids for genre in self.genres] + repeated)
        table = estimate(pooled, self.size, options)
        counts = [count_contexts(table, genre.ids) for genre in self.genres]

        def total(weight: Callable[[GenreText], float]) -> dict[int, Floats]:
            pairs = list(zip(self.genres, counts, strict=True))
            return {
                order: np.asarray(sum(weight(genre) * each[order] for genre, each in pairs))
                for order in counts[0]
            }

        if self.target:
            from ngram_lsp.lm.merging import Component, merge  # imports SciPy's optimisers

            links, unpruned = Links.of(table), replace(options, prune=())
            components = [Component.of(table, total(lambda _: 1), links)] + [
                Component.of(estimate(genre.ids, self.size, unpruned), each, links)
                for genre, each in zip(self.genres, counts, strict=True)
            ]
            if word_list:
                components.append(Component.of(word_list, total(lambda _: 0), links))
            table = merge(table, links, components, *self.target)
        return quantise(prune_to(table, most, total(lambda genre: genre.weight)))


def _repeats(genre: GenreText) -> float:
    return min(genre.weight, _MOST_REPEATS)


def _part_of(ids: Ints, fraction: float) -> list[Ints]:
    """Whole sentences, from all over the text."""
    parts = []
    for piece in np.array_split(ids, _PIECES):
        starts = np.flatnonzero(piece[: int(len(piece) * fraction)] == START_ID)
        parts.append(piece[starts[0] : starts[-1]] if len(starts) else piece[:0])
    return parts
