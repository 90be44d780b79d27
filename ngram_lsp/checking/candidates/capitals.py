"""A capital left out or held too long, and no space after a full stop."""

import re
from collections.abc import Iterator

import numpy as np

from ngram_lsp.arrays import Bools, Ints, after, among, before
from ngram_lsp.checking.edits import EditKind, Edits
from ngram_lsp.checking.injector import CleanText, Mistake
from ngram_lsp.checking.passages import Passages
from ngram_lsp.checking.site import Site
from ngram_lsp.markers import END_ID, OPAQUE, START_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import Shape, shape_of
from ngram_lsp.text.chunks import HYPHEN
from ngram_lsp.text.tokens import fold

_NEARLY_ALWAYS = 235  # of 255
# How common a name must be; far more so if the dictionary also has it without its capital.
_FAMILIAR_RATE, _FAMILIAR_HOMOGRAPH_RATE = 5e-7, 5e-5
_BACK_TO_LAST_WORD = 4  # over `<s>`, `</s>` and the stop
_RUN_ON = re.compile(r"([^\W\d_]{2,})([.!?])([^\W\d_]+(?:['’][^\W\d_]+)?)")


def _same_word(text: Passages, where: Bools) -> list[Edits]:
    at = np.flatnonzero(where & text.is_examined & ~text.is_shouted)
    return [Edits.at(at, text.ids[at])]


def _is_name(text: Passages) -> Bools:
    lexicon = text.models.lexicon
    least = np.where(text.needs_capital, _FAMILIAR_RATE, _FAMILIAR_HOMOGRAPH_RATE)
    is_familiar = lexicon.counts[text.ids] > least * lexicon.total
    is_name: Bools = (lexicon.capital_share[text.ids] >= _NEARLY_ALWAYS) & is_familiar
    is_name &= ~before(text.is_token(HYPHEN)) & ~after(text.is_token(HYPHEN))  # "django-admin"
    is_name &= (lexicon.capital_shape[text.ids] == Shape.TITLE) & text.is_word
    return is_name


def _plant_small_names(text: CleanText) -> Iterator[Mistake]:
    is_alone = _is_name(text) & (text.shapes == Shape.TITLE) & ~before(text.has_capitals)
    for token in text.places(0.4, is_alone * np.where(after(text.has_capitals), 0.2, 1)):
        yield Mistake(token, 1, text.key(token), (text.key(token),))


def _opens_whole_sentence(text: Passages) -> Bools:
    """Headings, labels and list items have no full stop, and need no capital."""
    is_closed = (text.ids == END_ID) & before(~text.is_word & ~text.is_token(OPAQUE))
    is_listed = text.is_word & ~text.is_unlisted
    opens: Bools = text.opens_sentence & among(text.sentences, text.sentences[is_closed])
    # After anything but an ordinary word, a full stop may be an abbreviation's, as in "Ph.D. in".
    at = np.flatnonzero(opens & is_listed & ~_is_name(text))
    last = np.maximum(at - _BACK_TO_LAST_WORD, 0)
    is_after_word = is_listed[last] & np.array([text.key(i).isalpha() for i in last.tolist()], bool)
    opens[:] = False
    opens[at[is_after_word | among(at - 1, text.bounds)]] = True
    return opens


def _is_fresh_start(draft: Draft, positions: Ints) -> Bools:
    """A paragraph may go on from the last, as after a formula or in a list, if that is open."""
    paragraphs = draft.bounds.searchsorted(positions, "right") - 1
    is_fresh: Bools = (positions - 1 != draft.bounds[paragraphs]) | (paragraphs == 0)
    for row in np.flatnonzero(~is_fresh).tolist():
        previous = draft.paragraphs[paragraphs[row] - 1]
        is_fresh[row] = previous[:1].isupper() and previous.endswith((".", "!", "?"))
    return is_fresh


def _plant_small_starts(text: CleanText) -> Iterator[Mistake]:
    for token in text.places(0.3, _opens_whole_sentence(text) & (text.shapes == Shape.TITLE)):
        yield Mistake(token, 1, text.key(token), (text.key(token),))


def _second_capitals(text: Passages) -> list[Edits]:
    is_mixed = (text.shapes == Shape.MIXED) & ~text.is_unlisted
    is_mixed &= text.models.lexicon.capital_shape[text.ids] == Shape.TITLE
    for at in np.flatnonzero(is_mixed).tolist():
        word = text.written(at)
        # With only an "s" after them, two capitals are an abbreviation's plural.
        is_mixed[at] = word[:2].isupper() and word[2:].islower() and word[2:].strip("'’s") != ""
    return _same_word(text, is_mixed)


def _plant_second_capitals(text: CleanText) -> Iterator[Mistake]:
    is_title = (text.shapes == Shape.TITLE) & (text.spelling.length > 2)
    for token in text.places(0.03, is_title):
        key = text.key(token)
        yield Mistake(token, 1, key[:2].upper() + key[2:], (key,))


def _missing_spaces(text: Passages) -> Iterator[Edits]:
    """The tokenizer takes two words joined by a full stop for an address or a name in code."""
    known = text.models.speller.used_words
    for at in np.flatnonzero(text.is_token(OPAQUE) & text.is_native).tolist():
        if match := _RUN_ON.fullmatch(text.written(at)):
            ending, _, opening = match.groups()
            last, first = known.get(ending), known.get(fold(opening))
            if last and first and shape_of(opening) == Shape.TITLE:
                yield Edits.at(np.array([at]), last, first, _as_two(text, at, last, first))


def _as_two(text: Passages, at: int, last: int, first: int) -> float:
    """log10 of how well a full stop suits the two words, against their usual rates."""
    scorer = text.models.scorers.words
    ids = np.array([text.ids[at - 1], last, text.models.base.vocabulary.id("."), START_ID, first])
    return float((scorer.in_context(ids).log10 - scorer.alone(ids))[[2, 4]].sum())


def _plant_run_ons(text: CleanText) -> Iterator[Mistake]:
    is_last = text.is_plain & after(text.is_token(".") & after(text.ids == END_ID))
    at = np.flatnonzero(is_last[:-4])
    passages = text.bounds.searchsorted([at, at + 4], "right")
    chances = np.zeros(len(text.ids))
    chances[at] = (passages[0] == passages[1]) & text.is_word[at + 4]
    for token in text.places(0.1, chances):
        typed = f"{text.written(token)}.{text.written(token + 4)}"
        yield Mistake(token, 5, typed, (text.key(token), text.key(token + 4)))


def _capitalised(site: Site) -> str:
    return site.written().capitalize()


KINDS = (
    EditKind(
        "capital-name",
        "capitals",
        lambda text: _same_word(text, text.is_lower & _is_name(text)),
        _plant_small_names,
        '"{fix}" takes a capital',
        _capitalised,
        suits_terse_text=False,
    ),
    EditKind(
        "capital-start",
        "capitals",
        lambda text: _same_word(text, text.is_lower & _opens_whole_sentence(text)),
        _plant_small_starts,
        "A sentence begins with a capital",
        _capitalised,
        suits_terse_text=False,
        is_independent=True,
        allowed_at=_is_fresh_start,
    ),
    EditKind(
        "second-capital",
        "capitals",
        _second_capitals,
        _plant_second_capitals,
        "{typed} has a capital too many",
        _capitalised,
    ),
    EditKind(
        "missing-space",
        "capitals",
        _missing_spaces,
        _plant_run_ons,
        "A space is missing between two sentences",
        lambda site: _RUN_ON.sub(r"\1\2 \3", site.written()),
        suits_terse_text=False,
    ),
)
