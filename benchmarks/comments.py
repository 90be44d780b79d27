"""How the checker does on the comments of a folder of code.

    python benchmarks/comments.py FOLDER... [--files 60] [--seed 0] [--show]

Takes a random sample of the source files. Every underline in them counts, hints and true typos
included. Then a typo is planted in one word in 200, and counts as found if it is underlined.
A typo is one letter dropped, doubled, swapped or replaced by its neighbour on the keyboard, in a
lower-case word of four letters or more; it may happen to give another real word.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random

from ngram_lsp.document import Document
from ngram_lsp.text.formats import knows_code
from ngram_lsp.workspace import Workspace

KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"
LARGEST_FILE = 200_000  # bytes, so that no one file is most of the sample
WORDS_PER_TYPO = 200


def mistype(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    key = KEYBOARD.index(letter)
    neighbour = random.choice(KEYBOARD[max(key - 1, 0) : key + 2].replace(letter, "").strip())
    typos = [tail, letter * 2 + tail, tail[0] + letter + tail[1:], neighbour + tail]
    return random.choice([head + typo for typo in typos if head + typo != word])


def plant(document: Document, count: int, random: Random) -> list[int]:
    """Edit typos into the document, and say where they start."""
    prose = document.prose
    spans = [
        prose.source_range(number, *word.span())
        for number, text in enumerate(prose.paragraphs)
        for word in re.finditer(r"(?<!\S)[a-z]{4,}(?=[ .,]|$)", text)
    ]
    starts, growth = [], 0
    for start, end in sorted(random.sample(spans, min(count, len(spans)))):
        start, end = start + growth, end + growth
        typo = mistype(prose.source[start:end], random)
        document.edit(start, end, typo)
        starts.append(start)
        growth += len(typo) - (end - start)
    return starts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--files", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each underline and each miss")
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    paths = [
        path
        for folder in arguments.folders
        for path in sorted(folder.rglob("*"))
        if knows_code(path) and path.is_file() and path.stat().st_size <= LARGEST_FILE
        if not {"test", "tests", "site-packages"} & set(path.relative_to(folder).parts)
    ]
    workspace = Workspace()
    words = planted = found = 0
    underlines: Counter[str] = Counter()
    for path in random.sample(paths, min(arguments.files, len(paths))):
        source = path.read_text(encoding="utf-8", errors="replace")
        document = Document(workspace, source, Path(path.name))
        count = len(re.findall(r"[^\W\d_][\w'’]*", " ".join(document.prose.paragraphs)))
        issues = document.issues()
        words += count
        underlines.update(issue.code for issue in issues)
        for issue in issues if arguments.show else []:
            context = " ".join(source[max(issue.start - 45, 0) : issue.end + 30].split())
            print(f"{path.name} {issue.code} [{issue.text}] {context}")
        starts = plant(document, int(count / WORDS_PER_TYPO + random.random()), random)
        issues = document.issues()
        for start in starts:
            planted += 1
            if any(issue.start <= start < issue.end for issue in issues):
                found += 1
            elif arguments.show:
                print("missed:", *document.prose.source[start : start + 30].split())
    print(f"Underlines per 1,000 of {words:,} words:")
    for code, total in [("all", underlines.total()), *underlines.most_common()]:
        print(f"{1000 * total / max(words, 1):6.1f} {code}")
    print(f"{found} of {planted} planted typos found ({found / max(planted, 1):.0%})")


if __name__ == "__main__":
    main()
