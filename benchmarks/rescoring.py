"""Time the second pass as an editor sees it: each word's first menu, and a check of 10,000 words.

TEXT is a plain text file with a paragraph on each line.
"""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

from check import first_words
from clients import LanguageServer, scratch_env
from measure_speed import timed

TYPED_WORDS, CHECKED_WORDS = 300, 10_000


def first_menus(server: LanguageServer, text: str) -> list[float]:
    """Milliseconds from the space before each word to its menu."""
    server.open()
    return [
        timed(lambda word=word: (server.insert(word), server.words()))
        for word in re.findall(r"\S+\s+", text)[:TYPED_WORDS]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rescorer", type=Path, metavar="FILE.gguf")
    parser.add_argument("text", type=Path, metavar="TEXT")
    parser.add_argument("--command", default="ngram-lsp", help="the product's executable")
    args = parser.parse_args()
    lines = [line for line in args.text.read_text("utf-8").split("\n") if line]
    text = "\n\n".join(first_words(lines, CHECKED_WORDS))
    with tempfile.TemporaryDirectory() as home:
        settings = Path(scratch_env(home)["XDG_CONFIG_HOME"], "ngram-lsp", "settings.toml")
        settings.parent.mkdir(parents=True)
        # With a long wait, every menu that is timed is a rescored one.
        settings.write_text(f"rescorer = '{args.rescorer.resolve(True)}'\nrescorer-wait = 10\n")
        server = LanguageServer(f"{args.command} serve", home)
        try:
            loading, *times = first_menus(server, text)
            server.open(text)
            checking = timed(server.diagnostics)
        finally:
            server.close()
    p50, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"The very first menu: {loading:.0f} ms")
    print(f"A word's first menu: p50 {p50:.0f} ms, p95 {p95:.0f} ms")
    print(f"Checking {len(text.split()):,} words: {checking / 1000:.1f} s")


if __name__ == "__main__":
    main()
