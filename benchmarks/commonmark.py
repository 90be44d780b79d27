"""In how many of the GFM specification's examples our prose is that of markdown-it-py.

    python benchmarks/commonmark.py SPEC.txt [--verbose]

The two agree if they give the same words in the same order. The reference is the text of the
page that markdown-it-py renders, with the descriptions of images, and without code, scripts, the
boxes of task lists, and links whose text is their address.
"""

import argparse
import re
from html.parser import HTMLParser
from pathlib import Path

from markdown_it import MarkdownIt

from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import paragraphs

EXAMPLE = re.compile(r"^`{32} example.*\n((?:.*\n)*?)\.\n", re.MULTILINE)
WORD = re.compile(r"[^\W\d_]+")
NOT_PROSE = {"code", "pre", "script", "style", "textarea"}


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.hidden_by: str | None = None

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        if not self.hidden_by and tag in NOT_PROSE:
            self.hidden_by = tag
            self.text += " "
        if tag == "img":
            self.handle_data(f" {dict(attributes).get('alt') or ''} ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.hidden_by:
            self.hidden_by = None

    def handle_data(self, data: str) -> None:
        if not self.hidden_by:
            self.text += data


def reference_words(source: str) -> list[str]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(source.replace("- [x] ", "- "))
    for inline in (child for token in tokens for child in token.children or []):
        if inline.markup == "autolink":
            inline.tag = "code"
    page = Page()
    page.feed(parser.renderer.render(tokens, parser.options, {}))
    page.close()
    return WORD.findall(page.text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show each example that differs")
    arguments = parser.parse_args()
    examples = EXAMPLE.findall(arguments.spec.read_text(encoding="utf-8").replace("→", "\t"))
    agreed = 0
    for number, source in enumerate(examples, 1):
        ours = WORD.findall(" ".join(paragraphs(source, format_for("spec.md"))))
        theirs = reference_words(source)
        agreed += ours == theirs
        if ours != theirs and arguments.verbose:
            print(f"{number}: {source!r}\n  ours:   {' '.join(ours)}\n  theirs: {' '.join(theirs)}")
    print(f"{agreed} of {len(examples)} examples agree")


if __name__ == "__main__":
    main()
