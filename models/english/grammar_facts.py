"""English grammar for the checker: grammar.toml, filled out from public lexicons."""

import csv
import gzip
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from importlib.metadata import distribution
from itertools import permutations
from pathlib import Path

from ngram_lsp.model.language import Constraint, ExtraWord, GrammarFacts, Mishearing

Paradigm = dict[str, list[str]]  # the spellings of each form of one lemma

_HERE = Path(__file__).parent
# Each part of speech's forms in lemminflect's order, with about the share of its uses of each.
_FORMS = {
    "noun": {"singular": 0.75, "plural": 0.25},
    "verb": {"base": 0.35, "past": 0.15, "participle": 0.25, "gerund": 0.15, "third": 0.1},
    "adj": {"adjective": 0.94, "comparative": 0.04, "superlative": 0.02},
    "adv": {"adverb": 1.0},
}
_MOSTLY = {"noun": "mostly-noun", "verb": "mostly-verb", "adj": "mostly-adjective"}
_WORDNET_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_POSSIBLE, _NEARLY_ALWAYS = 0.06, 0.9  # shares of a word's uses
_VOWEL_LETTER_NAMES = "aefhilmnorsx"
_HEARD_FROM = 2.3  # the Zipf frequency of a word that may be heard in place of another
_SAME_START = 5  # letters


def grammar_facts(
    wordnet: Path,
    words: Set[str],
    initialisms: Set[str],
    pronunciations: Mapping[str, frozenset[str]],
    zipf: Mapping[str, float],
) -> GrammarFacts:
    words = set(filter(str.islower, words))
    own = tomllib.loads((_HERE / "grammar.toml").read_text("utf-8"))
    meaning = own["meaning"]
    tags = defaultdict(set, {tag: set(text.split()) for tag, text in own["tags"].items()})
    closed = set().union(*(tags[tag] for tag in tags if tag not in ("mass", "takes-gerund")))
    closed -= tags["governor"] | tags["clause-start"] | tags["unreal"]
    closed |= {"that", "while", "but", "so", "if", "and", "or"}
    paradigms = dict(_paradigms(words))
    shares = _form_shares(paradigms, wordnet)
    for word in shares.keys() - closed:
        for tag in _tags_of(shares[word]):
            tags[tag].add(word)
    for word, sound in _first_sounds(words, initialisms, pronunciations):
        tags[sound].add(word)

    inflections: Counter[tuple[str, str]] = Counter()
    for paradigm in paradigms.values():
        for (meant_form, typed_form), rate in _flattened(own["inflections"]):
            for meant in paradigm.get(meant_form, ()):
                for typed in paradigm.get(typed_form, ())[:1]:
                    if typed not in paradigm[meant_form] and closed.isdisjoint((typed, meant)):
                        inflections[typed, meant] += rate * shares[meant][meant_form]  # type: ignore[assignment]

    synonyms = {
        pair for group in meaning["near-synonyms"] for pair in permutations(group.split(), 2)
    }
    lemmas = {word: word for word, _ in synonyms}
    for verb, others in meaning["near-synonym-verbs"].items():
        for other in others.split():
            for form, (typed, *_) in paradigms[verb, "verb"].items():
                meant = paradigms[other, "verb"][form][0]
                synonyms.add((typed, meant))
                lemmas |= {typed: verb, meant: other}

    familiar = {word for word in words if zipf.get(word, 0) >= _HEARD_FROM}
    return GrammarFacts(
        tags={tag: frozenset(tagged) for tag, tagged in tags.items()},
        number_tags=own["number-tags"],
        constraints=[Constraint(**constraint) for constraint in own["constraints"]],
        inflections={**inflections, **_by_typed(own["word-forms"])},
        function_words=_by_typed(own["function-words"]),
        missing_words=own["missing-words"],
        extra_words={word: ExtraWord(**how) for word, how in own["extra-words"].items()},
        near_synonyms=frozenset(synonyms),
        lemmas=lemmas,
        modifiers=meaning["modifiers"],
        nouns=meaning["nouns"],
        set_phrases=[
            each
            for each in _mishearings(familiar, closed, pronunciations)
            if (each.typed, each.meant[0]) not in inflections
        ],
        negations=frozenset(meaning["negations"].split()),
        families=[[forms.split("/") for forms in each.split()] for each in meaning["families"]],
        units=frozenset(meaning["units"].split()),
    )


def _flattened(table: Mapping[str, Mapping[str, float]]) -> list[tuple[tuple[str, str], float]]:
    return [((meant, typed), rate) for meant in table for typed, rate in table[meant].items()]


def _by_typed(table: Mapping[str, Mapping[str, float]]) -> dict[tuple[str, str], float]:
    return {(typed, meant): rate for (meant, typed), rate in _flattened(table)}


def _paradigms(words: Set[str]) -> Iterator[tuple[tuple[str, str], Paradigm]]:
    """By lemma and part of speech."""
    table = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(str(table), "rt", encoding="utf-8") as rows:
        for lemma, part, *inflected in csv.reader(rows):
            if lemma not in words or part not in _FORMS:
                continue
            paradigm = {
                form: [word for word in spellings.split("/") if word in words]
                for form, spellings in zip(_FORMS[part], [lemma, *inflected], strict=False)
            }
            if part == "verb":
                paradigm["participle"] = paradigm["participle"] or paradigm["past"]
            if part == "noun" and len(paradigm["plural"]) > 1:
                # Most nouns can be mass nouns too, which the table gives as a second plural.
                paradigm["plural"] = [word for word in paradigm["plural"] if word != lemma]
            yield (lemma, part), paradigm


def _form_shares(
    paradigms: Mapping[tuple[str, str], Paradigm], wordnet: Path
) -> dict[str, dict[str, float]]:
    """How often each word is each form, from the counts of its lemmas in WordNet's tagged texts."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in (wordnet / "cntlist.rev").read_text("utf-8").splitlines():
        sense, _, count = line.split()
        lemma, _, address = sense.partition("%")
        counts[lemma, _WORDNET_PARTS[address[0]]] += int(count)
    uses: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for (lemma, part), paradigm in paradigms.items():
        for form, spellings in paradigm.items():
            for word in spellings:
                uses[word][form] += (counts[lemma, part] + 1) * _FORMS[part][form]
    return {
        word: {form: count / sum(forms.values()) for form, count in forms.items()}
        for word, forms in uses.items()
    }


def _tags_of(shares: Mapping[str, float]) -> Iterator[str]:
    yield from (form for form, share in shares.items() if share >= _POSSIBLE)
    for part, tag in _MOSTLY.items():
        if sum(shares.get(form, 0) for form in _FORMS[part]) >= _NEARLY_ALWAYS:
            yield tag


def _first_sounds(
    words: Set[str], initialisms: Set[str], pronunciations: Mapping[str, frozenset[str]]
) -> Iterator[tuple[str, str]]:
    """Words that may be said with either sound, as "herb" and "SQL" are, get none."""
    for word in words | initialisms | pronunciations.keys():
        is_vowel = {way[0] in "AEIOU@" for way in pronunciations.get(word, ())}
        if word in initialisms and not (is_vowel and len(word) > 3):
            is_vowel.add(word[0] in _VOWEL_LETTER_NAMES)
        elif not is_vowel and not word.startswith(("eu", "h", "on", "u", "x", "y")):
            is_vowel.add(word[0] in "aeio")
        if len(is_vowel) == 1 and not word.startswith("histor"):
            yield word, "vowel" if is_vowel.pop() else "consonant"


def _mishearings(
    familiar: Set[str], closed: Set[str], pronunciations: Mapping[str, frozenset[str]]
) -> Iterator[Mishearing]:
    """Each set phrase with a word, or two, replaced by a familiar word that is much like them."""
    by_sound, by_start = defaultdict(set), defaultdict(set)
    for word in familiar:
        by_start[word[:_SAME_START]].add(word)
        for sound in pronunciations.get(word, ()):
            by_sound[sound].add(word)
    lines = (_HERE / "set-phrases.txt").read_text("utf-8").splitlines()
    for phrase in (tuple(line.split()) for line in lines if not line.startswith("#")):
        for start, word in enumerate(phrase):
            for stop in start + 1, start + 2:
                before, meant, after = phrase[:start], phrase[start:stop], phrase[stop:]
                clues = sum(0.5 if other in closed else 1 for other in (*before, *after))
                if stop > len(phrase) or word in closed or not closed >= set(meant[1:]):
                    continue
                sounds = pronunciations.get(word, ()) if len(meant) == 1 and clues else ()
                heard = {other for sound in sounds for other in by_sound[sound]}
                # With more of the phrase to know it by, the word need only begin alike.
                if clues >= 2 and len(word) > _SAME_START:
                    length, alike = len("".join(meant)), by_start[word[:_SAME_START]]
                    heard |= {other for other in alike if abs(len(other) - length) <= 2}
                yield from (
                    Mishearing(before, each, after, meant) for each in sorted(heard - {word})
                )
