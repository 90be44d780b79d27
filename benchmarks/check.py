"""Time `ngram-lsp check`, start-up included, beside `harper-cli lint`.

python benchmarks/check.py TEXTS [--harper PATH] [--words N] [--notes N]

TEXTS is a folder of .txt files with a paragraph on each line.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, pairwise
from pathlib import Path

import ngram_lsp

CHECK = [sys.executable, "-m", "ngram_lsp", "check"]
PAGES = 563
RUNS = 3


def first_words(paragraphs: list[str], words: int) -> list[str]:
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    return [text for text, total in zip(paragraphs, totals, strict=True) if total <= words]


def save(paragraphs: list[str], files: int, folder: Path) -> int:
    """Share the paragraphs among that many files if there are enough, and say how many it took."""
    folder.mkdir()
    cuts = sorted({len(paragraphs) * number // files for number in range(files + 1)})
    for start, stop in pairwise(cuts):
        (folder / f"{start}.md").write_text("\n\n".join(paragraphs[start:stop]), "utf-8")
    return len(cuts) - 1


def measure(label: str, command: list[str], path: Path, runs: int = 1) -> float:
    """The seconds that the quickest run took."""
    folders = {f"XDG_{name}_HOME": str(path.with_name(name)) for name in ("CONFIG", "DATA")}
    times = []
    for _ in range(runs):
        used, started = sum(os.times()[2:4]), time.perf_counter()
        result = subprocess.run([*command, path], env=os.environ | folders, capture_output=True)
        if result.returncode not in (0, 1):
            sys.exit(result.stderr.decode())
        times.append((time.perf_counter() - started, sum(os.times()[2:4]) - used))
    wall, cpu = min(times)
    print(f"{label:<44}{wall:7.2f} s{cpu:7.2f} s of CPU", flush=True)
    return wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", type=Path)
    parser.add_argument("--harper", help="the path of harper-cli")
    parser.add_argument("--words", type=int, default=100_000, help="in the document")
    parser.add_argument("--notes", type=int, default=5000, help="files of one paragraph")
    args = parser.parse_args()
    compileall.compile_dir(ngram_lsp.__path__[0], quiet=1)  # as installing does
    texts = (path.read_text("utf-8") for path in sorted(args.texts.glob("*.txt")))
    paragraphs = [line for text in texts for line in text.split("\n") if line.strip()]
    chosen = first_words(paragraphs, args.words)
    with tempfile.TemporaryDirectory() as scratch:
        book, pages, notes = (Path(scratch, name) for name in ("book.md", "pages", "notes"))
        book.write_text("\n\n".join(chosen), "utf-8")
        words = sum(len(text.split()) for text in chosen)
        whole = measure(f"check, {words:,} words", CHECK, book, RUNS)
        others = [
            (f"the same in {save(chosen, PAGES, pages)} files", CHECK, pages, RUNS),
            ("the same with --format html", [*CHECK, "--format", "html"], book, 1),
        ]
        if args.harper:
            others.append(("the same with harper-cli lint", [args.harper, "lint"], book, 1))
        for other in others:
            print(f"  {measure(*other) / whole:.2f} times as long")
        count = save(paragraphs[: args.notes], args.notes, notes)
        measure(f"check, {count:,} files of one paragraph", CHECK, notes)


if __name__ == "__main__":
    main()
