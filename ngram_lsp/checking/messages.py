"""Putting a detection into words: its suggestions, and its reason."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ngram_lsp.arrays import Array, Ints
from ngram_lsp.checking.candidates import KINDS
from ngram_lsp.checking.decoding import LEAST_GUESS, Detection
from ngram_lsp.checking.edits import EditKind
from ngram_lsp.checking.finding import Finding
from ngram_lsp.checking.site import Site
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.lexicon import LISTED, NAME
from ngram_lsp.model.spelling.candidate_table import NO_WORD
from ngram_lsp.model.spelling.speller import WELL_KNOWN
from ngram_lsp.preferences import Preferences
from ngram_lsp.text.tokens import fold

_SUGGESTIONS = 5


def in_percent(confidence: float) -> str:
    """In steps of five, so that an edit elsewhere seldom changes a message."""
    return f"{min(max(5 * round(20 * confidence), 1), 99)}%"


class _Offer(NamedTuple):
    text: str
    rank: int  # among the detection's rows
    kind: EditKind
    is_well_known: bool


class Messages:
    def __init__(self, draft: Draft, preferences: Preferences) -> None:
        self._draft, self._dialect = draft, preferences.dialect
        self._blocked = frozenset(map(fold, preferences.blocked))
        self._offers: dict[Hashable, list[_Offer]] = {}

    def findings(
        self, detections: Sequence[Detection], candidates: Array, passages: list[str], bounds: Ints
    ) -> Iterator[Finding]:
        """Most detections outlive an edit, and their suggestions are not written again."""
        if not detections:
            return
        draft, apostrophe = self._draft, self._draft.apostrophe
        offers: dict[Hashable, list[_Offer]] = {}
        tokens = np.array([(each.span[0], each.span[-1]) for each in detections], int).reshape(
            -1, 2
        )
        firsts, lasts = tokens.T
        paragraphs = draft.bounds.searchsorted(firsts, "right") - 1
        in_passages = bounds.searchsorted(firsts, "right") - 1
        places = np.column_stack([paragraphs, draft.starts[firsts], draft.ends[lasts], in_passages])
        edits = candidates[["kind", "first", "second"]]
        for detection, (paragraph, start, end, passage) in zip(
            detections, places.tolist(), strict=True
        ):
            chosen = tuple(edits[row].item() for row in detection.rows)
            key = passages[passage], detection.position - int(bounds[passage]), chosen, apostrophe
            # The writer's own words are numbered and written as the rest of the draft has them.
            is_lasting = all(first < draft.models.base_size for _, first, _ in chosen)
            if not (is_lasting and key in self._offers):
                self._offers[key] = self._offered(detection, candidates, apostrophe)
            offers[key] = self._offers[key]
            typed = draft.paragraphs[paragraph][start:end]
            if finding := self._finding(detection, offers[key], typed, (paragraph, start, end)):
                yield finding
        self._offers = offers

    def _offered(self, detection: Detection, candidates: Array, apostrophe: str) -> list[_Offer]:
        draft, offers = self._draft, dict[str, _Offer]()
        for rank, row in enumerate(detection.rows):
            each = candidates[row]
            kind = KINDS[each["kind"]]
            words = tuple(int(each[name]) for name in ("first", "second") if each[name] != NO_WORD)
            if len(offers) < _SUGGESTIONS and self._blocked.isdisjoint(map(draft.word, words)):
                site = Site(
                    draft, detection.position, detection.span, words, self._dialect, apostrophe
                )
                if text := kind.rewrite(site):
                    is_well_known = bool(each["traits"] & WELL_KNOWN)
                    offers.setdefault(text, _Offer(text, rank, kind, is_well_known))
        return list(offers.values())

    def _finding(
        self, detection: Detection, offers: list[_Offer], typed: str, place: tuple[int, int, int]
    ) -> Finding | None:
        confidence = detection.confidences[offers[0].rank] if offers else 0.0
        unknown, subject = "", f'"{typed}"'
        if detection.code == "misspelling":
            word = self._draft.written(max(detection.span, key=self._is_unlisted))
            unknown = f'"{word}" is not a known word. '
            subject = "It" if word == typed else subject
            if confidence < LEAST_GUESS:
                return Finding(*place, detection.code, unknown.strip(), (), 0.0, "unknown-word")
        if not offers:
            return None
        best = offers[0]
        reason = best.kind.reason.format(typed=subject, fix=best.text)
        return Finding(
            *place,
            detection.code,
            f"{unknown}{reason} ({in_percent(confidence)} sure).",
            tuple(offer.text for offer in offers),
            round(confidence, 3),
            best.kind.name,
            best.is_well_known,
        )

    def _is_unlisted(self, token: int) -> bool:
        models = self._draft.models
        flags = models.lexicon.flags[models.to_base(self._draft.ids[token])]
        return bool(flags & (LISTED | NAME) != LISTED)
