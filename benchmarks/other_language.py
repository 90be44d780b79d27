"""Train on nine tenths of a folder of fortune files, and check the other tenth.

    python benchmarks/other_language.py /usr/share/games/fortunes/de

The held-out fortunes are checked as they are, and again with one slip planted in each: two letters
swapped or one dropped.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

from ngram_lsp.checking import Checker
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import NgramOptions
from ngram_lsp.model.draft import Draft
from ngram_lsp.model.models import Models
from ngram_lsp.training.build import build_model


def fortunes(folder):
    for path in sorted(folder.glob("*.u8")):
        for fortune in path.read_text("utf-8").split("\n%\n"):
            yield " ".join(re.split(r"\n\s*--", fortune)[0].split())


def with_slip(text, chance):
    words = list(re.finditer(r"\b[^\W\d_]{4,}\b", text))
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    swaps = text[at] != text[at + 1] and chance.random() < 0.5
    return text[:at] + text[at + 1] + text[at] * swaps + text[at + 2 :]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    texts = [
        t for t in dict.fromkeys(fortunes(parser.parse_args().folder)) if re.search("[a-z]{4} ", t)
    ]
    held_out, training = texts[::10], [text for i, text in enumerate(texts) if i % 10]
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        build_model([training], Path(scratch, "model"), NgramOptions())
        seconds = time.perf_counter() - started
        print(f"trained on {len(' '.join(training).split()):,} words in {seconds:.0f} s")
        models = Models(Model.open(Path(scratch, "model")))

        def alarms(paragraphs):
            found = Checker(Draft(models, paragraphs)).findings()
            return [finding for finding in found if finding.code != "improbable-phrase"]

        words = len(" ".join(held_out).split())
        print(f"{1000 * len(alarms(held_out)) / words:.1f} alarms per 1,000 of {words:,} words")
        chance = random.Random(0)
        slipped = [with_slip(text, chance) for text in held_out]
        fixed = sum(
            slipped[index][:start] + suggestions[0] + slipped[index][end:] == held_out[index]
            for index, start, end, _, _, suggestions, _ in alarms(slipped)
            if suggestions
        )
        print(f"{fixed / len(slipped):.0%} of {len(slipped):,} planted slips fixed")


if __name__ == "__main__":
    main()
