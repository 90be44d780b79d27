"""The small repairs that might apply at each word, less those that bigrams already rule out."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.scorers import WordScorer, scorers
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.lexicon import WORD, Shape
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.candidate_table import CandidateTable, is_tabled, observed_log10
from ngram_lsp.model.spelling.speller import (
    APOSTROPHE,
    NO_WORD,
    SPACE_LOG10,
    Candidate,
    Speller,
    channel_log10,
)


class Kind(IntEnum):
    REPLACE = 0
    SPLIT = 1
    MERGE = 2
    RESPACE = 3  # the space is one letter out
    OWN_WORD = 4  # a slip for a word that only the writer uses
    UNKNOWN_WORD = 5  # misspelt, and none of the candidates is right
    # The rest make an improbable phrase, not a wrong word.
    SWAP = 6
    DELETE = 7
    INSERT = 8
    ODD_WORD = 9  # out of place, with no repair to offer


REMOVED = np.array([1, 1, 2, 2, 1, 1, 2, 1, 0, 1])  # how many typed words each kind replaces
# The log10 odds that each kind needs from bigrams, to be worth a look at longer n-grams.
_NEEDED = np.array([-2.5, -3.0, -3.0, -3.5, 0, -np.inf, 0.0, 0.2, -np.inf, 1.0], np.float32)
_CLASS_SLACK = 1.2  # classes go first, as they are cheaper; word bigrams may add this much
_UNLISTED_SLACK = 6.0
_INSERTABLE = 12  # the commonest words
_SURPRISING, _HELPFUL = -0.15, 0.5  # log10: of a word against its usual rate; of an added word
_RARE_RATE = 3e-7
_FRAGMENT_RATE, _FRAGMENT_LETTERS = 3e-5, 8


class Repairs(NamedTuple):
    """Each puts no, one or two words in place of the typed words from `position` on."""

    position: Ints
    kind: Ints
    first: Ints
    second: Ints
    log10: Floats  # P(what was typed | the repaired text), up to a constant of its kind
    traits: Ints
    observed: Floats  # to add to `log10`, by how often writers really make this slip

    def select(self, which: Ints | Bools | slice) -> "Repairs":
        return Repairs._make(column[which] for column in self)

    def replace_any(self, tokens: Bools) -> Bools:
        """Whether each takes away one of the marked tokens."""
        second = (REMOVED[self.kind] == 2) & tokens[self.position + 1]
        either: Bools = tokens[self.position] | second
        return either


def propose(text: Passages) -> Repairs:
    """In order of position."""
    words, classes = text.models.part(scorers)
    previous = np.roll(text.ids, 1)
    typed = [scorer.after(previous, text.ids) for scorer in (words, classes)]
    parts = [*_respellings(text), *_joins(text), *_rewordings(text)]
    repairs = Repairs(*map(np.concatenate, zip(*parts, strict=True)))

    margin = channel_log10(repairs.log10, repairs.traits) - _NEEDED[repairs.kind]
    margin += repairs.observed + repairs.replace_any(text.is_unlisted) * _UNLISTED_SLACK
    by_class = bigram_gain(classes, text.ids, typed[1], repairs)
    kept = np.flatnonzero(margin + by_class > -_CLASS_SLACK)
    repairs, margin, by_class = repairs.select(kept), margin[kept], by_class[kept]
    by_word = bigram_gain(words, text.ids, typed[0], repairs)
    kept = np.flatnonzero(margin + (by_class + by_word) / 2 > 0)
    return repairs.select(kept[np.argsort(repairs.position[kept], kind="stable")])


def bigram_gain(scorer: WordScorer, ids: Ints, typed: Floats, repairs: Repairs) -> Floats:
    position, kind, first, second = repairs[:4]
    removed = REMOVED[kind]
    right = ids[position + removed]
    last = np.where(second == NO_WORD, first, second)
    gain = scorer.after(ids[position - 1], np.where(first == NO_WORD, right, first))
    gain += scorer.after(np.where(first == NO_WORD, right, last), right) * (first != NO_WORD)
    two = np.flatnonzero(second != NO_WORD)
    gain[two] += scorer.after(first[two], second[two])
    gain -= typed[position] + typed[position + 1] * (removed > 0)
    gain -= typed[position + removed] * (removed > 1)
    return gain


def _repairs(
    position: Ints,
    kind: Ints | int,
    first: Ints | int = NO_WORD,
    second: Ints | int = NO_WORD,
    log10: Floats | float = 0.0,
    traits: Ints | int = 0,
) -> Repairs:
    def column(values: Array | float, dtype: type) -> Array:
        return np.full(len(position), values, dtype)

    words = column(first, np.int32), column(second, np.int32)
    return Repairs(
        position,
        column(kind, np.int8),
        *words,
        column(log10, np.float32),
        column(traits, np.uint8),
        column(0, np.float32),
    )


def from_table(table: CandidateTable, entries: Ints, positions: Ints, kind: Kind) -> Repairs:
    """`kind` is for a candidate of one word; the next kind is for one of two."""
    owners, rows = table.rows(entries)
    first, second = table.first[rows], table.second[rows]
    kinds = kind + (second != NO_WORD)
    return _repairs(positions[owners], kinds, first, second, table.log10(rows), table.traits[rows])


def _stored_table(models: Models) -> tuple[CandidateTable, Bools]:
    arrays = models.part(Speller).arrays
    if "table.bounds" not in arrays:
        return CandidateTable.of([]), np.zeros(models.base_size, bool)
    return CandidateTable.from_arrays(arrays), is_tabled(models.lexicon)


def _respellings(text: Passages) -> Iterator[Repairs]:
    speller, (table, tabled) = text.models.part(Speller), text.models.part(_stored_table)
    # A name without its capital is more likely a typo, and deserves a wider search.
    is_stored = tabled[text.ids] & ~(text.is_name & text.is_unlisted)
    stored = np.flatnonzero(text.is_examined & is_stored)
    observed = observed_log10(text.models.base, table.rows(text.ids[stored])[1])
    yield from_table(table, text.ids[stored], stored, Kind.REPLACE)._replace(observed=observed)

    rest = np.flatnonzero(text.is_examined & ~is_stored)
    asked, entries = np.unique(2 * text.key_index[rest] + text.is_unlisted[rest], False, True)
    found = [speller.candidates(text.keys[i // 2], bool(i % 2)) for i in asked.tolist()]
    yield from_table(CandidateTable.of(found), entries, rest, Kind.REPLACE)
    unlisted = np.flatnonzero(text.is_examined & text.is_unlisted)
    yield _repairs(unlisted, Kind.UNKNOWN_WORD, UNKNOWN_ID)


def _joins(text: Passages) -> Iterator[Repairs]:
    """Two neighbouring words as one, or with the space between them moved."""
    speller, lexicon = text.models.part(Speller), text.models.lexicon
    pairs = np.flatnonzero(text.is_examined[:-1] & text.is_examined[1:])
    keys = np.array(text.keys, object)
    lefts, rights = keys[text.key_index[pairs]], keys[text.key_index[pairs + 1]]
    for joint, traits, tried in (
        ("", 1, slice(None)),
        ("'", APOSTROPHE, text.lengths[pairs + 1] < 3),
    ):
        joined = lefts[tried] + joint + rights[tried] if joint else lefts + rights
        merged = np.array([speller.used_words.get(word, NO_WORD) for word in joined], np.int32)
        hit = merged != NO_WORD
        yield _repairs(pairs[tried][hit], Kind.MERGE, merged[hit], NO_WORD, SPACE_LOG10, traits)

    is_lower = text.shapes[pairs + 1] == Shape.LOWER
    is_loose = is_lower & ~text.has_capitals[pairs]
    broken = is_loose & (text.is_unlisted[pairs] | text.is_unlisted[pairs + 1])
    counts, rare = lexicon.counts[text.ids], _FRAGMENT_RATE * lexicon.total
    fragments = is_loose & (np.maximum(counts[pairs], counts[pairs + 1]) < 10 * rare)
    fragments &= np.minimum(counts[pairs], counts[pairs + 1]) < rare
    fragments &= text.lengths[pairs] + text.lengths[pairs + 1] <= _FRAGMENT_LETTERS
    odd = np.flatnonzero(broken | fragments)
    found: list[list[Candidate]] = [speller.rejoin(lefts[i], rights[i]) for i in odd.tolist()]
    yield from_table(CandidateTable.of(found), np.arange(len(odd)), pairs[odd], Kind.MERGE)


def _commonest_words(models: Models) -> Ints:
    counts = models.lexicon.counts * models.lexicon.has(WORD)
    common = np.flatnonzero(counts > models.lexicon.total / 1000)
    return common[np.argsort(counts[common], kind="stable")[-_INSERTABLE:]]


def _rewordings(text: Passages) -> Iterator[Repairs]:
    """Only among ordinary words: names, jargon, numbers and rare words are never the cause."""
    ids, lexicon, words = text.ids, text.models.lexicon, text.models.part(scorers)[0]
    is_ordinary = text.is_examined & ~text.is_unlisted & ~text.has_capitals & (ids != UNKNOWN_ID)
    is_plain = is_ordinary & (text.shapes == Shape.LOWER)
    is_doubled = is_plain & (ids == np.roll(ids, 1))

    pairs = np.flatnonzero(is_plain[:-1] & is_plain[1:] & ~is_doubled[1:])
    yield _repairs(pairs, Kind.SWAP, ids[pairs + 1], ids[pairs])

    # A stray word could have been any word; a doubled one could not.
    is_usual = is_plain & (lexicon.counts[ids] > _RARE_RATE * lexicon.total)
    inside = np.roll(text.is_word, 1) | np.roll(text.is_word, -1)
    at = np.flatnonzero((is_usual | is_doubled) & inside & ~np.roll(is_doubled, -1))
    yield _repairs(at, Kind.DELETE, log10=words.alone(ids[at]) * ~is_doubled[at])

    at = np.flatnonzero(is_usual & np.roll(is_ordinary, 1) & np.roll(is_ordinary, -1))
    unknown = words.alone(np.array([UNKNOWN_ID]))
    yield _repairs(at, Kind.ODD_WORD, UNKNOWN_ID, log10=words.alone(ids[at]) - unknown)

    yield _insertions(text, np.flatnonzero(is_plain & np.roll(is_ordinary, 1)))


def _insertions(text: Passages, gaps: Ints) -> Repairs:
    """The best word to add before each surprising one, which bigrams alone cannot tell."""
    ids, missing = text.ids, text.models.part(_commonest_words)
    both = list(zip(text.models.part(scorers), text.scores, strict=True))
    surprise = sum(scores.log10[gaps] - scorer.alone(ids[gaps]) for scorer, scores in both) / 2
    gaps = gaps[surprise < _SURPRISING]
    if not len(missing):
        return _repairs(gaps[:0], Kind.INSERT)
    rows = ids.take(gaps[:, None, None] + np.array([-2, -1, 0, 0, 1]), mode="clip")
    rows = np.repeat(rows, len(missing), axis=1)
    rows[:, :, 2] = missing
    words, typed = both[0]
    gains = words.in_context(rows.ravel()).log10.reshape(rows.shape)[:, :, 2:].sum(axis=2)
    gains -= (typed.log10[gaps] + typed.log10[gaps + 1])[:, None]
    helps = gains.max(axis=1) > _HELPFUL
    return _repairs(gaps[helps], Kind.INSERT, missing[gains.argmax(axis=1)[helps]])
