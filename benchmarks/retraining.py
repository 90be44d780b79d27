"""Time `ngram-lsp train` on Markdown, from start to exit, with its report of keystrokes saved.

    python benchmarks/retraining.py TEXT... [--words 1000000]

Each TEXT has a paragraph on each line, as the corpus does. Its words are written out as notes of
1,000 words with headings, emphasis, links, lists, code and hard wraps.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from pathlib import Path

NOTE_WORDS = 1000


def paragraphs(texts: list[Path]) -> Iterator[list[str]]:
    for text in texts:
        with text.open(encoding="utf-8") as lines:
            yield from filter(None, map(str.split, lines))


def as_markdown(words: list[str], chance: random.Random) -> str:
    shapes = ["*{}*", "**{}**", "[{}](https://example.org/page)", "`{}`"]
    marked = [chance.choice(shapes).format(w) if chance.random() < 0.03 else w for w in words]
    text = " ".join(marked)
    if len(words) < 8:
        return f"## {text}"
    if chance.random() < 0.15:
        return textwrap.fill(text, 80, initial_indent="- ", subsequent_indent="  ")
    code = "\n\n```sh\nmake test\n```" if chance.random() < 0.05 else ""
    return textwrap.fill(text, 80) + code


def write_notes(texts: list[Path], folder: Path, wanted: int) -> int:
    chance, written = random.Random(0), 0
    for words in paragraphs(texts):
        if written >= wanted:
            break
        with (folder / f"{written // NOTE_WORDS}.md").open("a", encoding="utf-8") as note:
            note.write(as_markdown(words, chance) + "\n\n")
        written += len(words)
    return written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT")
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        notes = Path(scratch, "notes")
        notes.mkdir()
        words = write_notes(arguments.texts, notes, arguments.words)
        command = [sys.executable, "-m", "ngram_lsp", "train", str(notes)]
        environment = os.environ | {"XDG_DATA_HOME": scratch, "XDG_CONFIG_HOME": scratch}
        wall, cpu = [], []
        for _ in range(arguments.runs):
            started, used = time.perf_counter(), sum(os.times()[2:4])
            report = subprocess.check_output(command, env=environment, encoding="utf-8")
            wall.append(time.perf_counter() - started)
            cpu.append(sum(os.times()[2:4]) - used)
    print(report, end="")
    print(
        f"{words:,} words of Markdown: {statistics.median(wall):.2f} s "
        f"({statistics.median(cpu):.2f} s of CPU), median of {arguments.runs}"
    )


if __name__ == "__main__":
    main()
