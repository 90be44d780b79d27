"""Planting mistakes in clean text, of the kinds and in the proportions that writers make them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from ngram_lsp.arrays import Floats, Ints
from ngram_lsp.checking.repairs import Kind
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language import Language
from ngram_lsp.model.lexicon import LISTED, NAME, WORD, Shape
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import speller
from ngram_lsp.model.spelling.candidate_table import CandidateTable, observed_log10
from ngram_lsp.model.spelling.error_model import ADD, CHANGE, DROP, EDGE, SWAP
from ngram_lsp.model.spelling.index import sound_of
from ngram_lsp.model.spelling.speller import NO_WORD, Speller

T = TypeVar("T")

RATE = 0.06  # mistakes a word; more than writers make, so that little text gives many examples
_CLEARANCE = 4  # tokens between two mistakes
_ATTESTED_SHARE = 0.55  # of misspellings: taken from the language's list, where it has the word
_SECOND_SLIP_SHARE = 0.15
_HABIT_SHARE, _HABIT_REPEATS = 0.04, 3  # misspellings that the writer makes again
_TEMPER = 0.75  # flattens the error model, so that the judge learns not to lean on it too hard
_FAMILIARITY = 0.35  # a slip is likelier to yield, and to be left as, a common word
_TAIL = 0.2  # and the commonest words are mistaken less often, use for use


class Mistake(NamedTuple):
    token: int  # the first that it replaces in the clean draft
    replaced: int
    typed: str
    repair: Kind
    meant: tuple[int, int]
    anchor: int = 0  # where in `typed` the repair applies


class Planter:
    def __init__(self, models: Models, language: Language) -> None:
        self._models, self._speller = models, models.part(Speller)
        self._rng = np.random.default_rng(0)
        lexicon, self._words = models.lexicon, models.base.vocabulary.words
        self._is_plain = lexicon.has(LISTED) & ~lexicon.has(NAME)
        self._attested = defaultdict(list)
        for typed, meant in language.typos.items():
            self._attested[meant].append(typed)
        used = np.flatnonzero(lexicon.has(WORD) & (lexicon.counts > lexicon.total / 1e5))
        self._letters = sorted(set("".join(self._words[word] for word in used))) or ["e"]
        self._words_seen = 0
        self._chances_seen: dict[int, float] = defaultdict(float)
        self._read_the_table()

    def _read_the_table(self) -> None:
        """Turn the table of what a word may stand for into what each may be typed as."""
        table = CandidateTable.from_arrays(self._speller.arrays)
        typed, rows = table.rows(np.arange(self._models.base_size))
        traits, counts = table.traits[rows], self._speller.log10_counts
        meant, is_split = table.first[rows], table.second[rows] != NO_WORD
        usable = np.flatnonzero(self._is_plain[typed] & ~is_split)
        usable = usable[np.argsort(meant[usable], kind="stable")]
        log10 = speller.channel_log10(table.log10(rows), traits)
        rates = counts - np.log10(self._models.lexicon.total)
        # Half come as counted in real text, where a few common pairs take nearly all; half come
        # from the error model, so that the long tail of rarer words is learned too.
        counted = log10 + observed_log10(self._models.base, rows)
        guessed = _TEMPER * log10 + _FAMILIARITY * np.minimum(rates[typed], -4.5)
        guessed -= _TAIL * np.maximum(rates[meant], -5) + 0.5 * (traits & speller.INFLECTION != 0)
        ways = 10.0 ** np.array([counted, guessed])[:, usable]
        ways /= (ways * 10.0 ** rates[meant[usable]]).sum(axis=1, keepdims=True) + 1e-30
        self._confusions, self._confusion_rates = typed[usable], ways.sum(axis=0)
        self._confusion_bounds = meant[usable].searchsorted(np.arange(self._models.base_size + 1))
        self._confusability = np.bincount(meant[usable], self._confusion_rates, len(self._words))
        splits = rows[is_split][::-1]  # so that a word's best split is written last
        self._halves = np.full((len(self._words), 2), NO_WORD)
        self._halves[typed[is_split][::-1]] = np.c_[table.first[splits], table.second[splits]]
        # Made of two real words, and of neither as a mere prefix or suffix.
        affixes = self._speller.shapes.prefixes.keys() | self._speller.shapes.suffixes.keys()
        is_whole = np.array([len(word) > 2 and word not in affixes for word in self._words])
        is_whole &= self._is_plain & (counts > np.log10(self._models.lexicon.total) - 6)
        is_whole |= counts > np.log10(self._models.lexicon.total) - 3.3
        self._is_compound = is_whole[self._halves].all(axis=1) & (self._halves[:, 0] != NO_WORD)
        self._is_compound &= np.array([len(word) > 5 for word in self._words])

    def plant(self, draft: Draft) -> list[Mistake]:
        """In order, and well apart."""
        ids, lexicon = self._models.to_base(draft.ids), self._models.lexicon
        is_word = lexicon.has(WORD)[ids]
        is_listed = lexicon.has(LISTED)[ids]
        is_lower = draft.shapes == Shape.LOWER
        # Names are mistyped too, but seldom into something that anyone could tell.
        weight = np.where(is_lower | (np.roll(ids, 1) < UNKNOWN_ID), 1.0, 0.4)
        weight *= np.where(is_listed, 1.0, 0.3 * (is_word | (ids == UNKNOWN_ID)))
        lengths = draft.ends - draft.starts
        plain = is_lower & self._is_plain[ids]
        next_plain = np.roll(plain, -1)
        pair = plain & next_plain & (ids != np.roll(ids, -1))
        halves = self._halves[ids]
        least = self._speller.log10_counts[halves].min(axis=1) * (halves[:, 0] != NO_WORD)
        words, used = self._words, self._speller.used_words
        compound = weight * np.roll(is_lower & is_word, -1) * is_listed
        joins = np.zeros(len(ids))
        joins[:-1] = [words[a] + words[b] in used for a, b in pairwise(ids)]
        is_common = lexicon.counts[ids] > lexicon.total / 300
        kinds: list[tuple[float, Floats, Callable[[Draft, int], Mistake | None]]] = [
            (0.25, weight * np.clip(lengths - 1, 0, 9) ** 1.3, self._misspell),
            (0.005, plain * (lengths > 3), self._scramble),
            (0.45, weight * self._confusability[ids], self._confuse),
            (0.02, weight * np.maximum(least - 1, 0) ** 2 * (lengths > 2), self._split),
            (0.03, weight * self._is_compound[ids], self._split),
            (0.005, weight * (lengths > 2) * is_listed, self._split_anywhere),
            (0.008, plain * (lengths > 4) * (lengths < 9), self._mishear),
            (0.015, compound, self._join),
            (0.015, compound * joins, self._join),
            (0.004, pair * (lengths > 1), self._move_space),
            (0.09, pair * 1.0, self._swap),
            (0.09, pair * 1.0, self._add_stray),
            (0.02, plain * np.where(is_common, 1.0, 0.1), self._double),
            (0.07, pair * is_common * np.roll(is_word, 1), self._omit),
            (0.03, pair * np.roll(plain, 1), self._displace),
        ]
        self._pool: list[int] = ids[plain].tolist()
        # Totals over every draft so far: a token's risk must not depend on its draft's length.
        self._words_seen += is_word.sum()
        mistakes: list[Mistake] = []
        for number, (share, chances, make) in enumerate(kinds):
            self._chances_seen[number] += chances.sum()
            rate = RATE * share * self._words_seen / (self._chances_seen[number] + 1)
            for token in np.flatnonzero(self._rng.random(len(ids)) < rate * chances).tolist():
                if mistake := make(draft, token):
                    mistakes += self._with_habit(draft, mistake)
        return self._spaced(mistakes, len(ids))

    def _spaced(self, mistakes: list[Mistake], tokens: int) -> list[Mistake]:
        taken, kept = np.zeros(tokens + _CLEARANCE, bool), []
        for mistake in (mistakes[i] for i in self._rng.permutation(len(mistakes))):
            if not taken[mistake.token : mistake.token + _CLEARANCE].any():
                taken[mistake.token : mistake.token + _CLEARANCE] = True
                kept.append(mistake)
        return sorted(kept)

    def _with_habit(self, draft: Draft, mistake: Mistake) -> list[Mistake]:
        token = mistake.token
        if mistake.repair != Kind.REPLACE or self._rng.random() > _HABIT_SHARE:
            return [mistake]
        same = (draft.ids == draft.ids[token]) & (draft.shapes == draft.shapes[token])
        again = (
            token + np.flatnonzero(same[token:])[: 1 + self._rng.integers(1, _HABIT_REPEATS + 1)]
        )
        return [mistake._replace(token=int(other)) for other in again]

    def _respelt(
        self, draft: Draft, token: int, typed: str, repair: Kind, replaced: int = 1
    ) -> Mistake:
        shape = draft.shapes[token]
        if shape != Shape.LOWER and draft.ends[token] - draft.starts[token] > 1:
            typed = typed.upper() if shape == Shape.UPPER else typed.capitalize()
        second = int(draft.ids[token + 1]) if replaced == 2 else NO_WORD
        return Mistake(token, replaced, typed, repair, (int(draft.ids[token]), second))

    def _misspell(self, draft: Draft, token: int) -> Mistake | None:
        meant = draft.word(draft.ids[token])
        if not meant.replace("'", "").isalpha():
            return None
        if meant in self._attested and self._rng.random() < _ATTESTED_SHARE:
            typed = self._pick(self._attested[meant])
        else:
            typed = self._slip(meant)
            if len(typed) > 3 and self._rng.random() < _SECOND_SLIP_SHARE:
                typed = self._slip(typed)
        is_word = typed == meant or self._is_plain[self._models.base.vocabulary.id(typed)]
        if is_word or not (typed[0].isalpha() and typed[-1].isalpha()):
            return None
        return self._respelt(draft, token, typed, Kind.REPLACE)

    def _scramble(self, draft: Draft, token: int) -> Mistake | None:
        """As when the hands are on the wrong keys."""
        letters = draft.word(draft.ids[token])
        typed = "".join(
            self._pick(self._letters if self._rng.random() < 0.7 else letters) for _ in letters
        )
        is_gibberish = typed.isalpha() and self._models.id(typed) == UNKNOWN_ID
        return self._respelt(draft, token, typed, Kind.REPLACE) if is_gibberish else None

    def _slip(self, word: str) -> str:
        """One slip, drawn from the error model."""
        errors = self._speller.errors
        padded = np.array(errors.indexes(EDGE + word + EDGE + EDGE))[:, None]
        edge, letters = padded[0], np.array(errors.indexes("".join(self._letters)))
        before, here, after, beyond = padded[:-3], padded[1:-2], padded[2:-1], padded[3:]

        def rates(kind: int, first: Ints, second: Ints, left: Ints, right: Ints) -> Floats:
            terms = (
                errors.terms[0, kind, first, second, left]
                + errors.terms[1, kind, first, second, right]
            )
            chances: Floats = 10 ** (_TEMPER * terms.astype(float).ravel() - 0.3 * (kind >= ADD))
            return chances

        options = [
            rates(SWAP, here, after, before, beyond)[:-1],
            rates(DROP, here, edge, before, after),
            rates(ADD, edge, letters, padded[:-2], padded[1:-1]),
            rates(CHANGE, here, letters, before, after),
        ]
        kind = self._draw(np.array([option.sum() for option in options]))
        at = self._draw(options[kind])
        if kind == SWAP:
            return word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if kind == DROP:
            return word[:at] + word[at + 1 :]
        at, letter = divmod(at, len(letters))
        return word[:at] + self._letters[letter] + word[at + (kind == CHANGE) :]

    def _confuse(self, draft: Draft, token: int) -> Mistake:
        first, stop = self._confusion_bounds[draft.ids[token] :][:2]
        typed = self._confusions[first + self._draw(self._confusion_rates[first:stop])]
        return self._respelt(draft, token, self._words[typed], Kind.REPLACE)

    def _split(self, draft: Draft, token: int) -> Mistake:
        halves = (self._words[half] for half in self._halves[draft.ids[token]])
        return self._respelt(draft, token, " ".join(halves), Kind.MERGE)

    def _split_anywhere(self, draft: Draft, token: int) -> Mistake:
        word = draft.word(draft.ids[token])
        cut = word.find("'") if "'" in word else self._rng.integers(1, len(word))
        return self._respelt(draft, token, f"{word[:cut]} {word[cut:].lstrip(chr(39))}", Kind.MERGE)

    def _mishear(self, draft: Draft, token: int) -> Mistake | None:
        """Two short words that together sound like the one that was meant."""
        word = draft.word(draft.ids[token])
        near = (
            word[:i] + letter + word[i + 1 :] for i in range(len(word)) for letter in self._letters
        )
        alike = (each for each in near if each != word and sound_of(each) == sound_of(word))
        pairs = [split[:2] for each in alike for split in self._speller.splits(each)]
        if not pairs or "sounds" not in self._speller.arrays:
            return None
        halves = (self._words[half] for half in self._pick(pairs))
        return self._respelt(draft, token, " ".join(halves), Kind.MERGE)

    def _join(self, draft: Draft, token: int) -> Mistake:
        joined = "".join(map(draft.word, draft.ids[token : token + 2]))
        return self._respelt(draft, token, joined, Kind.SPLIT, 2)

    def _move_space(self, draft: Draft, token: int) -> Mistake:
        left, right = map(draft.word, draft.ids[token : token + 2])
        cut = len(left) + (self._pick([-1, 1]) if len(right) > 1 else -1)
        typed = f"{(left + right)[:cut]} {(left + right)[cut:]}"
        return self._respelt(draft, token, typed, Kind.RESPACE, 2)

    def _swap(self, draft: Draft, token: int) -> Mistake:
        typed = f"{draft.written(token + 1)} {draft.written(token)}"
        return self._respelt(draft, token, typed, Kind.SWAP, 2)

    def _add_stray(self, draft: Draft, token: int) -> Mistake | None:
        stray = self._pick(self._pool)
        if stray in draft.ids[token : token + 2]:
            return None
        return _with_extra(draft, token, self._words[stray])

    def _double(self, draft: Draft, token: int) -> Mistake:
        return _with_extra(draft, token, draft.written(token))

    def _omit(self, draft: Draft, token: int) -> Mistake:
        meant = int(draft.ids[token]), NO_WORD
        return Mistake(token, 2, draft.written(token + 1), Kind.INSERT, meant)

    def _displace(self, draft: Draft, token: int) -> Mistake | None:
        other = self._pick(self._pool)
        if other == draft.ids[token]:
            return None
        return Mistake(token, 1, self._words[other], Kind.ODD_WORD, (UNKNOWN_ID, NO_WORD))

    def _pick(self, options: Sequence[T]) -> T:
        return options[int(self._rng.integers(len(options)))]

    def _draw(self, weights: Floats) -> int:
        running = weights.cumsum()
        return int(running.searchsorted(self._rng.random() * running[-1], "right"))


def _with_extra(draft: Draft, token: int, extra: str) -> Mistake:
    word = draft.written(token)
    return Mistake(token, 1, f"{word} {extra}", Kind.DELETE, (NO_WORD, NO_WORD), len(word) + 1)


def apply(clean: Draft, mistakes: Sequence[Mistake]) -> tuple[Draft, Ints]:
    """The draft with the mistakes in it, and the token at which each one's repair applies."""
    paragraphs, growth = list(clean.paragraphs), [0] * len(clean.paragraphs)
    places = []
    for mistake in mistakes:
        index = clean.paragraph_of(mistake.token)
        start = int(clean.starts[mistake.token]) + growth[index]
        end = int(clean.ends[mistake.token + mistake.replaced - 1]) + growth[index]
        paragraphs[index] = paragraphs[index][:start] + mistake.typed + paragraphs[index][end:]
        growth[index] += len(mistake.typed) - (end - start)
        places.append(index << 32 | start + mistake.anchor)
    draft = Draft(clean.models, paragraphs)
    ends = np.repeat(np.arange(len(paragraphs)), np.diff(draft.bounds)) << 32 | draft.ends
    return draft, ends.searchsorted(np.array(places, np.int64), "right")
