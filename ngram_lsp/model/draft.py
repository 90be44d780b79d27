"""An open document as one stream of word ids, kept up to date paragraph by paragraph."""

from array import array
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ngram_lsp.arrays import Ints, bounds_of
from ngram_lsp.markers import UNKNOWN, UNKNOWN_ID
from ngram_lsp.model.lexicon import shape_of
from ngram_lsp.model.models import Models
from ngram_lsp.text.credentials import all_masked
from ngram_lsp.text.tokens import Tokenizer

_SPARE_NEW_WORDS = 500
_REMEMBERED_FORMS = 2000  # the paragraph being typed is read again at every keystroke
_PARAGRAPHS_AT_ONCE = 200
_BEYOND_ALL_WORDS = np.iinfo(np.int32).max  # so that every search ends at an entry


class WordCounts:
    """Indexed by ids, like an array, but only as large as the text."""

    def __init__(self) -> None:
        self._words = np.array([_BEYOND_ALL_WORDS], np.int32)  # ascending
        self._counts = np.zeros(1, np.int32)

    def add(self, ids: Ints, sign: int = 1) -> None:
        words, uses = np.unique(ids, return_counts=True)
        places = self._words.searchsorted(words)
        is_new = self._words[places] != words
        self._counts[places[~is_new]] += sign * uses[~is_new]
        if is_new.any():
            self._words = np.insert(self._words, places[is_new], words[is_new])
            self._counts = np.insert(self._counts, places[is_new], sign * uses[is_new])

    @property
    def words(self) -> Ints:
        """Those that the text has, ascending."""
        return self._words.compress(self._counts > 0)

    def __getitem__(self, words: Ints | int) -> Ints:
        places = self._words.searchsorted(words)
        return np.where(self._words.take(places) == words, self._counts.take(places), 0)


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
        self.new_words: list[str] = []  # that no model knows, numbered after the models'
        self.numbering = object()  # replaced whenever a splice renumbers them
        self._new_ids: dict[str, int] = {}
        self.counts = WordCounts()
        self._forget_forms()
        if paragraphs:
            self.splice(0, 0, paragraphs)

    def splice(self, first: int, removed: int, added: Sequence[str]) -> None:
        """Put `added` in the place of `removed` paragraphs, from the one at `first`."""
        batches = range(0, len(added) or 1, _PARAGRAPHS_AT_ONCE)
        parts = [self.read(added[i : i + _PARAGRAPHS_AT_ONCE]) for i in batches]
        ids, shapes, starts, ends, sizes = map(np.concatenate, zip(*parts, strict=True))
        start, stop = self.bounds[first], self.bounds[first + removed]

        self.counts.add(self.ids[start:stop], -1)
        self.counts.add(ids)

        def spliced(old: Ints, new: Ints) -> Ints:
            return np.concatenate([old[:start], new, old[stop:]], dtype=old.dtype)

        self.ids, self.shapes = spliced(self.ids, ids), spliced(self.shapes, shapes)
        self.starts, self.ends = spliced(self.starts, starts), spliced(self.ends, ends)
        later = self.bounds[first + removed + 1 :] + (len(ids) - (stop - start))
        self.bounds = np.concatenate([self.bounds[:first], bounds_of(sizes) + start, later])
        self.paragraphs[first : first + removed] = added
        self.version += 1
        vars(self).pop("apostrophe", None)
        if len(self._tokenizer.forms) > _REMEMBERED_FORMS:
            self._forget_forms()
            self._drop_unused_words()

    def under(self, models: Models) -> "Draft":
        """The same text with other models. If only the user models differ, it is not read again."""
        if models.base is not self.models.base:
            return Draft(models, self.paragraphs)
        draft = Draft(models)
        draft.paragraphs, draft.bounds = list(self.paragraphs), self.bounds
        draft.starts, draft.ends, draft.shapes = self.starts, self.ends, self.shapes
        draft._take_ids(self.ids, self)
        return draft

    def excerpt(self, first: int, stop: int) -> "Draft":
        """What a draft of only those paragraphs would be, without reading them again."""
        draft, tokens = Draft(self.models), slice(self.bounds[first], self.bounds[stop])
        draft.paragraphs = self.paragraphs[first:stop]
        draft.bounds = self.bounds[first : stop + 1] - tokens.start
        draft.starts, draft.ends = self.starts[tokens], self.ends[tokens]
        draft.shapes = self.shapes[tokens]
        draft._take_ids(self.ids[tokens], self)
        return draft

    def _take_ids(self, ids: Ints, other: "Draft") -> None:
        """From a draft with the same base model, numbering all other words anew."""
        self.ids, moves = ids.copy(), ids >= self.models.base_size
        moved = ids[moves].tolist()
        numbers = {word: self._number(other.word(word)) for word in dict.fromkeys(moved)}
        self.ids[moves] = [numbers[word] for word in moved]
        self.counts.add(self.ids)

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

    @cached_property
    def apostrophe(self) -> str:
        """The shape that the writer uses."""
        sample = " ".join(self.paragraphs[:: len(self.paragraphs) // 100 + 1])
        curly, straight = sample.count("’"), sample.count("'")
        return "’" if curly > straight or (not straight and "“" in sample) else "'"

    def read(self, paragraphs: Sequence[str]) -> tuple[Ints, ...]:
        """The ids, shapes, starts and ends of any paragraphs' tokens, and how many each has."""
        tokenizer, known = self._tokenizer, len(self._form_ids)
        tokens = tokenizer.read(all_masked(paragraphs), offsets=True)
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
        used = np.flatnonzero(self.counts[np.arange(known, self.size)])
        if len(self.new_words) <= 2 * len(used) + _SPARE_NEW_WORDS:
            return
        is_new = self.ids >= known
        self.ids[is_new] = known + used.searchsorted(self.ids[is_new] - known)
        self.counts = WordCounts()
        self.counts.add(self.ids)
        self.new_words, self.numbering = [self.new_words[i] for i in used], object()
        self._new_ids = {word: i for i, word in enumerate(self.new_words, known)}
