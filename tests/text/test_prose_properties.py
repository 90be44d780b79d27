"""What must hold for any text in any format. Set FUZZ_ROUNDS to search for longer."""

import os
from random import Random

import pytest

from ngram_lsp.markers import GAP
from ngram_lsp.text.block import tidy
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose, paragraphs
from tests.text.markup import LANGUAGES, jumble

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 120))

pytestmark = pytest.mark.parametrize("language", LANGUAGES)


def documents(language):
    for seed in range(ROUNDS):
        random = Random(f"{language}{seed}")
        yield random, Prose(jumble(random, language, 60), format_for(None, language))


def spans(prose):
    return [
        prose.source_range(number, index, index + 1)
        for number, text in enumerate(prose.paragraphs)
        for index in range(len(text))
    ]


def test_characters_map_in_order_to_the_source(language):
    for _, prose in documents(language):
        assert prose.paragraphs == paragraphs(prose.source, prose.format)
        assert all(text and text == tidy(text) for text in prose.paragraphs)
        previous = (0, 0)
        for character, (start, end) in zip("".join(prose.paragraphs), spans(prose), strict=True):
            assert previous[0] <= start <= end <= len(prose.source), prose.source
            assert previous[1] <= end, prose.source
            if character.isascii() and character.isalnum():
                assert character in prose.source[start:end], prose.source
            previous = start, end


def test_edits_give_what_a_fresh_reading_gives(language):
    for random, prose in documents(language):
        source, mirror = prose.source, list(prose.paragraphs)
        for _ in range(6):
            start = random.randint(0, len(source))
            end = min(start + random.choice([0, 0, 1, 2, 40]), len(source))
            text = jumble(random, language, 2)
            source = source[:start] + text + source[end:]
            first, removed, added = prose.edit(start, end, text)
            mirror[first : first + removed] = added
            assert mirror == prose.paragraphs == paragraphs(source, prose.format), source
        fresh = Prose(source, prose.format)
        assert (prose.source, spans(prose)) == (source, spans(fresh))
        assert prose.is_name("word") == fresh.is_name("word")
        for offset in random.choices(range(len(source) + 1), k=8):
            assert prose.is_silenced(offset, "misspelling") == fresh.is_silenced(
                offset, "misspelling"
            )
            assert (cursor := prose.cursor(offset)) == fresh.cursor(offset)
            assert not cursor or cursor.paragraph + cursor.in_paragraph <= len(mirror)


def test_a_fix_changes_its_words_and_nothing_else(language):
    fixed = 0
    for random, prose in documents(language):
        for number, text in enumerate(prose.paragraphs):
            start = text.find("more words")
            if start < 0:
                continue
            new = random.choice(["words more", "more", "mere words", "more w*rds", "more & more"])
            if edit := prose.replacement(number, start, start + 10, new):
                expected = list(prose.paragraphs)
                expected[number] = tidy(text[:start] + new + text[start + 10 :])
                source = prose.source[: edit[0]] + edit[2] + prose.source[edit[1] :]
                assert paragraphs(source, prose.format) == expected, (prose.source, new)
                fixed += 1
            if GAP in text:
                assert prose.replacement(number, 0, len(text), "word") is None
    assert fixed


def test_line_ends_and_a_byte_order_mark_change_nothing(language):
    for _, prose in documents(language):
        source = prose.source.replace("\r", "").replace("\ufeff", "")
        expected = paragraphs(source, prose.format)
        for variant in (
            source.replace("\n", "\r\n"),
            source.replace("\n", "\r"),
            "\ufeff" + source,
        ):
            assert paragraphs(variant, prose.format) == expected, source
