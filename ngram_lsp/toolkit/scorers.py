"""Scoring text with one model's n-grams, or with the mixture that the editor uses."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints, bounds_of
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress, no_progress
from ngram_lsp.lm.resources import in_parallel
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import END, RESERVED, START, START_ID, UNKNOWN, UNKNOWN_ID
from ngram_lsp.model.lexicon import SECTION, Lexicon
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.text.tokens import Tokenizer, is_word
from ngram_lsp.text.units import SPACE, Reading, splitter_for
from ngram_lsp.toolkit.scores import Batch
from ngram_lsp.training.ngrams import Documents, batches


def is_character_model(model: Model) -> bool:
    if "reading" in model.meta:
        return bool(model.meta["reading"] == "char")
    words = model.vocabulary.words[len(RESERVED) :]  # an ARPA file does not say
    return SPACE in words and all(len(word) == 1 for word in words)


class Scorer(ABC):
    """Reads text as a model expects it, remembering the words that it has looked up."""

    def __init__(self, model: Model, pretokenized: bool) -> None:
        self.model = model
        self.reading: Reading = "char" if is_character_model(model) else "prose"
        if pretokenized:
            self.reading = "pretokenized"
        self._abbreviations = frozenset(model.meta.get("abbreviations", ()))
        if model.section(SECTION):
            self._abbreviations = Lexicon(model).abbreviations
        self._splitter = splitter_for(self.reading, self._abbreviations)
        self._id_of_form: Ints = np.empty(0, np.int32)

    @abstractmethod
    def score(self, documents: Documents) -> Iterator[Batch]: ...

    @abstractmethod
    def distribution(self, history: Ints) -> Floats:
        """The probability of each word after some tokens of a batch."""

    @abstractmethod
    def words(self) -> list[str]:
        """By id."""

    @abstractmethod
    def _look_up(self, forms: list[str], keys: list[str]) -> Ints: ...

    def guessable(self) -> Bools:
        """By id: the tokens that next-word accuracy is about."""
        words = self.words()
        if self.reading == "prose":
            return np.fromiter(map(is_word, words), bool, len(words))
        return np.arange(len(words)) >= len(RESERVED)

    def read(self, paragraphs: list[str]) -> tuple[Ints, Ints]:
        """The splitter's numbers for the tokens, and the model's."""
        splitter, old = self._splitter, len(self._id_of_form)
        forms = splitter.read(paragraphs).forms
        new = self._look_up(splitter.forms[old:], splitter.keys[old:])
        self._id_of_form = np.concatenate([self._id_of_form, new])
        return forms, self._id_of_form.take(forms)

    def _spell(self, paragraphs: list[str], forms: Ints) -> tuple[list[str], list[str]]:
        if self.reading == "prose":
            return _as_written(Tokenizer(self._abbreviations), paragraphs)
        tokens = list(map(self._splitter.forms.__getitem__, forms.tolist()))
        sentences = [tokens[start + 1 : stop - 1] for start, stop in _sentence_spans(forms)]
        if self.reading == "char":
            return ["".join(letters).replace(SPACE, " ") for letters in sentences], tokens
        return [" ".join(sentence) for sentence in sentences], tokens


class NgramScorer(Scorer):
    def score(self, documents: Documents) -> Iterator[Batch]:
        def scored(read: tuple[list[str], Ints, Ints]) -> Batch:
            paragraphs, forms, ids = read
            spell = partial(self._spell, paragraphs, forms)
            return Batch(ids, *self.model.table.score(ids), ids != UNKNOWN_ID, spell)

        return in_parallel(scored, ((text, *self.read(text)) for text in batches(documents)))

    def distribution(self, history: Ints) -> Floats:
        return self.model.table.distribution(history[-self.model.table.order :].tolist())

    def words(self) -> list[str]:
        return self.model.vocabulary.words

    def _look_up(self, forms: list[str], keys: list[str]) -> Ints:
        vocabulary = self.model.vocabulary
        if self.reading != "prose" or self.model.meta.get("reading") == "prose":
            return vocabulary.ids(keys)
        # A model of someone else's tokens may keep capitals, or be all in capitals.
        ids = vocabulary.ids(forms)
        for spellings in keys, [key.upper() for key in keys]:
            ids = np.where(ids == UNKNOWN_ID, vocabulary.ids(spellings), ids)
        return ids


class MixtureScorer(Scorer):
    """Each sentence stands alone unless `in_context`: then its document's earlier ones count."""

    def __init__(
        self, models: Models, pretokenized: bool, in_context: bool, progress: Progress = no_progress
    ) -> None:
        super().__init__(models.base, pretokenized)
        self._models, self._in_context = models, in_context
        self._predictor, self._progress = Predictor(models), progress

    def score(self, documents: Documents) -> Iterator[Batch]:
        texts = [paragraphs for document in documents for paragraphs in batches([document])]
        sizes = bounds_of(np.array([sum(map(len, paragraphs)) for paragraphs in texts], int))
        for paragraphs, span in zip(texts, pairwise(sizes / max(sizes[-1], 1)), strict=True):
            forms, ids = self.read(paragraphs)
            if len(ids):
                log10, order = self._scores(paragraphs, forms, _within(self._progress, *span))
                spell = partial(self._spell, paragraphs, forms)
                yield Batch(ids, log10, order, ids != UNKNOWN_ID, spell)

    def distribution(self, history: Ints) -> Floats:
        return self._predictor.next(History.of_ids(history, [0]), self._models.size).distribution

    def words(self) -> list[str]:
        return self.model.vocabulary.words + self._models.user_words

    def _look_up(self, forms: list[str], keys: list[str]) -> Ints:
        return np.fromiter(map(self._models.id, keys), np.int32, len(keys))

    def _scores(self, paragraphs: list[str], forms: Ints, progress: Progress) -> Scores:
        if self._in_context:
            return self._mixed(forms, self._splitter.read(paragraphs).bounds, progress)
        parts = []
        for start, stop in _sentence_spans(forms):
            parts.append(self._mixed(forms[start:stop], [0], no_progress))
            progress("Scoring", stop / len(forms))
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))

    def _mixed(self, forms: Ints, paragraphs: Ints | list[int], progress: Progress) -> Scores:
        """Words that no model knows are numbered after the models', as a draft does."""
        ids, new = self._id_of_form.take(forms), dict[str, int]()
        for place in np.flatnonzero(ids == UNKNOWN_ID).tolist():
            if (key := self._splitter.keys[forms[place]]) != UNKNOWN:
                ids[place] = self._models.size + new.setdefault(key, len(new))
        text = History.of_ids(ids, paragraphs)
        return self._predictor.score(text, self._models.size + len(new), progress)


def _within(progress: Progress, start: float, stop: float) -> Progress:
    return lambda stage, fraction: progress(stage, start + fraction * (stop - start))


def _sentence_spans(ids: Ints) -> list[tuple[int, int]]:
    return list(pairwise([*np.flatnonzero(ids == START_ID).tolist(), len(ids)]))


def _as_written(tokenizer: Tokenizer, paragraphs: list[str]) -> tuple[list[str], list[str]]:
    read = tokenizer.read(paragraphs, offsets=True)
    starts, ends = read.starts.tolist(), read.ends.tolist()
    texts, tokens = [], []
    for first, stop in _sentence_spans(read.forms):
        paragraph = paragraphs[read.bounds.searchsorted(first, "right") - 1]
        texts.append(paragraph[starts[first] : ends[stop - 1]])
        inner = (paragraph[starts[at] : ends[at]] for at in range(first + 1, stop - 1))
        tokens += [START, *inner, END]
    return texts, tokens
