"""The bundled model's text: its sources, the words that it gives, and what is left out of it."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import wordfreq
from tables import own_list as own_list

from ngram_lsp.arrays import Array, Bools, Floats, Ints, pack_strings
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.markers import START_ID
from ngram_lsp.model.language import Language
from ngram_lsp.model.learn_lexicon import FormCounts, make_lexicon
from ngram_lsp.model.lexicon import LISTED, TYPO, WORD
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.ngrams import batches

_HERE = Path(__file__).parent
LETTERS = "letters"
_CARELESS = {"chat", "forums"}  # these give the vocabulary no words, and no capitals
UNEDITED = _CARELESS | {"speech"}  # these teach no grammar
SIFTED = UNEDITED | {"fiction"}  # these lose their sentences with slips, fillers or dialect

_HELD_OUT_LETTERS = 8  # one in so many
_UNLISTED_WORDS = 52_000  # every keystroke pays for the size of the vocabulary
_WORDFREQ_USES = 6e7  # wordfreq counts as a text of this many words
_FEWEST_EDITED_USES = 5  # of a lower-case word that no dictionary lists, to be more than a slip
_LONGEST_STOCK_SENTENCE = 10  # tokens; a longer one that recurs is boilerplate
_STOCK_NAMES = ("tom", "tom's", "mary", "mary's", "sami", "layla")  # of the example sentences

Document = list[str]


@dataclass(frozen=True)
class Source:
    name: str
    genre: str
    is_held_out: bool
    paths: tuple[Path, ...]

    def documents(self) -> list[Document]:
        """A line is a paragraph, and a blank line ends a document."""
        text = "\n\n".join(path.read_text("utf-8") for path in self.paths)
        blocks = map(str.strip, text.split("\n\n"))
        found = [block.split("\n") for block in blocks if block]
        if self.genre != LETTERS:
            return found
        return [d for i, d in enumerate(found) if (i % _HELD_OUT_LETTERS == 0) == self.is_held_out]


def sources(folder: Path) -> Iterator[Source]:
    with (_HERE / "sources.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            path = folder / row["file"]
            yield Source(path.stem, row["genre"], row["use"] == "weights", (path,))
    yield from correspondence()


def correspondence() -> Iterator[Source]:
    letters = tuple(sorted((_HERE / "correspondence").glob("*.txt")))
    yield Source("correspondence", LETTERS, False, letters)
    yield Source("held-out-correspondence", LETTERS, True, letters)


def read(all_sources: Sequence[Source], language: Language) -> dict[str, Array]:
    """The vocabulary, the lexicon's arrays, and each source's ids."""
    form_counts = FormCounts(tokenizer := Tokenizer(language.abbreviations))
    forms = {}
    for source in all_sources:
        parts = [tokenizer.read(batch).forms for batch in batches(source.documents())]
        forms[source] = np.concatenate(parts)
    careful = [each for s, each in forms.items() if not s.is_held_out and s.genre not in _CARELESS]
    for each in careful:
        form_counts.add(each)
    vocabulary = _choose_words(tokenizer.keys, careful, language)
    id_of_form = vocabulary.ids(tokenizer.keys)
    return (
        {"words": pack_strings(vocabulary.words)}
        | {
            f"lexicon.{k}": array
            for k, array in make_lexicon(form_counts, vocabulary, language).items()
        }
        | {f"ids.{source.name}": id_of_form[each] for source, each in forms.items()}
    )


def _choose_words(keys: list[str], texts: Sequence[Ints], language: Language) -> Vocabulary:
    """The dictionary, and the other words that are most widely used, here and by wordfreq."""
    every = Vocabulary.of(keys)
    id_of_form = every.ids(keys)
    # Roots, so that one author's jargon or heroine counts for little.
    spread = sum(np.bincount(id_of_form[each], minlength=len(every)) ** 0.5 for each in texts)
    # Without two uses there is no telling whether a word takes a capital.
    worth = (spread + _WORDFREQ_USES * frequencies(every)) * (spread > 1)
    listed = [word for word in language.dictionary if not word.endswith(language.clitics)]
    worth[every.ids(listed)] = 0
    chosen = np.argsort(-worth, kind="stable")[: min(_UNLISTED_WORDS, np.count_nonzero(worth))]
    return Vocabulary.of([*listed, *(every.words[word] for word in chosen)])


def frequencies(vocabulary: Vocabulary) -> Floats:
    """Each word's share of today's English, by wordfreq."""
    known = wordfreq.get_frequency_dict("en", "large")
    return np.array([known.get(word, 0.0) for word in vocabulary.words])


class Sieve:
    """Leaves out the sentences that a model should not learn from."""

    def __init__(self, vocabulary: Vocabulary, lexicon: Mapping[str, Array], edited: Ints) -> None:
        """`edited` is how often edited text has each word."""
        self._vocabulary, flags = vocabulary, lexicon["flags"]
        is_unlisted = (flags & (WORD | LISTED) == WORD) & (lexicon["capital_share"] < 128)
        self.is_slip: Bools = (flags & TYPO > 0) | is_unlisted & (edited < _FEWEST_EDITED_USES)
        entries = [entry.split("_") for entry in own_list("nonstandard")]
        self.is_slip |= self._among([entry[0] for entry in entries if len(entry) == 1])
        pairs = np.array([vocabulary.ids(entry) for entry in entries if len(entry) == 2])
        self._pairs = self._pair_keys(pairs[:, 0], pairs[:, 1])
        self._is_word = flags & WORD > 0

    def sift(self, ids: Ints, genre: str) -> Ints:
        starts = np.flatnonzero(ids == START_ID)
        lengths = np.diff(starts, append=len(ids))
        pairs = self._pair_keys(ids, np.roll(ids, -1))
        dropped = _are_repeats(pairs, starts) & (lengths > _LONGEST_STOCK_SENTENCE)
        dropped &= genre != LETTERS
        if genre == "sentences":
            dropped |= np.logical_or.reduceat(self._among(_STOCK_NAMES)[ids], starts)
        if genre in SIFTED:
            is_doubled = (ids == np.roll(ids, -1)) & self._is_word[ids] & (genre != "fiction")
            is_slip = self.is_slip[ids] | np.isin(pairs, self._pairs) | is_doubled
            # A speaker with one listed slip has others nearby.
            dropped |= np.convolve(np.logical_or.reduceat(is_slip, starts), [1, 1, 1], "same") > 0
        return ids[np.repeat(~dropped, lengths)]

    def _among(self, words: Sequence[str]) -> Bools:
        return np.fromiter(map(set(words).__contains__, self._vocabulary.words), bool)

    def _pair_keys(self, first: Ints, second: Ints) -> Ints:
        return first.astype(np.int64) * len(self._vocabulary) + second


def _are_repeats(pairs: Ints, starts: Ints) -> Bools:
    """Which sentences came before, going by a hash of their pairs of words."""
    mixed = pairs.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.add.reduceat(mixed ^ mixed >> np.uint64(29), starts)
    repeats = np.ones(len(starts), bool)
    repeats[np.unique(hashes, return_index=True)[1]] = False
    return repeats
