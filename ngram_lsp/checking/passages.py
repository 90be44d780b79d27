"""Some passages of a draft, with what is known of each token before any repair is tried."""

import unicodedata

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.checking.scorers import scorers
from ngram_lsp.markers import START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.language_detection import foreign_tokens
from ngram_lsp.model.lexicon import LISTED, NAME, WORD, Shape
from ngram_lsp.model.spelling.speller import Speller
from ngram_lsp.text.chunks import HYPHEN
from ngram_lsp.text.tokens import is_word

_HABIT = 3  # uses in the writer's own models that make a word theirs


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


class Passages:
    """Arrays with one entry a token. Passage i is tokens bounds[i] to bounds[i + 1]."""

    def __init__(
        self, draft: Draft, ids: Ints, shapes: Ints, bounds: Ints, accepted: frozenset[str]
    ) -> None:
        self.models = models = draft.models
        self.ids, self.shapes, self.bounds = models.to_base(ids), shapes, bounds
        distinct, self.key_index = np.unique(ids, return_inverse=True)
        self.keys: list[str] = [draft.word(word) for word in distinct.tolist()]
        speller, lexicon = models.part(Speller), models.lexicon

        flags = lexicon.flags[models.to_base(distinct)]
        exempt = np.zeros(len(distinct), bool)
        if accepted:
            exempt[:] = [key in accepted or speller.stem(key) in accepted for key in self.keys]
        habitual, well_known = np.zeros((2, len(distinct)), bool)
        derivation = np.zeros(len(distinct), np.float32)
        doubtful = np.flatnonzero(flags & (LISTED | NAME) != LISTED).tolist()
        doubtful = [i for i in doubtful if is_word(self.keys[i])]
        for i in doubtful:
            key = self.keys[i]
            stem = speller.stem(key)
            flags[i] |= WORD
            bare = _without_accents(stem)
            # In another script, even in part, as µm is.
            exempt[i] |= not all(c.isascii() or c in speller.alphabet for c in bare)
            if bare != key:
                for form in stem, bare:
                    flags[i] |= lexicon.flags[models.base.vocabulary.id(form)] & (LISTED | NAME)
            if models.extras:
                known = {models.id(key), models.id(stem)} - {UNKNOWN_ID}
                habitual[i] = sum(models.extra_counts[word] for word in known) >= _HABIT
            well_known[i] = speller.is_well_known_typo(key)
            derivation[i] = speller.shapes.derivation(key, speller.used_words)
        spelling = np.zeros((len(distinct), 2), np.float32)
        spelling[doubtful] = speller.shapes.log10([self.keys[i] for i in doubtful])

        index = self.key_index
        flags, is_lower = flags[index], shapes == Shape.LOWER
        self.opens_sentence: Bools = np.roll(self.ids, 1) == START_ID
        self.is_word: Bools = flags & WORD != 0
        self.is_name: Bools = flags & NAME != 0
        # Words that the dictionary lacks, in these capitals.
        self.is_unlisted: Bools = self.is_word & ((flags & LISTED == 0) | self.is_name & is_lower)
        self.has_capitals: Bools = (shapes > Shape.TITLE) | ~(is_lower | self.opens_sentence)
        self.is_well_known_typo: Bools = well_known[index] & self.is_unlisted
        self.derivation: Floats = derivation[index]
        self.spelling_log10: Floats = spelling[index]
        self.lengths: Ints = np.array([len(key) for key in self.keys], np.int32)[index]

        is_theirs = habitual[index] & ~(self.is_well_known_typo & ~self.has_capitals)
        self.is_examined: Bools = self.is_word & ~exempt[index] & ~is_theirs
        self.is_examined &= ~foreign_tokens(draft, ids, shapes, bounds)
        self._spare_broken_words()
        self.scores = [scorer.in_context(self.ids) for scorer in models.part(scorers)]

    def key(self, token: int) -> str:
        return self.keys[int(self.key_index[token])]

    def _spare_broken_words(self) -> None:
        """The halves of "exam-ple", which a line end may have left, are not words to judge."""
        vocabulary, flags = self.models.base.vocabulary, self.models.lexicon.flags
        if (hyphen := vocabulary.id(HYPHEN)) != UNKNOWN_ID:
            for at in np.flatnonzero(self.ids == hyphen).tolist():
                if flags[vocabulary.id(self.key(at - 1) + self.key(at + 1))] & LISTED:
                    self.is_examined[[at - 1, at + 1]] = False
