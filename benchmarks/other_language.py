"""Train a standalone model of another language, then check and complete a text that it lacks.

    python benchmarks/other_language.py FOLDER [--model FILE]

FOLDER holds test.txt, and the training text as other .txt files or .tar.xz archives of them, all
with a paragraph on each line. The test text is checked as it is, and again with one slip planted in
each paragraph: two letters swapped or one dropped. The model is kept at --model, and reused.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ngram_lsp

WORD = re.compile(r"\b[^\W\d_]{4,}\b")


def train(folder, scratch, model):
    for archive in folder.glob("*.tar.xz"):
        shutil.unpack_archive(archive, scratch, filter="data")
    texts = [*scratch.rglob("*.txt"), *(p for p in folder.rglob("*.txt") if p.name != "test.txt")]
    command = [sys.executable, "-m", "ngram_lsp", "train", "--lines", "-o", model, *sorted(texts)]
    started = time.perf_counter()
    subprocess.run(command, check=True)
    print(f"trained in {time.perf_counter() - started:.0f} s")


def with_slip(text, chance):
    word = chance.choice(list(WORD.finditer(text)))
    at = chance.randrange(word.start() + 1, word.end() - 1)
    swaps = text[at] != text[at + 1] and chance.random() < 0.5
    return text[:at] + text[at + 1] + text[at] * swaps + text[at + 2 :]


def measure(model, paragraphs):
    def alarms(text):
        return [issue for issue in model.check(text) if issue.code != "improbable-phrase"]

    text = "\n\n".join(paragraphs)
    words = len(text.split())
    print(f"{1000 * len(alarms(text)) / words:.1f} alarms per 1,000 of {words:,} words")

    chance = random.Random(0)
    slipped = "\n\n".join(with_slip(paragraph, chance) for paragraph in paragraphs)
    fixed = 0
    for issue in alarms(slipped):
        before, after = slipped[: issue.start].split("\n"), slipped[issue.end :].split("\n")
        mended = before[-1] + "".join(issue.suggestions[:1]) + after[0]
        fixed += mended == paragraphs[len(before) // 2]
    print(f"{fixed / len(paragraphs):.0%} of {len(paragraphs):,} planted slips fixed")

    scores = model.evaluate(text)
    print(f"perplexity {scores.perplexity:.0f}, top1 {scores.top1:.1%}, top3 {scores.top3:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path)
    given = parser.parse_args()
    lines = (given.folder / "test.txt").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        model = given.model or Path(scratch, "model.ngram")
        if not model.exists():
            train(given.folder, Path(scratch), model)
        measure(ngram_lsp.load(model), [line for line in lines if WORD.search(line)])


if __name__ == "__main__":
    main()
