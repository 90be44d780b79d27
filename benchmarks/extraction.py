"""How fast prose is extracted, in CPU time.

    python benchmarks/extraction.py [FILE_OR_FOLDER...]

Prints each format's speed on the files given, the cost of opening and of typing in a document
of 100,000 words, and the time taken by awkward input at two sizes, which shows any growth
beyond linear.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ngram_lsp.selection import select
from ngram_lsp.sources.decode import decode
from ngram_lsp.text.formats import Format, format_for, knows, knows_code
from ngram_lsp.text.prose import Prose, paragraphs
from ngram_lsp.workspace import Workspace

LANGUAGES = ["text", "markdown", "mdx", "latex", "rst", "asciidoc", "org", "typst", "html"]
LANGUAGES += ["gitcommit", "mail", "python", "typescript"]
# How a paragraph is written, where it needs more than its text.
PARAGRAPHS = {
    "html": "<p>{}",
    "python": "# {}\ndef boil(kettle):\n    return kettle.heat(100)",
    "typescript": "// {}\nconst cup = kettle.pour(250);",
}
SENTENCE = "The kettle had boiled, but nobody’s cup was on the table. "


def seconds(action: Callable[..., object], *arguments: object, repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        action(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def read_all(sources: list[str], format: Format) -> None:
    for source in sources:
        paragraphs(source, format)


def type_sentence(prose: Prose, offset: int) -> None:
    for at, letter in enumerate(SENTENCE, offset):
        prose.edit(at, at, letter)
        prose.cursor(at + 1)
    prose.edit(offset, offset + len(SENTENCE), "")


def is_readable(path: Path) -> bool:
    return knows(path) or knows_code(path)


def report_files(paths: list[Path]) -> None:
    sources = defaultdict(list)
    for path in select(Workspace(), paths, lambda skip: None, is_readable):
        sources[format_for(path)].append(decode(path.read_bytes()).text)
    for format, texts in sources.items():
        megabytes = sum(len(text.encode()) for text in texts) / 1e6
        speed = megabytes / seconds(read_all, texts, format)
        print(f"{format.__name__:10} {speed:5.1f} MB/s on {megabytes:.2f} MB")


def report_language(language: str) -> None:
    format = format_for(None, language)
    paragraph = PARAGRAPHS.get(language, "{}").format(SENTENCE * 6) + "\n\n"
    book = paragraph * (100_000 // len(paragraph.split()))
    middle = book.index("The", len(book) // 2)
    keystroke = seconds(type_sentence, Prose(book, format), middle) / len(SENTENCE)
    lines = [SENTENCE * (size // len(SENTENCE)) for size in (1_000_000, 5_000_000)]
    nests = ["[" * depth + "a" + "]" * depth for depth in (10_000, 50_000)]
    awkward = [seconds(paragraphs, source, format, repeats=1) for source in lines + nests]
    times = [seconds(Prose, book, format), keystroke, *awkward]
    print(f"{language:10}" + "".join(f"{1000 * taken:11.2f}" for taken in times))


def main() -> None:
    report_files([Path(argument) for argument in sys.argv[1:]])
    columns = ["open", "keystroke", "1 MB line", "5 MB line", "10k nested", "50k nested"]
    print(f"{'ms':10}" + "".join(f"{column:>11}" for column in columns))
    for language in LANGUAGES:
        report_language(language)


if __name__ == "__main__":
    main()
