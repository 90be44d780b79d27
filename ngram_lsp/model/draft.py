"""An open document as one stream of word ids, kept up to date paragraph by paragraph."""

from array import array
from collections.abc import Sequence

import numpy as np

from ngram_lsp.arrays import Ints, bounds_of
from ngram_lsp.markers import UNKNOWN, UNKNOWN_ID
from ngram_lsp.model.lexicon import shape_of
from ngram_lsp.model.models import Models
from ngram_lsp.text.tokens import Tokenizer

_SPARE_NEW_WORDS = 500
_REMEMBERED_FORMS = 2000  # the paragraph being typed is read again at every keystroke
_PARAGRAPHS_AT_ONCE = 200


class Draft:
    """Its arrays are parallel, one entry a token, `<s>` and `</s>` included."""

    def __init__(self, models: Models, paragraphs: Sequence[str] = ()) -> None:
        self.models = models
        self.version = 0
        self.paragraphs: list[str] = []
        self.bounds: Ints = np.zeros(1, np.int64)  # paragraph i is bounds[i] to bounds[i + 1]
        self.ids: Ints = np.zeros(0, np.int32)
        self.starts: Ints = np.zeros(0, np.int32)  # offsets into the token's paragraph
        self.ends: Ints = np.zeros(0, np.int32)
        self.shapes: Ints = np.zeros(0, np.uint8)
        # Words that no model knows are numbered after the models'. A splice may renumber them.
        self.new_words: list[str] = []
        self._new_ids: dict[str, int] = {}
        self.counts: Ints = np.zeros(models.size, np.int32)  # by id; may have spare room
        self._forget_forms()
        self.splice(0, 0, paragraphs)

    def splice(self, first: int, removed: int, added: Sequence[str]) -> None:
        """Put `added` in the place of `removed` paragraphs, from the one at `first`."""
        batches = range(0, len(added) or 1, _PARAGRAPHS_AT_ONCE)
        parts = [self._read(added[i : i + _PARAGRAPHS_AT_ONCE]) for i in batches]
        ids, shapes, starts, ends, sizes = map(np.concatenate, zip(*parts, strict=True))
        start, stop = self.bounds[first], self.bounds[first + removed]

        if (missing := self.size - len(self.counts)) > 0:
            self.counts = np.pad(self.counts, (0, missing + _SPARE_NEW_WORDS))
        np.subtract.at(self.counts, self.ids[start:stop], np.int32(1))
        np.add.at(self.counts, ids, np.int32(1))

        def spliced(old: Ints, new: Ints) -> Ints:
            return np.concatenate([old[:start], new, old[stop:]], dtype=old.dtype)

        self.ids, self.shapes = spliced(self.ids, ids), spliced(self.shapes, shapes)
        self.starts, self.ends = spliced(self.starts, starts), spliced(self.ends, ends)
        later = self.bounds[first + removed + 1 :] + (len(ids) - (stop - start))
        self.bounds = np.concatenate([self.bounds[:first], bounds_of(sizes) + start, later])
        self.paragraphs[first : first + removed] = added
        self.version += 1
        if len(self._tokenizer.forms) > _REMEMBERED_FORMS:
            self._forget_forms()
            self._drop_unused_words()

    def under(self, models: Models) -> "Draft":
        """The same text with other models. If only the extras differ, it is not read again."""
        if models.base is not self.models.base:
            return Draft(models, self.paragraphs)
        draft = Draft(models)
        draft.paragraphs, draft.bounds = list(self.paragraphs), self.bounds
        draft.starts, draft.ends, draft.shapes = self.starts, self.ends, self.shapes
        renumbered = np.arange(self.size, dtype=np.int32)
        moved = models.base_size + np.flatnonzero(self.counts[models.base_size :])
        renumbered[moved] = [draft._number(self.word(word)) for word in moved.tolist()]
        draft.ids = renumbered.take(self.ids)
        draft.counts = np.bincount(draft.ids, minlength=draft.size).astype(np.int32)
        return draft

    @property
    def size(self) -> int:
        """How many ids are in use."""
        return self.models.size + len(self.new_words)

    def id(self, key: str) -> int:
        """A word's number, or `UNKNOWN_ID`."""
        return self._new_ids.get(key) or self.models.id(key)

    def word(self, word: int) -> str:
        if word < self.models.size:
            return self.models.word(word)
        return self.new_words[word - self.models.size]

    def paragraph_of(self, token: int) -> int:
        return int(self.bounds.searchsorted(token, "right")) - 1

    def written(self, token: int) -> str:
        """A token as the writer typed it."""
        return self.paragraphs[self.paragraph_of(token)][self.starts[token] : self.ends[token]]

    @property
    def apostrophe(self) -> str:
        """The shape that the writer uses."""
        sample = " ".join(self.paragraphs[:: len(self.paragraphs) // 100 + 1])
        curly, straight = sample.count("’"), sample.count("'")
        return "’" if curly > straight or (not straight and "“" in sample) else "'"

    def _read(self, paragraphs: Sequence[str]) -> tuple[Ints, ...]:
        """The ids, shapes, starts and ends of their tokens, and how many each has."""
        tokenizer, known = self._tokenizer, len(self._form_ids)
        tokens = tokenizer.read(paragraphs, offsets=True)
        self._form_ids.extend(map(self._number, tokenizer.keys[known:]))
        self._form_shapes.extend(map(shape_of, tokenizer.forms[known:]))
        ids, shapes = (np.array(each)[tokens.forms] for each in (self._form_ids, self._form_shapes))
        return ids, shapes, tokens.starts, tokens.ends, np.diff(tokens.bounds)

    def _forget_forms(self) -> None:
        self._tokenizer = Tokenizer(self.models.lexicon.abbreviations)
        self._form_ids, self._form_shapes = array("i"), array("B")

    def _number(self, key: str) -> int:
        word = self.id(key)
        if word == UNKNOWN_ID and key != UNKNOWN:
            word = self._new_ids[key] = self.size
            self.new_words.append(key)
        return word

    def _drop_unused_words(self) -> None:
        """Every half-typed word leaves an id behind; without this they would pile up."""
        known = self.models.size
        used = np.flatnonzero(self.counts[known:])
        if len(self.new_words) <= 2 * len(used) + _SPARE_NEW_WORDS:
            return
        is_new = self.ids >= known
        self.ids[is_new] = known + used.searchsorted(self.ids[is_new] - known)
        self.counts = np.concatenate([self.counts[:known], self.counts[known + used]])
        self.new_words = [self.new_words[i] for i in used]
        self._new_ids = {word: i for i, word in enumerate(self.new_words, known)}
