"""What the base model says for and against each repair, as rows of numbers for the judge."""

from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.repairs import REMOVED, Kind, Repairs
from ngram_lsp.checking.scorers import WordScorer, scorers
from ngram_lsp.lm.table import Scores
from ngram_lsp.markers import END_ID, NUMBER, OPAQUE, START_ID, UNKNOWN_ID
from ngram_lsp.model import topics
from ngram_lsp.model.cloze import Contrast
from ngram_lsp.model.lexicon import Shape
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import speller
from ngram_lsp.model.spelling.speller import NO_WORD, Speller
from ngram_lsp.text.chunks import CLOSE_QUOTE, HYPHEN, OPEN_QUOTE

# Columns that are read again later.
GAIN, CHANNEL, SLIPS, KINDS, TYPED_SPELLING = 0, 1, 2, 3, 3 + len(Kind)
COLUMNS = 87

_BEFORE, _AFTER = 4, 3  # tokens of context
_TOPIC_REACH = 10  # content words on either side
_TRAITS = (
    speller.SOUNDS_ALIKE,
    speller.HOMOPHONE,
    speller.APOSTROPHE,
    speller.INFLECTION,
    speller.WELL_KNOWN,
    speller.FAMILIAR,
)


def gather_evidence(text: Passages, repairs: Repairs) -> Floats:
    windows = Windows(text.ids, repairs)
    by_word, by_class = map(list, map(windows.compare, text.models.part(scorers), text.scores))
    gain = (by_word[0] + by_class[0]) / 2
    columns = [
        gain,
        np.maximum(repairs.log10, -10),
        repairs.traits & speller.SLIPS,
        *(repairs.kind == kind for kind in range(len(Kind))),
        *_of_the_words(text, repairs),
        *((repairs.traits & trait) != 0 for trait in _TRAITS),
        *by_word[1:],
        *by_class,
        *_of_the_neighbours(text, repairs),
        *_of_the_topic(text, repairs),
        np.maximum(speller.channel_log10(repairs.log10, repairs.traits) + repairs.observed, -10),
        *_by_contrast(text, repairs, gain),
    ]
    return np.array(columns, np.float32).T


class Windows:
    """Each repair's new words in their context, in rows that end with the same few columns."""

    def __init__(self, ids: Ints, repairs: Repairs) -> None:
        self._ids, self._position = ids, repairs.position
        self._removed = REMOVED[repairs.kind]
        self._added = (repairs.first != NO_WORD).astype(np.intp) + (repairs.second != NO_WORD)
        self._following = (self._position + self._removed)[:, None] + np.arange(_AFTER)
        leading = (self._position + self._added)[:, None] + np.arange(-_BEFORE - 2, 0)
        self._rows = ids.take(np.hstack([leading, self._following]), mode="clip")
        one, two = self._added == 1, self._added == 2
        self._rows[one, _BEFORE + 1] = repairs.first[one]
        self._rows[two, _BEFORE] = repairs.first[two]
        self._rows[two, _BEFORE + 1] = repairs.second[two]
        after = self._rows[:, -_AFTER:]
        self._in_sentence = np.ones(after.shape, bool)
        self._in_sentence[:, 1:] = ~np.logical_or.accumulate(after[:, :-1] == END_ID, axis=1)
        after[~self._in_sentence] = END_ID

    def compare(self, scorer: WordScorer, stream: Scores) -> Iterator[Array]:
        """First the gain in log10 probability, then where it comes from. `stream` is as typed."""
        rows = self._rows[:, max(_BEFORE + 1 - scorer.table.order, 0) :]
        new, new_order = (part.reshape(rows.shape) for part in scorer.in_context(rows.ravel()))
        new, new_order = new[:, -_AFTER - 2 :], new_order[:, -_AFTER - 2 :]
        new_alone = scorer.alone(rows[:, -_AFTER - 2 :])
        new_counts = np.column_stack([self._added == 2, self._added > 0, self._in_sentence])

        places = np.column_stack([self._following[:, :2] - 2, self._following])
        old, old_order = (part.take(places, mode="clip") for part in stream)
        old_alone = scorer.alone(self._ids.take(places, mode="clip"))
        old_counts = np.column_stack([self._removed == 2, self._removed > 0, self._in_sentence])

        yield (new * new_counts - old * old_counts).sum(axis=1)
        for log10, alone, order, counts in (
            (old, old_alone, old_order, old_counts),
            (new, new_alone, new_order, new_counts),
        ):
            yield from ((log10 - alone) * counts).T
            yield from (order * counts).T[1:4]
        before = self._position - 1
        surprise = stream.log10[before] - scorer.alone(self._ids[before])
        yield surprise * (self._ids[before] != START_ID)


def _of_the_words(text: Passages, repairs: Repairs) -> Iterator[Array]:
    lexicon, at = text.models.lexicon, repairs.position
    yield from text.spelling_log10[at].T.clip(-25, 0)
    yield text.spelling_log10[at, 0] / (text.lengths[at] + 1)
    yield np.log2(text.lengths[at])
    for column in text.is_unlisted, text.is_name, text.is_well_known_typo, text.derivation:
        yield column[at]
    yield text.has_capitals[at]
    yield text.shapes[at] > Shape.TITLE
    for words in text.ids[at], repairs.first, repairs.second:
        is_known = words > UNKNOWN_ID
        yield _log10_rate(text.models, words) * is_known
        yield lexicon.capital_share[words] / 255 * is_known


def _log10_rate(models: Models, words: Ints) -> Floats:
    """Per thousand million tokens, so that it is above zero."""
    scale = np.float32(9 - np.log10(models.lexicon.total + 1))
    rate: Floats = models.part(Speller).log10_counts[words] + scale
    return rate


def _of_the_neighbours(text: Passages, repairs: Repairs) -> Iterator[Array]:
    ids, find = text.ids, text.models.base.vocabulary.id
    for beside, quote in (repairs.position - 1, OPEN_QUOTE), (repairs.position + 1, CLOSE_QUOTE):
        near = ids[beside]
        yield _log10_rate(text.models, near) * (near != UNKNOWN_ID)
        yield text.is_word[beside] * 1 - (near <= END_ID)
        yield text.is_unlisted[beside] * 1 - ((near == find(OPAQUE)) | (near == find(NUMBER)))
        yield text.has_capitals[beside]
        yield (near == find(HYPHEN)) * 1 - (near == find(quote))
    yield ids[repairs.position] == ids[repairs.position - 1]


def _by_contrast(text: Passages, repairs: Repairs, gain: Floats) -> Iterator[Array]:
    """The contrast model's gain for a replacement, and how well it finds each word to suit."""
    is_replacement = repairs.kind == Kind.REPLACE
    typed, meant = text.ids[repairs.position], np.where(is_replacement, repairs.first, UNKNOWN_ID)
    commoner = _log10_rate(text.models, meant) - _log10_rate(text.models, typed)
    if contrast := text.models.part(Contrast.of):
        of_typed, of_meant = contrast.suitability(text.ids, repairs.position, (typed, meant))
    else:
        of_meant = (gain - commoner) * is_replacement / 2
        of_typed = -of_meant
    of_typed = of_typed * (typed != UNKNOWN_ID)
    yield (of_meant - of_typed + commoner) * is_replacement
    yield of_typed
    yield of_meant * is_replacement


def _topic_rows(models: Models) -> tuple[Ints, Ints]:
    """Each word's row among the topic vectors, or -1; and the vectors."""
    rows = np.full(models.base_size, -1, np.int32)
    if (arrays := models.base.section(topics.SECTION)) is None:
        return rows, np.zeros((1, 1), np.int8)
    rows[arrays["words"]] = np.arange(len(arrays["words"]))
    return rows, arrays["vectors"]


def _of_the_topic(text: Passages, repairs: Repairs) -> Iterator[Array]:
    """How well the typed word and the new one suit the other content words of their passage."""
    rows, vectors = text.models.part(_topic_rows)
    typed = rows[text.ids[repairs.position]]
    meant = np.where(repairs.first == NO_WORD, -1, rows[repairs.first])
    asked = np.flatnonzero(((typed >= 0) | (meant >= 0)) & (repairs.kind != Kind.INSERT))
    at = repairs.position[asked]
    content = np.flatnonzero(rows[text.ids] >= 0)
    running = np.zeros((len(content) + 1, vectors.shape[1]), np.int32)
    np.cumsum(vectors[rows[text.ids[content]]], axis=0, out=running[1:])
    passage, limits = text.bounds.searchsorted(at, "right"), content.searchsorted(text.bounds)
    before, after = content.searchsorted(at), content.searchsorted(at, "right")
    first = np.maximum(before - _TOPIC_REACH, limits[passage - 1])
    stop = np.minimum(after + _TOPIC_REACH, limits[passage])
    around = (running[stop] - running[after] + running[before] - running[first]).astype(np.float32)
    scale = np.sqrt(stop - after + before - first + 2) * topics.SCALE**2
    for words in typed[asked], meant[asked]:
        likeness = np.zeros(len(typed), np.float32)
        likeness[asked] = np.einsum("ij,ij->i", around, vectors[words]) / scale * (words >= 0)
        yield likeness
