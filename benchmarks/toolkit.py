"""Training and scoring, side by side with KenLM, and at scale. Needs POSIX.

KENLM is a folder made by tests/kenlm/install; without one, KenLM is left out.
The work folder needs about 12 GB.
"""

import argparse
import filecmp
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from toolkit_texts import paragraphs, write_raw, write_tokenized

NGRAM_LSP = [sys.executable, "-m", "ngram_lsp"]
TRAIN = [*NGRAM_LSP, "train", "--lm-only", "--order", "5", "--min-count", "1"]
TRAINING_SHARE, TEST_SHARE = 0.2, 0.016  # of the corpus: about 20 and 2 million tokens

# Each prints the seconds taken to open the model, and to score the lines of a file.
SCORE_OURS = """
import sys, time
from ngram_lsp import load
text = open(sys.argv[2], encoding="utf-8").read()
start = time.perf_counter()
model = load(sys.argv[1])
loaded = time.perf_counter()
model.score(text, pretokenized=True).sentence_log10
print(loaded - start, time.perf_counter() - loaded)
"""
SCORE_KENLM = """
import sys, time, kenlm
lines = open(sys.argv[2], encoding="utf-8").readlines()
start = time.perf_counter()
model = kenlm.Model(sys.argv[1])
loaded = time.perf_counter()
list(map(model.score, lines))
print(loaded - start, time.perf_counter() - loaded)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.peak_mb:.0f} MB peak"


def run(*command, stdin=os.devnull):
    with Path(stdin).open("rb") as source, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=errors)
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(errors.read())
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, output)


def raw_against_pretokenized(corpus, work):
    """Leaves tokens.txt and its model, ours.ngram, in the work folder."""
    raw, tokens, ours = work / "raw.txt", work / "tokens.txt", work / "ours.ngram"
    write_raw(raw, paragraphs(corpus, TRAINING_SHARE))
    write_tokenized(tokens, paragraphs(corpus, TRAINING_SHARE))
    os.sync()

    from_raw = run(*TRAIN, "-o", work / "raw.ngram", raw)
    trained = run(*TRAIN, "--pretokenized", "-o", ours, tokens)
    print(f"train --pretokenized: {trained}\n{trained.output.strip()}")
    print(f"train from raw text: {from_raw}; {from_raw.seconds / trained.seconds:.2f}x as long")
    return trained


def against_kenlm(corpus, kenlm, work):
    trained = raw_against_pretokenized(corpus, work)
    tokens, test = work / "tokens.txt", work / "test.txt"
    ours, arpa, binary = work / "ours.ngram", work / "kenlm.arpa", work / "kenlm.binary"
    write_tokenized(test, paragraphs(corpus, TEST_SHARE, skip=0.5))
    lmplz = run(kenlm / "bin/lmplz", "-o5", "-S25%", "-T", work, "--text", tokens, "--arpa", arpa)
    packed = run(kenlm / "bin/build_binary", arpa, binary)
    arpa.unlink()
    print(f"lmplz: {lmplz}\nbuild_binary: {packed}")
    print(f"training is {(lmplz.seconds + packed.seconds) / trained.seconds:.1f}x as fast")
    sizes = ours.stat().st_size, binary.stat().st_size
    print(f"file: {sizes[0] / 1e6:.0f} MB, {sizes[0] / sizes[1]:.0%} of {sizes[1] / 1e6:.0f} MB")

    judged = run(*NGRAM_LSP, "eval", "--json", "--pretokenized", "--model", ours, test)
    figures = json.loads(judged.output)
    theirs = run(kenlm / "bin/query", "-v", "summary", binary, stdin=test).output
    print(f"perplexity: {figures['perplexity']:.3f}; KenLM: {theirs.splitlines()[0]}")
    for name, *command in (
        ("ngram-lsp", sys.executable, "-c", SCORE_OURS, ours),
        ("kenlm", kenlm / "venv/bin/python", "-c", SCORE_KENLM, binary),
    ):
        times = [tuple(map(float, run(*command, test).output.split())) for _ in range(3)]
        opening, scoring = min(times, key=lambda pair: pair[1])
        print(f"{name} scores {figures['tokens']:,} tokens in {scoring:.2f} s", end=" ")
        print(f"(best of 3), after {opening:.2f} s to open")


def at_scale(corpus, work):
    text, model, spilled = work / "scale.txt", work / "scale.ngram", work / "spilled.ngram"
    for share in (1 / 88, 10 / 88, 1):
        write_raw(text, paragraphs(corpus, share))
        with text.open("rb") as lines:
            millions = sum(len(line.split()) for line in lines) / 1e6
        os.sync()
        trained = run(*TRAIN, "-o", model, text)
        print(f"{millions:.1f}M words: {trained}; {trained.seconds / millions:.2f} s a million")
    print(f"with --memory 2G: {run(*TRAIN, '--memory', '2G', '-o', spilled, text)}")
    print(f"the same file: {filecmp.cmp(model, spilled, shallow=False)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of .txt files, a paragraph a line")
    parser.add_argument("kenlm", type=Path, nargs="?")
    parser.add_argument("--only", choices=["speed", "scale"])
    parser.add_argument("--work", type=Path, help="default: the system's temporary folder")
    given = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory(dir=given.work) as work:
        if given.only != "scale" and given.kenlm:
            against_kenlm(given.corpus, given.kenlm, Path(work))
        elif given.only != "scale":
            raw_against_pretokenized(given.corpus, Path(work))
        if given.only != "speed":
            at_scale(given.corpus, Path(work))


if __name__ == "__main__":
    main()
