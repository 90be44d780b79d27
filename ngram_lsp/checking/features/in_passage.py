"""Edits in their passages, with the work that several features share."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.checking.edits import Edits
from ngram_lsp.checking.passages import Passages
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import END_ID, UNKNOWN_ID
from ngram_lsp.model.cloze import BLANK
from ngram_lsp.model.ngram_scorers import WordScorer

# The tokens whose probability an edit changes: its own two at most, and those that follow.
SLOTS = ("first_of_two", "last", "next", "second_next", "third_next")
_BEFORE, _AFTER = 4, 3  # tokens of context


class SlotScores(NamedTuple):
    """Some text by one scorer: a row for each edit and a column for each slot; zero if empty."""

    log10: Floats
    lift: Floats  # over the word's usual rate
    order: Ints


class Windows:
    """The text round each edit, as typed and as edited."""

    def __init__(self, ids: Ints, edits: Edits) -> None:
        self._ids, adds = ids, edits.adds
        following = (edits.position + edits.removes)[:, None] + np.arange(_AFTER)
        self._typed_places = np.column_stack([following[:, :2] - 2, following])
        leading = (edits.position + adds)[:, None] + np.arange(-_BEFORE - 2, 0)
        self._edited = rows = ids.take(np.hstack([leading, following]), mode="clip")
        one, two = adds == 1, adds == 2
        rows[one, _BEFORE + 1] = edits.first[one]
        rows[two, _BEFORE], rows[two, _BEFORE + 1] = edits.first[two], edits.second[two]
        after = rows[:, -_AFTER:]
        in_sentence = np.ones(after.shape, bool)
        in_sentence[:, 1:] = ~np.logical_or.accumulate(after[:, :-1] == END_ID, axis=1)
        after[~in_sentence] = END_ID
        self._is_typed = np.column_stack([edits.removes == 2, edits.removes > 0, in_sentence])
        self._is_edited = np.column_stack([two, adds > 0, in_sentence])

    def typed(self, scorer: WordScorer, scores: Scores) -> SlotScores:
        places = self._typed_places
        near = Scores._make(each.take(places, mode="clip") for each in scores)
        return _reading(scorer, self._ids.take(places, mode="clip"), near, self._is_typed)

    def edited(self, scorer: WordScorer) -> SlotScores:
        rows = self._edited[:, max(_BEFORE + 1 - scorer.table.order, 0) :]
        scores, slots = scorer.in_context(rows.ravel()), np.s_[:, -len(SLOTS) :]
        near = Scores._make(each.reshape(rows.shape)[slots] for each in scores)
        return _reading(scorer, rows[slots], near, self._is_edited)


def _reading(scorer: WordScorer, ids: Ints, scores: Scores, is_used: Bools) -> SlotScores:
    lift = scores.log10 - scorer.alone(ids)
    return SlotScores(scores.log10 * is_used, lift * is_used, scores.order * is_used)


class Cloze(NamedTuple):
    """How well the cloze model finds each side of an edit to suit; zero where it has no say."""

    typed: Floats
    meant: Floats
    gain: Floats


class InPassage:
    def __init__(self, text: Passages, edits: Edits) -> None:
        self.text, self.edits, self.at, self.models = text, edits, edits.position, text.models
        self.words = {"typed": text.ids[self.at], "first": edits.first, "second": edits.second}
        self.places = {"before": self.at - 1, "after": self.at + 1}

    @cached_property
    def readings(self) -> dict[str, dict[str, SlotScores]]:
        """By scorer, then by side."""
        windows, scores = Windows(self.text.ids, self.edits), self.text.scores
        return {
            name: {"typed": windows.typed(scorer, scores[name]), "edited": windows.edited(scorer)}
            for name, scorer in self.models.scorers._asdict().items()
        }

    def gain(self, scorer: str) -> Floats:
        sides = self.readings[scorer]
        gain: Floats = (sides["edited"].log10 - sides["typed"].log10).sum(axis=1)
        return gain

    @cached_property
    def mean_gain(self) -> Floats:
        return (self.gain("words") + self.gain("classes")) / 2

    def zipf(self, words: Ints) -> Floats:
        """log10 uses in a thousand million tokens of the model's text."""
        scale = np.float32(9 - np.log10(self.models.lexicon.total + 1))
        zipf: Floats = self.models.speller.log10_counts[words] + scale
        return zipf

    @cached_property
    def cloze_of_word(self) -> Cloze:
        """For one word put in the place of one. Without the model, the n-grams stand in."""
        typed, edits = self.words["typed"], self.edits
        applies = (edits.removes == 1) & (edits.adds == 1) & (edits.first != UNKNOWN_ID)
        meant = np.where(applies, edits.first, UNKNOWN_ID)
        commoner = self.zipf(meant) - self.zipf(typed)
        if cloze := self.models.cloze:
            is_filled = np.ones(len(typed), bool)
            of_typed, of_meant = cloze.suitability(
                self.text.ids, self.at, is_filled, (typed, meant)
            )
        else:
            of_meant = (self.mean_gain - commoner) * applies / 2
            of_typed = -of_meant
        of_typed = of_typed * (typed != UNKNOWN_ID)
        return Cloze(of_typed, of_meant * applies, (of_meant - of_typed + commoner) * applies)

    @cached_property
    def cloze_of_gap(self) -> Cloze:
        """For one word added or dropped."""
        edits, found = self.edits, Cloze(*np.zeros((3, len(self.at)), np.float32))
        if cloze := self.models.cloze:
            rows = np.flatnonzero(edits.removes + edits.adds == 1)
            drops = edits.removes[rows] == 1
            word = np.where(drops, self.words["typed"][rows], edits.first[rows])
            choices = np.where(drops, word, BLANK), np.where(drops, BLANK, word)
            typed, meant = cloze.suitability(self.text.ids, self.at[rows], drops, choices)
            found.typed[rows], found.meant[rows] = typed, meant
            found.gain[rows] = meant - typed + (self.zipf(word) - 9) * np.where(drops, -1, 1)
        return found
