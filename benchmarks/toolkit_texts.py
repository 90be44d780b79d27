"""The texts that the toolkit benchmark trains and scores on, cut evenly from a corpus."""

from collections.abc import Iterator
from pathlib import Path

from ngram_lsp.markers import END, START
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.training.ngrams import batches

_RUN = 100  # paragraphs that stay together


def paragraphs(corpus: Path, share: float, skip: float = 0) -> Iterator[str]:
    """A share of every file. Shares with different `skip`s, far enough apart, do not overlap."""
    for file in sorted(corpus.rglob("*.txt")):
        with file.open(encoding="utf-8") as lines:
            for number, line in enumerate(filter(str.strip, lines)):
                # Multiples of the golden ratio spread evenly, however few runs a file has.
                if skip <= (number // _RUN * 0.618034 + len(file.name) / 7) % 1 < skip + share:
                    yield line.strip()


def write_raw(path: Path, text: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{paragraph}\n\n" for paragraph in text)


def write_tokenized(path: Path, text: Iterator[str]) -> None:
    tokenizer = Tokenizer()
    with path.open("w", encoding="utf-8") as file:
        for batch in batches([paragraph] for paragraph in text):
            tokens = map(tokenizer.keys.__getitem__, tokenizer.read(batch).forms.tolist())
            file.write(f"{' '.join(tokens)} ".replace(f"{START} ", "").replace(f" {END} ", "\n"))
