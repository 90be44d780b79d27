"""Build the bundled English model: `make model CORPUS=FOLDER`."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import corpus
import numpy as np
from tables import english, own_list

from ngram_lsp.arrays import Floats, Ints, unpack_strings
from ngram_lsp.checking.learn_confusions import learn_confusions
from ngram_lsp.lm.counting import count_words
from ngram_lsp.lm.file import fingerprint, read_sections, write_sections
from ngram_lsp.lm.model import BUNDLED, Model, save_weights
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.lm.table import BackoffTable, Level
from ngram_lsp.lm.vocabulary import Vocabulary
from ngram_lsp.model import lexicon
from ngram_lsp.model.language import Language
from ngram_lsp.model.models import Models
from ngram_lsp.model.spelling.speller import CONFUSIONS
from ngram_lsp.prediction import correspondence
from ngram_lsp.training.build import with_sections
from ngram_lsp.training.tables import Section, fit_weights, learn_tables
from ngram_lsp.training.weighting import GenreText, WeightedText

OPTIONS = NgramOptions(order=4, prune=(0, 1, 1, 2))
WORD_NGRAMS = 5_200_000  # as many as the size limits leave room for
# Today's writer: the share of each genre's held-out text in the fitting of the genres' weights.
TODAY = {
    "letters": 12,
    "forums": 14,
    "blogs": 12,
    "work-blogs": 6,
    "technical": 10,
    "guides": 5,
    "news": 11,
    "magazines": 4,
    "papers": 7,
    "textbooks": 4,
    "fiction": 15,
}
TARGET_TOKENS = 50_000  # of each genre
UNPROOFED = {"forums", "papers"}  # their held-out sources have slips, so the checker skips them
# Patterns for the sources whose difference shows which real words writers confuse.
WITH_SLIPS = (
    "stackexchange-*",
    "*-keps",
    "*-rfcs",
    "*-proposals",
    "peps",
    "*-review-letters",
    "carpentries-blog",
    "ropensci-blog",
    "sourcegraph-handbook",
    "uses-this",
)
WITHOUT_SLIPS = (
    "oanc-slate",
    "openstax-economics",
    "openstax-sociology",
    "*-developers",
    "*-digests",
    "*-docs",
    "18f-*",
    "azure-*",
    "digital-gov",
    "go-website",
    "rust-book",
    "secure-*",
    "white-house-*",
)


@lru_cache(maxsize=1)
def announce(stage: str) -> None:
    logging.info(stage)


def progress(stage: str, fraction: float) -> None:
    announce(stage)


def kept_in(work: Path, name: str, make: Callable[[], Section | None]) -> Section:
    if not (work / name).exists():
        work.mkdir(parents=True, exist_ok=True)
        write_sections(work / name, {}, {name: make() or {}})
    return read_sections(work / name)[1][name]


class Text:
    """The corpus as ids."""

    def __init__(self, sources: Sequence[corpus.Source], read: Section) -> None:
        self.vocabulary = Vocabulary(unpack_strings(read["words"]))
        self.lexicon = {
            name.removeprefix("lexicon."): array
            for name, array in read.items()
            if name.startswith("lexicon.")
        }
        self._ids = {source: read[f"ids.{source.name}"] for source in sources}
        edited = self._joined(lambda source: source.genre not in corpus.SIFTED)
        uses = count_words(edited, len(self.vocabulary))
        self._sieve = corpus.Sieve(self.vocabulary, self.lexicon, uses)

    def named(self, patterns: Sequence[str]) -> Ints:
        """Some sources as they were written."""
        return self._joined(lambda source: any(fnmatch(source.name, each) for each in patterns))

    def by_genre(self) -> WeightedText:
        names = sorted({source.genre for source in self._ids})
        genres = [GenreText(self._genre(name), name not in corpus.UNEDITED) for name in names]
        size = len(self.vocabulary)
        held_out = (WeightedText([GenreText(self._genre(name, True))], size) for name in TODAY)
        samples = [text.sample(TARGET_TOKENS) for text in held_out]
        lengths = np.array([len(sample) for sample in samples])
        importance: Floats = np.repeat(np.array(list(TODAY.values())) / lengths, lengths)
        return WeightedText(genres, size, (np.concatenate(samples), importance))

    def word_list(self) -> BackoffTable:
        """wordfreq as a unigram model, without the misspellings that it counts."""
        rates = corpus.frequencies(self.vocabulary) * ~self._sieve.is_slip + 1e-30
        log10 = np.log10(rates / rates.sum(), dtype=np.float32)
        return BackoffTable([Level(np.empty(0, int), log10, log10[:0])], len(log10))

    def _genre(self, name: str, held_out: bool = False) -> Ints:
        return self._sieve.sift(self._joined(lambda source: source.genre == name, held_out), name)

    def _joined(self, is_wanted: Callable[[corpus.Source], bool], held_out: bool = False) -> Ints:
        return np.concatenate(
            [ids for s, ids in self._ids.items() if s.is_held_out == held_out and is_wanted(s)]
        )


def build_tables(sources: Sequence[corpus.Source], language: Language, work: Path) -> Model:
    keep = partial(kept_in, work)
    announce("Reading")
    text = Text(sources, keep("text", lambda: corpus.read(sources, language)))
    announce("Weighing the genres")
    genres = text.by_genre()
    genres = genres.weighted(keep("genres", lambda: {"weights": genres.fit_weights()})["weights"])
    announce("Merging their n-grams")
    ngrams = keep(
        "ngrams", lambda: genres.ngrams(OPTIONS, WORD_NGRAMS, text.word_list()).to_arrays()
    )
    counts = {"counts": np.ceil(genres.word_counts()).astype(np.uint32)}
    sections = {lexicon.SECTION: text.lexicon | counts}
    model = Model(
        text.vocabulary, BackoffTable.from_arrays(ngrams), genres.describe(OPTIONS), sections
    )
    model = replace(model, sections=learn_tables(model, genres, language, progress, keep))

    announce("Counting real writers' slips")
    confused = [pair.split(">") for pair in own_list("confusions")]
    slips = keep(
        CONFUSIONS,
        lambda: learn_confusions(
            Models(model), text.named(WITH_SLIPS), text.named(WITHOUT_SLIPS), confused
        ),
    )
    letters = [s for s in sources if s.genre == corpus.LETTERS and not s.is_held_out]
    placed = correspondence.learn_correspondence(model, [d for s in letters for d in s.documents()])
    return with_sections(model, {CONFUSIONS: slips, correspondence.SECTION: placed})


@click.command(help="Build the bundled model from the sources under CORPUS.")
@click.argument("corpus_folder", metavar="CORPUS", type=click.Path(exists=True, path_type=Path))
@click.option("--dictionaries", type=Path, default="/usr/share/dict", show_default=True)
@click.option("-o", "--output", type=Path, default=BUNDLED)
@click.option("--work", type=Path, help="Keep each finished stage here, and resume from them.")
@click.pass_context
def main(
    context: click.Context, corpus_folder: Path, dictionaries: Path, output: Path, work: Path | None
) -> None:
    work = work or Path(context.with_resource(TemporaryDirectory()))
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    sources, language = list(corpus.sources(corpus_folder)), english(dictionaries)
    if missing := [path for source in sources for path in source.paths if not path.exists()]:
        raise click.UsageError(f"{missing[0]} is missing; is the corpus unpacked?")
    build_tables(sources, language, work).save_tables(output)
    model = Model.open(output, with_weights=False)
    held_out = [source for source in sources if source.is_held_out]
    edited = [source.documents() for source in held_out if source.genre not in UNPROOFED]
    unedited = [source.documents() for source in held_out if source.genre in UNPROOFED]
    # Letters are few, and the mixture learns greetings and sign-offs from nothing else.
    (letters,) = (source.documents() for source in held_out if source.genre == corpus.LETTERS)
    unedited += [
        letters[cut:] + letters[:cut] for cut in (len(letters) // 3, 2 * len(letters) // 3)
    ]
    # Named for these tables, so that a resumed build never takes weights fitted for others.
    keep = partial(kept_in, work / f"weights-{fingerprint(output):08x}")
    save_weights(output, fit_weights(model, edited, progress, unedited, keep))


if __name__ == "__main__":
    main()
