"""How the writer would write a word here: its capitals and its apostrophe."""

from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.markers import START_ID
from ngram_lsp.text.chunks import OPEN_QUOTE
from ngram_lsp.writing.caret import History
from ngram_lsp.writing.draft import Draft
from ngram_lsp.writing.lexicon import Shape
from ngram_lsp.writing.models import Models

_RECENT = 20_000  # tokens of the draft that show the writer's habits
_BASE_USES, _MODEL_USES = 3, 1.5  # how many of the writer's own uses the wider evidence is worth


def _shares_in_models(models: Models) -> Floats:
    lexicon, padding = models.lexicon, (0, models.size + 1 - models.base_size)
    uses = np.pad(np.minimum(lexicon.counts, _BASE_USES) + np.float32(0.01), padding, "edge")
    uses[models.base_size :] = 0.01
    capitals = np.pad(lexicon.capital_share / np.float32(255), padding) * uses
    for extra in models.extras:
        uses[extra.shared_ids] += extra.lexicon.counts
        capitals[extra.shared_ids] += extra.lexicon.counts * (extra.lexicon.capital_share / 255)
    return (capitals / uses).astype(np.float32)


class Casing:
    """For the word that follows a history."""

    def __init__(self, draft: Draft, history: History) -> None:
        self._draft = draft
        self._ids, self._shapes = history.ids[-_RECENT:], history.shapes[-_RECENT:]
        self._quote = draft.id(OPEN_QUOTE)
        self._colon = draft.id(":")
        before = [draft.word(word) for word in self._ids[-2:]]
        self.opens_sentence = self._ids[-1] == START_ID or (
            before[-1] == OPEN_QUOTE and (self._ids[-2] == START_ID or before[0] in (",", ":"))
        )

    def plausibility(self, words: Ints, typed: str) -> Floats:
        """How well each word explains the case of the first letter typed."""
        if not typed or self.opens_sentence or self._is_shouting(typed):
            return np.ones(len(words), np.float32)
        shares = self._shares[words]
        if typed[0].islower():
            return 1 - 0.9 * shares  # writers leave capitals to the menu, too
        return np.maximum(shares, 0.2 if self._is_in_title else 0.01)

    def form(self, word: int, typed: str) -> str:
        key = self._draft.word(word)
        wants_capital = self.opens_sentence or typed[:1].isupper()
        has_capitals = self._has_capitals(word)
        form = self._capitalised(word) if has_capitals else key
        if self._is_shouting(typed) and not form.startswith(typed or " "):
            form = key.upper()
        elif wants_capital and not has_capitals:
            form = key[:1].title() + key[1:]
        elif typed[:1].isupper():
            form = form[:1].title() + form[1:]
        if typed[1:] != typed[1:].lower() and key.startswith(typed.lower()):
            form = typed + form[len(typed) :]
        return form.replace("'", self._apostrophe(typed)) if "'" in form else form

    def _is_shouting(self, typed: str) -> bool:
        if len(typed) > 1 or typed.islower():
            return typed.isupper()
        return (
            len(self._ids) > 2
            and bool((self._shapes[-2:] == Shape.UPPER).all())
            and (
                bool(
                    (
                        self._draft.models.part(_shares_in_models).take(self._ids[-2:], mode="clip")
                        < 0.5
                    ).any()
                )
            )
        )

    @cached_property
    def _is_in_title(self) -> bool:
        return bool(self._capitals[-2:].any())

    @cached_property
    def _inside(self) -> Bools:
        """The tokens whose capitals are their own, and not those of a sentence's start."""
        before = np.roll(self._ids, 1)
        inside: Bools = (before != START_ID) & (before != self._quote) & (before != self._colon)
        return inside

    @cached_property
    def _capitals(self) -> Bools:
        capitals: Bools = self._inside & (self._shapes != Shape.LOWER)
        return capitals

    @cached_property
    def _shares(self) -> Floats:
        """How likely each word is to have capitals inside a sentence."""
        known = self._draft.models.part(_shares_in_models)[:-1]
        # Until it shows otherwise, a new word that opened a sentence is taken for a name.
        shares = np.concatenate([known, np.full(len(self._draft.new_words), 0.55, np.float32)])
        capitals = np.zeros_like(shares)
        np.add.at(capitals, self._ids[self._capitals], np.float32(1))
        uses, inside = np.zeros_like(shares), self._ids[self._inside]
        np.add.at(uses, inside, np.float32(1))
        shares[inside] = (shares[inside] * _MODEL_USES + capitals[inside]) / (
            uses[inside] + _MODEL_USES
        )
        return shares

    def _has_capitals(self, word: int) -> bool:
        share = self._shares[word]
        if 0.01 < share < 0.99 and not self.opens_sentence:
            uses = np.flatnonzero(self._ids[1:] == word)
            alike = uses[self._ids[uses] == self._ids[-1]]
            alike = alike[(self._shapes[alike] == Shape.LOWER) == (self._shapes[-1] == Shape.LOWER)]
            if len(alike) and (share > 0.15 or self._capitals[-1]):
                return bool(self._shapes[alike[-3:] + 1].astype(bool).mean() > 0.5)
        # Names come in runs, and so do the words of a title.
        in_name = self._capitals[-1] and self._shapes[-1] == Shape.TITLE and self._is_name_part()
        return bool(share > (0.12 if in_name else 0.5))

    def _is_name_part(self) -> bool:
        before = self._draft.word(self._ids[-1])
        return len(before) > 1 and "'" not in before

    def _capitalised(self, word: int) -> str:
        draft, models = self._draft, self._draft.models
        uses = np.flatnonzero(self._ids == word)
        shapes = self._shapes[uses[self._capitals[uses]] if self._capitals[uses].any() else uses]
        is_known = word < models.size and models.part(_shares_in_models)[word] > 0.5
        if shapes.any() and (not is_known or (shapes == Shape.MIXED).any()):
            shape = np.bincount(shapes)[1:].argmax() + 1
            alike = np.flatnonzero((draft.ids == word) & (draft.shapes == shape))
            if len(alike) and (is_known or word >= models.base_size or len(shapes) > 1):
                return draft.written(int(alike[-1])).replace("’", "'")
        for extra in models.extras:
            own = extra.own_ids[min(word, models.size)]
            if extra.lexicon.capital_share[own] > 127:
                return extra.lexicon.capitalised(own)
        if word < models.base_size:
            return models.lexicon.capitalised(word)
        return draft.word(word).capitalize()

    def _apostrophe(self, typed: str) -> str:
        return "’" if "’" in typed or ("'" not in typed and self._prefers_curly) else "'"

    @cached_property
    def _prefers_curly(self) -> bool:
        paragraphs = self._draft.paragraphs
        sample = " ".join(paragraphs[:: len(paragraphs) // 100 + 1])
        curly, straight = sample.count("’"), sample.count("'")
        return curly > straight if curly + straight else "“" in sample
