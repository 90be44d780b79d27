"""Phrase look-up: the words that fit a gap, judged by the words on both sides of it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Bools, Floats, Ints
from ngram_lsp.completion.menu import Choices, Suggester, Suggestion
from ngram_lsp.errors import UserError
from ngram_lsp.lm.table import BackoffTable
from ngram_lsp.markers import END_ID, START_ID, UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.prediction.history import History
from ngram_lsp.prediction.predictor import Predictor
from ngram_lsp.preferences import Preferences

MOST_GAPS, MOST_WORDS = 4, 100  # in a pattern

_GAP = re.compile(r"((?<![^\s(\"“])\?(?![\w?])|(?<!\w)\[[^\[\]]*\](?!\w))")
_SCREENED = 8000  # words, likeliest by what precedes, that the n-grams try against what follows
_JUDGED = 30  # of those, that the mixture scores in place
_BEAM = 6  # fillings that go on to the next gap
_USER_SHARE, _RAREST = 0.1, 1e-9  # in the rate of a word that has nothing before it
_LOOK_AHEAD = 4  # tokens after a word of a document
# Words as common as this fit almost anywhere, so only the best few are tried for a rarer one.
_FUNCTION_RATE, _RATION = 1e-3, 2


class Phrase(NamedTuple):
    phrase: str
    probability: float  # its share among the fillings that were tried


class Alternatives(NamedTuple):
    start: int
    end: int
    word: str
    share: float  # the written word's, among the words that were tried in its place
    others: list[Suggestion]


def alternatives(
    suggester: Suggester, draft: Draft, token: int, preferences: Preferences, limit: int
) -> Alternatives:
    paragraph, written = draft.paragraph_of(token), draft.written(token)
    start, end, own = int(draft.starts[token]), int(draft.ends[token]), int(draft.ids[token])
    whole, stop = History.of(draft), int(draft.bounds[paragraph + 1])
    history = History.joined(whole.between(stop, None), whole.between(0, token))
    choices = Choices(suggester, draft, history, draft.paragraphs[paragraph][:start], preferences)
    after = draft.ids[token + 1 : token + 1 + _LOOK_AHEAD]
    after = after[: np.append(np.flatnonzero(after == START_ID), len(after))[0]]
    is_common = suggester.predictor.rates.of_word >= _FUNCTION_RATE
    is_content = not is_common.take(own, mode="clip")
    forms = _fitting(choices, choices.offered, after, is_common & is_content) | {own: written}
    if len(written) > 1 and written.isupper():
        forms = {word: form.upper() for word, form in forms.items()}
    log10 = [_log10(suggester.predictor, history, [w, *after], draft.size).sum() for w in forms]
    shares = dict(zip(forms.values(), _shares(log10), strict=True))
    share = shares.pop(written)
    others = sorted(map(Suggestion._make, shares.items()), key=lambda other: -other.probability)
    return Alternatives(start, end, written, share, others[:limit])


class _Filling(NamedTuple):
    log10: float
    text: str
    history: History


def look_up(suggester: Suggester, pattern: str, preferences: Preferences) -> list[Phrase]:
    """A beam search from gap to gap."""
    predictor = suggester.predictor
    opening, gaps = _parse(pattern)
    draft = Draft(predictor.models)
    user = predictor.user_texts.suiting(draft.ids)
    rates = predictor.rates.of_word + _USER_SHARE * user.of_word + _RAREST

    def ids(text: str) -> Ints:
        draft.splice(0, len(draft.paragraphs), [text])
        return draft.ids[1:-1]

    # Without a capital it need not open a sentence, so a word that is new to all stands before it.
    is_fragment = not pattern.lstrip('["“ ')[:1].isupper()
    lead = [START_ID, UNKNOWN_ID] if is_fragment else [START_ID]
    beam = [_Filling(0, opening, History.of_ids([*lead, *ids(opening)]))]
    for options, following in gaps:
        # Read after a word, a closing quote or a comma is what it will be in the phrase.
        after, tried = ids("x" + following)[1:], []
        spelt = {option: ids(option).tolist() or [UNKNOWN_ID] for option in options}
        for log10, text, history in beam[:_BEAM]:
            follows_nothing = is_fragment and not text
            if not options:
                choices = Choices(suggester, draft, history, text, preferences)
                prior = choices.offered
                if follows_nothing:
                    prior = rates.take(np.arange(len(prior)), mode="clip") * (prior > 0)
                spelt = {form: [word] for word, form in _fitting(choices, prior, after).items()}
            for form, words in spelt.items():
                tokens = [*words, *after]
                factors = _log10(predictor, history, tokens, draft.size)
                if follows_nothing:
                    factors[0] = np.log10(rates.take(words[0], mode="clip"))
                tried.append(
                    _Filling(log10 + factors.sum(), text + form + following, history.then(tokens))
                )
        beam = sorted(tried, key=lambda filling: -filling.log10)
    shares = _shares([filling.log10 for filling in beam])
    return [Phrase(filling.text, share) for filling, share in zip(beam, shares, strict=True)]


def _parse(pattern: str) -> tuple[str, list[tuple[list[str], str]]]:
    """The text before the first gap; then each gap's options, if any, and the text after it."""
    opening, *rest = _GAP.split(" ".join(pattern.split()))
    gaps, texts = rest[::2], rest[1::2]
    options = [[] if gap == "?" else list(dict.fromkeys(gap[1:-1].split())) for gap in gaps]
    if re.search(r"[\[\]]", opening + "".join(texts)) or re.search(r"\[\s*\]", pattern):
        raise UserError("A choice is some whole words in one pair of brackets: [heavy big] rain")
    if not gaps:
        raise UserError("The pattern needs a gap: ? between spaces for any word, or [a b].")
    if len(gaps) > MOST_GAPS or len(pattern.split()) > MOST_WORDS:
        raise UserError(f"A pattern may have at most {MOST_GAPS} gaps and {MOST_WORDS} words.")
    return opening, list(zip(options, texts, strict=True))


def _fitting(
    choices: Choices, prior: Floats, after: Ints, rationed: Bools | None = None
) -> dict[int, str]:
    """The words worth scoring between a history and some tokens, with their written forms."""
    models = choices.prediction.context.models
    words = np.argsort(-prior)[: min(_SCREENED, np.count_nonzero(prior))]
    before = choices.history.ids[-models.base.table.order :]
    merits = np.log10(prior[words]) + _log10_of_sequel(models, before, words, after)
    words = words[np.argsort(-merits)]
    if rationed is not None:
        is_rationed = rationed.take(words, mode="clip")
        words = words[~is_rationed | (is_rationed.cumsum() <= _RATION)]
    return {word: form for word in words[:_JUDGED].tolist() if (form := choices.form(word, ""))}


def _log10_of_sequel(models: Models, before: Ints, words: Ints, after: Ints) -> Floats:
    """Of the tokens after each word, by whichever model's n-grams like them best."""
    rows = np.tile([START_ID, *before, END_ID, *after], (len(words), 1))
    gap = len(before) + 1
    rows[:, gap] = words

    def scored(table: BackoffTable, ids: Ints) -> tuple[Floats, Bools]:
        log10, orders = (each.reshape(rows.shape) for each in table.score(ids.ravel()))
        is_seen = (orders[:, gap + 1 : gap + 2] > 1) & (ids[:, gap:] != UNKNOWN_ID)
        return log10[:, gap + 1 :].sum(axis=1), is_seen.all(axis=1)

    best, _ = scored(models.base.table, models.to_base(rows))
    for user_model in models.user_models:
        # A small model's guesses would drown the base's knowledge: only what it has seen counts.
        log10, is_seen = scored(user_model.model.table, user_model.to_own(rows))
        np.maximum(best, log10, out=best, where=is_seen)
    return best


def _log10(predictor: Predictor, history: History, tokens: Sequence[int], size: int) -> Floats:
    """Of each token after a history. `<unk>` stands for many words, so one gets a part of it."""
    ids, first = np.array(tokens), len(history.ids)
    text = history.then(tokens)
    prediction = predictor.predict(text, size, slice(first, len(text.ids)))
    is_new = (ids >= predictor.models.size) & ~np.isin(ids, history.ids)
    log10: Floats = prediction.scores(ids).log10 - is_new * np.log10(predictor.models.size)
    log10[ids == START_ID] = 0
    return log10


def _shares(log10: Sequence[float]) -> list[float]:
    odds = 10 ** (np.array(log10) - max(log10, default=0))
    return [float(share) for share in odds / odds.sum()]
