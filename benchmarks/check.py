"""Time `ngram-lsp check`, start-up included, beside `harper-cli lint`.

python benchmarks/check.py TEXTS [--harper PATH]

TEXTS is a folder of .txt files with a paragraph on each line.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

CHECK = [sys.executable, "-m", "ngram_lsp", "check"]
PARAGRAPHS_A_PAGE = 4
SMALL_FILES = 5000


def first_words(paragraphs: list[str], words: int) -> list[str]:
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    return [text for text, total in zip(paragraphs, totals, strict=True) if total <= words]


def save(paragraphs: list[str], each: int, folder: Path) -> int:
    """Write `each` paragraphs to a file, and say how many files that made."""
    folder.mkdir()
    starts = range(0, len(paragraphs), each)
    for start in starts:
        (folder / f"{start}.md").write_text("\n\n".join(paragraphs[start : start + each]), "utf-8")
    return len(starts)


def measure(label: str, command: list[str], path: Path) -> None:
    folders = {f"XDG_{name}_HOME": str(path.with_name(name)) for name in ("CONFIG", "DATA")}
    used, started = sum(os.times()[2:4]), time.perf_counter()
    result = subprocess.run([*command, path], env=os.environ | folders, capture_output=True)
    if result.returncode not in (0, 1):
        sys.exit(result.stderr.decode())
    wall, cpu = time.perf_counter() - started, sum(os.times()[2:4]) - used
    print(f"{label:<44}{wall:7.2f} s{cpu:7.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", type=Path)
    parser.add_argument("--harper", help="the path of harper-cli")
    args = parser.parse_args()
    texts = (path.read_text("utf-8") for path in sorted(args.texts.glob("*.txt")))
    paragraphs = [line for text in texts for line in text.split("\n") if line.strip()]
    with tempfile.TemporaryDirectory() as scratch:
        for words in 1_000_000, 10_000, 100_000:
            chosen = first_words(paragraphs, words)
            book = Path(scratch, f"{words}.md")
            book.write_text("\n\n".join(chosen), "utf-8")
            measure(f"check, {sum(len(text.split()) for text in chosen):,} words", CHECK, book)
        if args.harper:
            measure("harper-cli lint, the same", [args.harper, "lint"], book)
        measure("check --format html, the same", [*CHECK, "--format", "html"], book)
        pages = Path(scratch, "pages")
        measure(f"check, the same in {save(chosen, PARAGRAPHS_A_PAGE, pages)} files", CHECK, pages)
        notes = Path(scratch, "notes")
        count = save(paragraphs[:SMALL_FILES], 1, notes)
        measure(f"check, {count:,} files of one paragraph", CHECK, notes)


if __name__ == "__main__":
    main()
