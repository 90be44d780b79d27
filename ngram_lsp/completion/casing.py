"""How the writer would write a word here: its capitals and its apostrophe."""

import numpy as np

from ngram_lsp.arrays import Floats, Ints, among
from ngram_lsp.markers import START, START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History
from ngram_lsp.text.chunks import OPEN_QUOTE

_RECENT = 5000  # tokens of the draft that show the writer's habits
_BASE_USES, _MODEL_USES = 3, 1.5  # how many of the writer's own uses the wider evidence is worth
# How likely a typed letter is to have the case that it has, where the word's usual one differs.
_LOWER_FOR_NAME = 0.1  # writers leave capitals to the menu
_STRAY_CAPITAL, _STRAY_CAPITAL_IN_TITLE = 0.01, 0.2
_CAPITALISED_HERE = 0.4  # added to the share of a word that the draft has capitalised
# Shares of capitals from which a word gets one: at all, by the draft's example, after a name.
_SOMETIMES, _BY_EXAMPLE, _IN_NAME = 0.1, 0.15, 0.12


def capital_shares(models: Models) -> Floats:
    """How likely each word is to have capitals inside a sentence; last, a word new to all."""
    lexicon = models.lexicon
    shares = np.full(models.size + 1, 0.5, np.float32)
    np.divide(lexicon.capital_share, np.float32(255), out=shares[: models.base_size])
    for user_model in models.user_models:
        words, uses = user_model.shared_ids, user_model.lexicon.counts
        known = np.minimum(lexicon.counts.take(words, mode="clip"), _BASE_USES)
        known = known * (words < models.base_size) + 0.01
        capitals = shares[words] * known + uses * (user_model.lexicon.capital_share / 255)
        shares[words] = capitals / (known + uses)
    return shares


class Casing:
    """For the word that follows a history."""

    def __init__(self, draft: Draft, history: History, capital_shares: Floats) -> None:
        self._draft, self._history, self._shares = draft, history, capital_shares
        self._ids, self._shapes = ids, shapes = history.ids[-_RECENT:], history.shapes[-_RECENT:]
        quote, colon = draft.id(OPEN_QUOTE), draft.id(":")
        before = np.concatenate([[START_ID], ids[:-1]])
        # The tokens whose capitals are their own, and not those of a sentence's start.
        self._inside = (before != START_ID) & (before != quote) & (before != colon)
        self._capitals = self._inside & (shapes != Shape.LOWER)
        self._capitalised_words = set(ids[self._capitals].tolist())
        self._opens_sentence = ids[-1] == START_ID or (
            draft.word(ids[-1]) == OPEN_QUOTE and draft.word(before[-1]) in (START, ",", ":")
        )
        self._follows_shouting = shapes[-2:].tolist() == [Shape.UPPER] * 2 and bool(
            self._shares.take(ids[-2:], mode="clip").max() < 0.5
        )

    def plausibility(self, words: Ints, typed: str) -> Floats:
        """How well each word explains the case of the first letter typed."""
        if not typed or self._opens_sentence or self._is_shouting(typed):
            return np.ones(len(words), np.float32)
        shares = self._shares.take(words, mode="clip")
        if typed[0].islower():
            return 1 - (1 - _LOWER_FOR_NAME) * shares
        shares[among(words, self._ids[self._capitals])] += _CAPITALISED_HERE
        least = _STRAY_CAPITAL_IN_TITLE if self._capitals[-2:].any() else _STRAY_CAPITAL
        return np.clip(shares, least, 1)

    def form(self, word: int, typed: str) -> str:
        form = key = self._draft.word(word)
        has_capitals = self._has_capitals(word)
        if has_capitals:
            form = self._with_capitals(word)
        if self._is_shouting(typed) and not (typed and form.startswith(typed)):
            form = key.upper()
        elif typed[:1].isupper() or (self._opens_sentence and not has_capitals):
            form = form[:1].title() + form[1:]
        if typed[1:] != typed[1:].lower() and key.startswith(typed.lower()):
            form = typed + form[len(typed) :]
        if "'" in form and "'" not in typed:
            form = form.replace("'", "’" if "’" in typed else self._draft.apostrophe)
        return form

    def _is_shouting(self, typed: str) -> bool:
        return typed.isupper() if len(typed) > 1 or typed.islower() else self._follows_shouting

    def _has_capitals(self, word: int) -> bool:
        if word >= self._draft.models.size:
            return bool(self._history.shapes[self._history.ids == word].astype(bool).mean() > 0.5)
        share = float(self._shares[word])
        if share < _SOMETIMES and word not in self._capitalised_words:
            return False
        uses = np.flatnonzero((self._ids == word) & self._inside)
        capitals = self._capitals[uses]
        share = (share * _MODEL_USES + np.count_nonzero(capitals)) / (_MODEL_USES + len(uses))
        after_same_word = capitals[self._ids[uses - 1] == self._ids[-1]]
        if len(after_same_word) and (share > _BY_EXAMPLE or self._capitals[-1]):
            return bool(after_same_word[-1])
        # Names come in runs, and so do the words of a title.
        before = self._draft.word(self._ids[-1])
        in_name = self._capitals[-1] and self._shapes[-1] == Shape.TITLE
        return bool(
            share > (_IN_NAME if in_name and len(before) > 1 and "'" not in before else 0.5)
        )

    def _with_capitals(self, word: int) -> str:
        draft, models = self._draft, self._draft.models
        if word in self._capitalised_words or word >= models.size:
            shapes = self._shapes[self._capitals & (self._ids == word)]
            if not len(shapes):
                shapes = self._history.shapes[self._history.ids == word]
            shape = np.bincount(shapes)[1:].argmax() + 1
            if shape == Shape.MIXED:
                alike = np.flatnonzero((draft.ids == word) & (draft.shapes == shape))
                if len(alike):
                    return draft.written(int(alike[-1])).replace("’", "'")
            # One use in capitals throughout may be a heading's.
            elif len(shapes) > 1 or word >= models.base_size:
                return draft.word(word).upper() if shape == Shape.UPPER else self._titled(word)
        for user_model in models.user_models:
            own = user_model.own_ids[min(word, models.size)]
            if user_model.lexicon.capital_share[own] > 127:
                return user_model.lexicon.capitalised(own)
        return models.lexicon.capitalised(word) if word < models.base_size else self._titled(word)

    def _titled(self, word: int) -> str:
        return self._draft.word(word).capitalize()
