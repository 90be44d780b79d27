"""Writing an edit's words as the writer would: their capitals, apostrophes and dialect."""

from dataclasses import dataclass

import numpy as np

from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import NAME, Shape, shape_of
from ngram_lsp.preferences import Dialect

_NEARLY_ALWAYS = 240  # of 255


@dataclass(frozen=True)
class Site:
    """One edit in a draft."""

    draft: Draft
    position: int
    span: range  # the tokens that its suggestion replaces
    words: tuple[int, ...]
    dialect: Dialect
    apostrophe: str

    def written(self, offset: int = 0) -> str:
        return self.draft.written(self.position + offset)

    def new_words(self) -> str:
        return self.in_its_capitals([self.usual_form(word) for word in self.words])

    def in_its_capitals(self, forms: list[str]) -> str:
        """In those of the token that they replace, unless they have some of their own."""
        first, *others = forms
        if self.draft.shapes[self.position] != Shape.LOWER and first == first.lower():
            first = first[:1].upper() + first[1:]
        return self.as_loud(" ".join([first, *others]))

    def as_loud(self, text: str) -> str:
        """A word of one letter does not show whether it is shouted, but the next does."""
        shape = self.draft.shapes[self.position]
        if shape == Shape.TITLE and len(self.written()) == 1:
            is_shouted = self.draft.shapes[[self.position - 1, self.position + 1]] == Shape.UPPER
            shape = Shape.UPPER if is_shouted.all() else shape
        return text.upper() if shape == Shape.UPPER else text

    def kept_word(self) -> str:
        """For an edit that drops a word: the neighbour that is shown with it."""
        return next(self.draft.written(token) for token in self.span if token != self.position)

    def usual_form(self, word: int) -> str:
        draft, models = self.draft, self.draft.models
        lexicon = models.lexicon
        word = int(lexicon.respelt(np.array(word), self.dialect))
        form = draft.word(word)
        if word < models.base_size:
            if lexicon.flags[word] & NAME or lexicon.capital_share[word] >= _NEARLY_ALWAYS:
                form = lexicon.capitalised(word)
        elif len(uses := np.flatnonzero(draft.ids == word)):
            form = min(map(draft.written, uses[:9]), key=shape_of)
        else:
            user_models = (
                (user_model, int(user_model.own_ids[word])) for user_model in models.user_models
            )
            form = next(
                e.lexicon.usual_form(own) for e, own in user_models if e.shared_ids[own] == word
            )
        return form.replace("'", self.apostrophe)
