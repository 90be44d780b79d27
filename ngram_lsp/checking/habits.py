"""What the writer's own text, in the draft and in their models, says about each repair."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.checking.evidence import CHANNEL, KINDS, SLIPS
from ngram_lsp.checking.repairs import REMOVED, Kind
from ngram_lsp.lm.table import ABSENT
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import LISTED
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.speller import NO_WORD, Speller, suggestible
from ngram_lsp.text.tokens import is_word

COLUMNS = 11
_MOST_PAIRS, _MOST_USES = 4, 30  # more repeats than these say no more
_OWN_WORD_USES = 3
_SHORTEST_OWN_WORD = 4


def _jargon(models: Models) -> Bools:
    return suggestible(models.lexicon) & ~models.lexicon.has(LISTED)


class Habits:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._pairs: Ints = np.zeros(0, np.int64)
        self._pairs_version = -1
        self._own_words: list[str] = []
        self._nearest: dict[str, str | None] = {}

    @property
    def _speller(self) -> Speller:
        return self._draft.models.part(Speller)

    def with_own_words(self, suspects: Array) -> Array:
        """Add a repair wherever an unknown word is one slip from a word of the writer's own."""
        draft, models = self._draft, self._draft.models
        uses = self._uses(np.arange(models.base_size, draft.size))
        frequent = (models.base_size + np.flatnonzero(uses >= _OWN_WORD_USES)).tolist()
        own_words = sorted(filter(self._may_be_meant, map(draft.word, frequent)))
        if own_words != self._own_words or len(self._nearest) > 2 * len(suspects) + 1000:
            self._own_words, self._nearest = own_words, {}
        unknown = np.flatnonzero(suspects["kind"] == Kind.UNKNOWN_WORD)
        typed = draft.ids[suspects["position"][unknown]]
        is_rare = self._uses(typed) < _OWN_WORD_USES
        keys = map(draft.word, typed[is_rare].tolist())
        found = [
            (row, draft.id(meant), self._speller.errors.log10(meant, key))
            for row, key in zip(unknown[is_rare].tolist(), keys, strict=True)
            if (meant := self._nearest_own_word(key))
        ]
        awake = np.flatnonzero(~suspects["is_dormant"] & ~self._is_own_jargon(suspects))
        if not found:
            return suspects.take(awake)
        rows, words, log10 = map(list, zip(*found, strict=True))
        added = suspects[rows]
        added["kind"], added["first"] = Kind.OWN_WORD, words
        evidence = added["evidence"]
        evidence[:, CHANNEL], evidence[:, SLIPS] = log10, 1
        evidence[:, [KINDS + Kind.OWN_WORD, KINDS + Kind.UNKNOWN_WORD]] = 1, 0
        return np.insert(suspects.take(awake), awake.searchsorted(rows), added)

    def evidence(self, suspects: Array) -> Floats:
        """All zero for a writer of whom nothing is known."""
        return np.array(list(self._columns(suspects)), np.float32).T

    def _is_own_jargon(self, suspects: Array) -> Bools:
        """A term that no dictionary lists, but that both the writer and the corpus keep using."""
        typed, models = self._draft.ids[suspects["position"]], self._draft.models
        is_jargon: Bools = models.part(_jargon)[models.to_base(typed)] & suspects["is_unlisted"]
        return is_jargon & (self._uses(typed) >= _OWN_WORD_USES)

    def _columns(self, suspects: Array) -> Iterator[Array]:
        draft, at, removed = self._draft, suspects["position"], REMOVED[suspects["kind"]]
        ids, models = draft.ids, draft.models
        left, right = ids[at - 1], ids[at + removed]
        old = np.where(removed > 0, ids[at], NO_WORD), np.where(removed > 1, ids[at + 1], NO_WORD)
        pairs = [
            pair
            for first, second in (old, (suspects["first"], suspects["second"]))
            for pair in (
                (left, np.where(first == NO_WORD, right, first)),
                (first, second),
                (np.where(second == NO_WORD, first, second), right),
            )
        ]
        firsts, seconds = (np.stack(side) for side in zip(*pairs, strict=True))
        repeats, in_extras = self._pair_uses(firsts, seconds)
        # A large personal model holds every common pair and word, which is no reason to prefer
        # them. So it speaks for what was typed, and for a repair only as far as it speaks for both.
        in_extras[3:] &= in_extras[:3]
        repeats += in_extras
        # The draft holds the typed words once for certain; and repeating a typo does not mend it.
        may_be_habit = ~suspects["is_well_known_typo"]
        repeats[:3] = (repeats[:3] - 1) * may_be_habit
        yield from np.log1p(repeats.clip(0, _MOST_PAIRS))

        typed, meant = ids[at], suspects["first"]
        typed_uses = (self._uses(typed) - 1) * may_be_habit
        in_draft = np.where(meant > UNKNOWN_ID, draft.counts[meant], 0)
        meant_uses = self._uses(meant)
        offsetting = np.maximum(in_draft, np.minimum(meant_uses, typed_uses))
        meant_uses = np.where(meant < models.base_size, offsetting, meant_uses)
        stem_uses = np.zeros(len(at))
        unlisted = np.flatnonzero(suspects["is_unlisted"] & may_be_habit)
        words, places = np.unique(typed[unlisted], return_inverse=True)
        stem_uses[unlisted] = self._uses(self._relatives(words))[places]
        for uses in typed_uses, meant_uses, stem_uses:
            yield np.log1p(uses.clip(0, _MOST_USES))
        written = len(ids) + sum(extra.lexicon.total for extra in models.extras)
        for words, uses, size in (typed, typed_uses, written), (meant, in_draft, len(ids)):
            is_known = (words > UNKNOWN_ID) & (words < models.base_size)
            rate = models.lexicon.counts.take(words, mode="clip") * is_known / models.lexicon.total
            yield np.log((uses + 1) / (rate * size + 1)).clip(-3, 3)

    def _uses(self, words: Ints) -> Ints:
        models = self._draft.models
        uses = self._draft.counts[words]
        if models.extras:
            uses = uses + models.extra_counts.take(words, mode="clip") * (words < models.size)
        return np.where(words > UNKNOWN_ID, uses, 0)

    def _pair_uses(self, firsts: Ints, seconds: Ints) -> tuple[Ints, Bools]:
        """How often the draft has each pair, and whether one of the writer's models holds it."""
        uses, in_extras = np.zeros(firsts.shape, np.int32), np.zeros(firsts.shape, bool)
        asked = (firsts != NO_WORD) & (seconds != NO_WORD)
        firsts, seconds = firsts[asked], seconds[asked]
        wanted, places = np.unique(firsts.astype(np.int64) << 32 | seconds, return_inverse=True)
        written = self._written_pairs()
        uses[asked] = (written.searchsorted(wanted, "right") - written.searchsorted(wanted))[places]
        for extra in self._draft.models.extras:
            if extra.model.table.order > 1:
                first, second = extra.to_own(wanted >> 32), extra.to_own(wanted & 0xFFFFFFFF)
                is_held = extra.model.table.find(2, first, second) != ABSENT
                in_extras[asked] |= (is_held & (first != UNKNOWN_ID) & (second != UNKNOWN_ID))[
                    places
                ]
        return uses, in_extras

    def _written_pairs(self) -> Ints:
        draft = self._draft
        if self._pairs_version != draft.version:
            self._pairs = draft.ids[:-1].astype(np.int64) << 32 | draft.ids[1:]
            self._pairs.sort()
            self._pairs_version = draft.version
        return self._pairs

    def _relatives(self, words: Ints) -> Ints:
        """Each word without its clitic, or else without its last letter, as a plural's stem is."""
        draft, stem = self._draft, self._speller.stem
        keys = map(draft.word, words.tolist())
        return np.array(
            [draft.id(stem(key) if stem(key) != key else key[:-1]) for key in keys], np.int32
        )

    def _may_be_meant(self, key: str) -> bool:
        return len(key) >= _SHORTEST_OWN_WORD and is_word(key)

    def _nearest_own_word(self, key: str) -> str | None:
        if key not in self._nearest:
            found = extractOne(key, self._own_words, scorer=OSA.distance, score_cutoff=1)
            is_slip = found and not (
                self._speller.shapes.differ_by_suffix(key, found[0])
                or key.replace("'", "") == found[0].replace("'", "")
                or self._speller.is_well_known_typo(found[0])
            )
            self._nearest[key] = found[0] if found and is_slip else None
        return self._nearest[key]
