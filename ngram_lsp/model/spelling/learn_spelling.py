"""Making a model's spelling tables."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ngram_lsp.arrays import Array, pack_strings
from ngram_lsp.lm.estimate import estimate
from ngram_lsp.lm.options import NgramOptions, Progress
from ngram_lsp.markers import RESERVED
from ngram_lsp.model.language import Language
from ngram_lsp.model.lexicon import LISTED, WORD
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling import letters, speller
from ngram_lsp.model.spelling.candidate_table import NO_WORD, Candidate, CandidateTable
from ngram_lsp.model.spelling.index import index_of, sound_of
from ngram_lsp.model.spelling.learn_error_model import estimate_errors
from ngram_lsp.model.spelling.speller import Speller, is_tabled

NEAR_WORDS = "Finding near words"
_AFFIXES = 40
_LONGEST_AFFIX = 6
# A candidate with worse log10 odds than these, before context, is never borne out by context.
_HOPELESS = -5.3


def learn_spelling(models: Models, language: Language, progress: Progress) -> dict[str, Array]:
    model = models.base
    words, ids = model.vocabulary.words, model.vocabulary.id
    fit = speller.suggestible(models.lexicon)
    arrays = speller.letter_indexes(models)
    if language.typos:
        arrays |= estimate_errors(language.typos).to_arrays()
        typos = {typed: ids(meant) for typed, meant in language.typos.items() if fit[ids(meant)]}
        arrays["typos"] = index_of(typos.items())
        arrays["typos.forms"] = pack_strings([f"{typed} {words[i]}" for typed, i in typos.items()])
        spaced = (
            typed for typed, meant in language.typos.items() if meant.replace(" ", "") == typed
        )
        arrays["typos.joined"] = index_of(
            (typed, language.typos[typed].index(" ")) for typed in spaced
        )
    if language.zipf_frequencies:
        arrays["zipf"] = index_of(
            (word, round(zipf / speller.ZIPF_STEP))
            for word, zipf in language.zipf_frequencies.items()
            if word not in language.dictionary or word in language.names
        )
    if language.pronunciations:
        common = np.flatnonzero(speller.is_common(models.lexicon)).tolist()
        arrays["sounds"] = index_of(
            (sound_of(spelling), word)
            for word in common
            for spelling in (words[word], language.spellings_by_ear.get(words[word], words[word]))
        )
    indexed = Models(replace(model, sections={**model.sections, speller.SECTION: arrays}))
    return arrays | _candidate_table(indexed, language, progress).to_arrays("table")


def learn_letters(models: Models) -> dict[str, Array]:
    lexicon, words = models.lexicon, models.base.vocabulary.words
    examples = [words[i] for i in np.flatnonzero(lexicon.has(WORD) & (lexicon.counts > 0))] or [""]
    alphabet = np.array(sorted(map(ord, set("".join(examples)))), np.uint32)
    stream = letters.spell_out(examples, alphabet)
    table = estimate(stream, len(alphabet) + len(RESERVED), NgramOptions(4, prune=(0, 1, 2, 4)))
    arrays = table.to_arrays() | {"letters": alphabet}

    stems = {words[i] for i in np.flatnonzero(lexicon.is_ordinary())}
    prefixes: Counter[str] = Counter()
    suffixes: Counter[str] = Counter()
    for word in sorted(stems):
        # Short stems match by accident, and so do single letters at the front.
        cuts = range(1, min(_LONGEST_AFFIX, len(word) - letters.SHORTEST_STEM - 1) + 1)
        prefixes.update(word[:cut] for cut in cuts[1:] if word[cut:] in stems)
        suffixes.update(word[-cut:] for cut in cuts if word[:-cut] in stems)
    for name, counts in ("prefixes", prefixes), ("suffixes", suffixes):
        commonest = dict(counts.most_common(_AFFIXES))
        arrays[name] = pack_strings(list(commonest))
        arrays[f"{name}.uses"] = np.log10(np.array(list(commonest.values()), np.float32))
    return arrays


def _candidate_table(models: Models, language: Language, progress: Progress) -> CandidateTable:
    lexicon, words, search = models.lexicon, models.base.vocabulary.words, Speller(models)
    homophones, grammar = _homophones(models, language), language.grammar
    # Both right, or else a matter of grammar.
    others = {*language.variants, *map(frozenset, grammar.inflections if grammar else ())}
    no_slips = {frozenset(map(models.id, pair)) for pair in others}
    is_unlisted = ~lexicon.has(LISTED)
    entries: list[list[Candidate]] = [[] for _ in words]
    for word in np.flatnonzero(is_tabled(lexicon)).tolist():
        found = search.search(words[word], bool(is_unlisted[word]), homophones.get(word, ()))
        found = [each for each in found if frozenset((word, each.first)) not in no_slips]
        entries[word] = _worth_keeping(search, word, found, lexicon.total) if found else []
        if word % 1000 == 0:
            progress(NEAR_WORDS, word / len(words))
    return CandidateTable.of(entries)


def _worth_keeping(
    search: Speller, word: int, found: list[Candidate], total: int
) -> list[Candidate]:
    first, second, log10, traits = (np.array(column) for column in zip(*found, strict=True))
    counts = search.log10_counts
    odds = speller.channel_log10(log10, traits) + counts[first] - max(counts[word], 1)
    # Two words that are also written as one go together far more often than by chance.
    odds += np.where(second == NO_WORD, 0, counts[second] - np.log10(total) + 3)
    room = int(np.clip(3 * counts[word], 3, 14))
    return [found[i] for i in np.argsort(-odds, kind="stable")[:room] if odds[i] > _HOPELESS]


def _homophones(models: Models, language: Language) -> dict[int, list[int]]:
    words = models.base.vocabulary.words
    by_sound = defaultdict(list)
    for word in np.flatnonzero(speller.is_common(models.lexicon)).tolist():
        for sound in language.pronunciations.get(words[word], ()):
            by_sound[sound].append(word)
    return {
        word: [other for sound in language.pronunciations[key] for other in by_sound[sound]]
        for word, key in enumerate(words)
        if key in language.pronunciations
    }
