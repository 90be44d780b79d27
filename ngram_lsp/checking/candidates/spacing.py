"""A space left out, put in or misplaced."""

from collections.abc import Iterator
from itertools import pairwise, repeat

import numpy as np

from ngram_lsp.arrays import Bools, Ints, after
from ngram_lsp.checking.candidates.misspellings import SLIP, near_words, risk
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.site import Site
from ngram_lsp.model.lexicon import Shape, shape_of
from ngram_lsp.model.spelling.candidate_table import NO_WORD, CandidateTable
from ngram_lsp.model.spelling.index import sound_of
from ngram_lsp.model.spelling.speller import APOSTROPHE, SPACE_LOG10

_FRAGMENT_RATE, _FRAGMENT_LETTERS = 3e-5, 8
_SHORTEST_RUN = 9  # letters of three or more words run together


def _merges(text: Passages) -> Iterator[Edits]:
    pairs = np.flatnonzero(text.is_examined & after(text.is_editable))
    keys, known = np.array(text.keys, object), text.models.speller.used_words
    lefts, rights = keys[text.key_index[pairs]], keys[text.key_index[pairs + 1]]
    is_short = text.spelling.length[pairs + 1] < 3
    for at, joined, traits in (
        (pairs, lefts + rights, 1),
        (pairs[is_short], lefts[is_short] + "'" + rights[is_short], APOSTROPHE),
    ):
        merged = np.fromiter(map(known.get, joined.tolist(), repeat(NO_WORD)), np.int32, len(at))
        hit = merged != NO_WORD
        yield Edits.at(at[hit], merged[hit], channel=SPACE_LOG10, traits=traits)
    yield _rejoined(text, adds=1)


def _rejoined(text: Passages, adds: int) -> Edits:
    """Two fragments as a word that sounds like them, or as two with the space moved."""
    lexicon, lengths = text.models.lexicon, text.spelling.length
    rates = lexicon.counts[text.ids] / lexicon.total
    are_fragments = (np.maximum(rates, after(rates)) < 10 * _FRAGMENT_RATE) & (
        np.minimum(rates, after(rates)) < _FRAGMENT_RATE
    )
    are_fragments &= lengths + after(lengths) <= _FRAGMENT_LETTERS
    is_loose = text.is_editable & after(text.is_editable & text.is_lower) & ~text.has_capitals
    at = np.flatnonzero(is_loose & (are_fragments | text.is_unlisted | after(text.is_unlisted)))
    found = [text.models.speller.rejoin(text.key(i), text.key(i + 1)) for i in at.tolist()]
    edits = Edits.from_table(CandidateTable.of(found), np.arange(len(at)), at)
    return edits.select(edits.adds == adds)


def _runs(text: Passages) -> Iterator[Edits]:
    """An edit names a run's first word and its last, which are what its neighbours meet."""
    speller, spelling = text.models.speller, text.spelling
    is_long = text.is_unlisted & (spelling.length >= _SHORTEST_RUN) & ~text.is_well_known_typo
    for at in np.flatnonzero(text.is_editable & is_long & text.is_lower).tolist():
        if len(run := speller.segmentation(text.key(at))) > 2:
            inner = text.models.scorers.words.in_context(np.array(run)).log10[1:-1].sum()
            yield Edits.at(np.array([at]), run[0], run[-1], inner)


def _split_words(site: Site) -> str:
    if shape_of(typed := site.written()) != Shape.MIXED:
        return site.new_words()
    cut = len(site.draft.word(site.words[0]))
    return f"{typed[:cut]} {typed[cut:]}"


def _run_of_words(site: Site) -> str:
    run = site.draft.models.speller.segmentation(site.draft.word(site.draft.ids[site.position]))
    return site.as_loud(" ".join(map(site.usual_form, run)))


def _halves(text: CleanText) -> tuple[Ints, Bools]:
    """Each word's likeliest split, and whether both halves are real words and no mere affixes."""
    speller, lexicon = text.models.speller, text.models.lexicon
    table, words = speller.table, text.models.base.vocabulary.words
    typed, rows = table.pairs()
    splits = rows[table.second != NO_WORD][::-1]  # so that a word's best is written last
    halves = np.full((len(words), 2), NO_WORD)
    halves[typed[splits]] = np.c_[table.first[splits], table.second[splits]]
    affixes = speller.letters.prefixes.keys() | speller.letters.suffixes.keys()
    rates = speller.log10_counts - np.log10(lexicon.total)
    is_whole = np.array([len(word) > 2 and word not in affixes for word in words])
    is_whole = is_whole & lexicon.is_ordinary() & (rates > -6) | (rates > -3.3)
    return halves[text.ids], is_whole[halves[text.ids]].all(axis=1)


def _plant_spaces(text: CleanText) -> Iterator[Mistake]:
    speller, lengths, word = text.models.speller, text.spelling.length, text.models.word
    halves, is_compound = _halves(text)
    weights = risk(text) * (halves != NO_WORD).all(axis=1)
    familiarity = np.maximum(speller.log10_counts[halves].min(axis=1) - 1, 0) ** 2
    for rate, chances in (0.06, familiarity * (lengths > 2)), (0.5, is_compound & (lengths > 5)):
        for token in text.places(rate, weights * chances):
            yield text.respelt(token, " ".join(map(word, halves[token])))
    for token in text.places(0.02, risk(text) * (lengths > 2) * ~text.is_unlisted):
        key = text.key(token)
        cut = key.find("'") if "'" in key else int(text.rng.integers(1, len(key)))
        yield text.respelt(token, f"{key[:cut]} {key[cut:].lstrip(chr(39))}")
    # Two short words that together sound like the one that was meant.
    is_heard = text.is_plain & (lengths > 4) & (lengths < 9) & ("sounds" in speller.arrays)
    for token in text.places(0.02, is_heard):
        key, letters = text.key(token), sorted(speller.alphabet)
        near = (key[:i] + letter + key[i + 1 :] for i in range(len(key)) for letter in letters)
        alike = (each for each in near if each != key and sound_of(each) == sound_of(key))
        if splits := [split for each in alike for split in speller.splits(each)]:
            split = text.pick(splits)
            yield text.respelt(token, f"{word(split.first)} {word(split.second)}")


def _plant_joins(text: CleanText) -> Iterator[Mistake]:
    known = text.models.speller.used_words
    chances = risk(text) * after(text.is_plain) * ~text.is_unlisted
    keys = map(text.keys.__getitem__, text.key_index.tolist())
    makes_word = np.array([*(left + right in known for left, right in pairwise(keys)), False])
    for token in text.places(0.08, chances) + text.places(0.12, chances * makes_word):
        yield text.respelt(token, text.key(token) + text.key(token + 1), 2)


def _plant_moved_spaces(text: CleanText) -> Iterator[Mistake]:
    for token in text.places(
        0.01, text.is_plain & after(text.is_plain) & (text.spelling.length > 1)
    ):
        left, right = text.key(token), text.key(token + 1)
        cut = len(left) + (text.pick([-1, 1]) if len(right) > 1 else -1)
        yield text.respelt(token, f"{(left + right)[:cut]} {(left + right)[cut:]}", 2)


def _plant_runs(text: CleanText) -> Iterator[Mistake]:
    for token in text.places(0.02, text.is_plain & after(text.is_plain & after(text.is_plain))):
        count = 3 + int(text.is_plain[token + 3] and text.rng.random() < 0.4)
        keys = list(map(text.key, range(token, token + count)))
        yield Mistake(token, count, "".join(keys), (keys[0], keys[-1]))


KINDS = (
    EditKind(
        "split",
        "confused-word",
        lambda text: near_words(text, adds=2),
        _plant_joins,
        SLIP,
        _split_words,
        least_odds=-3.0,
    ),
    EditKind("merge", "confused-word", _merges, _plant_spaces, SLIP, removes=2, least_odds=-3.0),
    EditKind(
        "respace",
        "confused-word",
        lambda text: [_rejoined(text, adds=2)],
        _plant_moved_spaces,
        SLIP,
        removes=2,
        least_odds=-3.5,
    ),
    EditKind("segment", "misspelling", _runs, _plant_runs, SLIP, _run_of_words),
)
