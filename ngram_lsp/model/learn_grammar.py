"""Turning a language's grammar into arrays, and counting how a text bears it out."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from ngram_lsp.arrays import Array, Floats, Ints
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import UNKNOWN_ID
from ngram_lsp.model.grammar import NOTHING, OFFSETS, REACH, Grammar, Slots, around
from ngram_lsp.model.language import Constraint, GrammarFacts, Rates
from ngram_lsp.model.spelling.candidate_table import NO_WORD, Candidate, CandidateTable

_TOKENS_AT_ONCE = 1 << 17
_CONSTRAINT_SAMPLE = 64  # stretches of that many tokens


def learn_grammar(vocabulary: Vocabulary, facts: GrammarFacts, ids: Ints) -> dict[str, Array]:
    """`ids` should be edited text, which does not vouch for "they was"."""
    tags = _Tags(vocabulary, facts.tags)
    arrays = {
        **_constraints(tags, facts.constraints),
        **_confusable_words(vocabulary, facts, tags),
        **_set_phrases(vocabulary, facts),
        **_meanings(vocabulary, facts),
        **_named("modifiers", tags.slots([facts.modifiers])),
        **_named("nouns", tags.slots([facts.nouns])),
    }
    starts = {start: tags.bit(tag) for tag, each in facts.number_tags.items() for start in each}
    arrays["number_tags"] = np.frombuffer(json.dumps(starts).encode(), np.uint8)
    arrays["tags"] = tags.of_words
    grammar = Grammar(arrays)
    return {
        **arrays,
        "constraints.strictness": _strictness(grammar, ids),
        **_collocations(grammar, arrays["near_synonyms.forms"], ids),
    }


class _Tags:
    """Gives each tag a bit when it is first used. Any other name stands for that token."""

    def __init__(self, vocabulary: Vocabulary, tagged: Mapping[str, Iterable[str]]) -> None:
        self._vocabulary, self._tagged = vocabulary, tagged
        self._bits = {"nothing": int(NOTHING)}
        self.of_words: Ints = np.zeros(len(vocabulary), np.uint64)

    def bit(self, tag: str) -> int:
        if tag not in self._bits:
            self._bits[tag] = bit = 1 << len(self._bits)
            self.of_words[_known(self._vocabulary, self._tagged.get(tag, [tag]))] |= np.uint64(bit)
        return self._bits[tag]

    def slots(self, slots: Sequence[str]) -> Slots:
        names = [slot.split() for slot in slots]
        any_of = [sum(self.bit(tag) for tag in each if tag[0] != "!") for each in names]
        none_of = [sum(self.bit(tag[1:]) for tag in each if tag[0] == "!") for each in names]
        return Slots(np.array(any_of, np.uint64), np.array(none_of, np.uint64))


def _known(vocabulary: Vocabulary, words: Iterable[str]) -> Ints:
    ids = vocabulary.ids(sorted(words))
    return ids.compress(ids != UNKNOWN_ID)


def _named(name: str, slots: Slots) -> dict[str, Array]:
    return {f"{name}.{field}": bits for field, bits in slots._asdict().items()}


def _spelt_out(slots: Sequence[str]) -> Iterator[list[str]]:
    """With and without each optional slot."""
    choices = ([[slot[:-1]], []] if slot.endswith("?") else [[slot]] for slot in slots)
    return ([slot for part in parts for slot in part] for parts in product(*choices))


def _constraints(tags: _Tags, constraints: Sequence[Constraint]) -> dict[str, Array]:
    rows, right = [], []
    for each in constraints:
        for before, after in product(_spelt_out(each.before), _spelt_out(each.after)):
            padded = [""] * (REACH - len(before)) + [*before, each.wrong, *after]
            rows.append(tags.slots(padded + [""] * (REACH - len(after))))
            right.append(each.right)
    slots = Slots(*map(np.array, zip(*rows, strict=True)))
    return _named("constraints", slots) | {"constraints.right": tags.slots(right).any_of}


def _table(vocabulary: Vocabulary, rates: Rates, name: str) -> dict[str, Array]:
    entries = defaultdict(list)
    for pair, rate in sorted(rates.items()):
        typed, meant = map(vocabulary.id, pair)
        if UNKNOWN_ID not in (typed, meant):
            # A rate of one is about one use in a hundred, on the error model's scale.
            entries[typed].append(Candidate(meant, NO_WORD, math.log10(rate) - 2, 0))
    return CandidateTable.of([entries[word] for word in range(len(vocabulary))]).to_arrays(name)


def _confusable_words(vocabulary: Vocabulary, facts: GrammarFacts, tags: _Tags) -> dict[str, Array]:
    forms = _known(vocabulary, facts.lemmas)
    missing, extra = (_known(vocabulary, each) for each in (facts.missing_words, facts.extra_words))
    how_extra = [facts.extra_words[vocabulary.words[word]] for word in extra]
    return {
        **_table(vocabulary, facts.inflections, "inflections"),
        **_table(vocabulary, facts.function_words, "function_words"),
        **_table(vocabulary, dict.fromkeys(facts.near_synonyms, 1.0), "near_synonyms"),
        "near_synonyms.forms": forms,
        "near_synonyms.lemmas": vocabulary.ids([facts.lemmas[vocabulary.words[i]] for i in forms]),
        "missing.words": missing,
        "missing.log10": np.log10([facts.missing_words[vocabulary.words[i]] for i in missing]),
        "extra.words": extra,
        "extra.log10": np.log10([how.rate for how in how_extra]),
        **_named("extra.before", tags.slots([how.before for how in how_extra])),
    }


def _set_phrases(vocabulary: Vocabulary, facts: GrammarFacts) -> dict[str, Array]:
    entries: list[list[Candidate]] = [[] for _ in vocabulary.words]
    contexts = []
    for each in sorted(facts.set_phrases, key=lambda each: each.typed):
        before, after = each.before[-REACH:], each.after[:REACH]
        words, meant = vocabulary.ids([*before, each.typed, *after]), vocabulary.ids(each.meant)
        if UNKNOWN_ID not in (*words, *meant):
            second = meant[1] if len(meant) > 1 else NO_WORD
            entries[words[len(before)]].append(Candidate(meant[0], second, 0.0, 0))
            padding = REACH - len(before), REACH - len(after)
            contexts.append(np.pad(words, padding, constant_values=NO_WORD))
    stacked = np.array(contexts, np.int32).reshape(-1, len(OFFSETS))
    return CandidateTable.of(entries).to_arrays("set_phrases") | {"set_phrases.contexts": stacked}


def _meanings(vocabulary: Vocabulary, facts: GrammarFacts) -> dict[str, Array]:
    family, member = np.zeros((2, len(vocabulary)), np.uint8)
    for family_number, members in enumerate(facts.families, 1):
        for member_number, forms in enumerate(members):
            words = _known(vocabulary, forms)
            family[words], member[words] = family_number, member_number
    return {
        "family": family,
        "member": member,
        "negations": _known(vocabulary, facts.negations),
        "units": _known(vocabulary, facts.units),
    }


def _strictness(grammar: Grammar, ids: Ints) -> Floats:
    """log10 of how often each constraint would be broken by chance, over how often it is."""
    count = len(grammar.constraints.any_of)
    expected, observed = np.ones((2, count))
    rng = np.random.default_rng(0)
    for stretch in np.array_split(ids, _CONSTRAINT_SAMPLE):
        tags = grammar.tags[stretch[:_TOKENS_AT_ONCE]]
        observed += np.bincount(grammar.broken_constraints(tags)[1], minlength=count)
        windows = around(tags, np.arange(0, len(tags), 4))
        windows[:, REACH] = rng.choice(tags, len(windows))
        for number in range(count):
            slots = grammar.constraints.select(np.array([number]))
            rows = windows[slots.select((slice(None), REACH)).match(windows[:, REACH])]
            expected[number] += 4 * slots.match(rows).all(axis=1).sum()
    strictness: Floats = np.log10(expected / observed, dtype=np.float32).clip(0) + np.float32(0.5)
    return strictness


def _collocations(grammar: Grammar, near_synonyms: Ints, ids: Ints) -> dict[str, Array]:
    positions = np.flatnonzero(np.isin(ids, near_synonyms, kind="table"))
    nouns = grammar.nouns_after(ids, positions)
    keys = grammar.collocation_keys(ids[positions], nouns)[nouns != NO_WORD]
    distinct, counts = np.unique(np.append(keys, 0), return_counts=True)
    return {"collocations.keys": distinct, "collocations.counts": counts.astype(np.uint32)}
