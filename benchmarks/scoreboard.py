"""Measure ngram-lsp from outside, as an editor sees it. docs/benchmarks.md defines each figure.

The data folder holds `prose/DOMAIN.txt` to test on and `prose/DOMAIN.history.txt` by the same
writer (a paragraph a line, a blank line between documents), `errors/*.jsonl`, with rows of
{"text", "errors": [{"start", "end", "right", "kind"}]}, and `corrected/*.jsonl`, with rows of
{"text", "corrections": [each annotator's version]}.
"""

import argparse
import json
from pathlib import Path

from measure_checking import autofix, corrections, mistakes, noise
from measure_completion import complete
from measure_speed import speed


def main():
    measures = {f.__name__: f for f in (complete, mistakes, corrections, autofix, noise, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path, help="the folder of test texts")
    parser.add_argument("--command", default="ngram-lsp", help="the product's executable")
    parser.add_argument("--server", help="another language server's command line")
    parser.add_argument("--peer", help="a JSON Lines peer's command line; {domain} is filled in")
    parser.add_argument("--settings", type=Path, help="the user's settings.toml")
    parser.add_argument("--personal", action="store_true", help="train on the history first")
    parser.add_argument("--words", type=int, default=1000, help="words sampled in each domain")
    parser.add_argument("--language", default="markdown", help="the documents' type, for speed")
    parser.add_argument("--next-word-only", action="store_true", help="type no letters")
    parser.add_argument("--verbose", action="store_true", help="show wrong findings and misses")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    result = measures[args.measure](args)
    if args.json:
        print(json.dumps(result))
        return
    for name, row in result.items():
        print(f"{name:26}", "  ".join(f"{k}={v}" for k, v in row.items() if v is not None))


if __name__ == "__main__":
    main()
