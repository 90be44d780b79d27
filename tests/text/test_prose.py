from random import Random

import pytest

from ngram_lsp.errors import UserError
from ngram_lsp.text import passages, prose
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose


def opened(source, language="markdown"):
    return Prose(source, format_for(None, language))


def find(document, words):
    number, text = next(item for item in enumerate(document.paragraphs) if words in item[1])
    return number, text.index(words), text.index(words) + len(words)


@pytest.mark.parametrize(
    ("language", "source", "words", "expected"),
    [
        ("text", "First line.\r\nWe recieve it.\r\n", "recieve", "recieve"),
        ("text", "\ufeff🙂  a  cafe\u0301 here", "café", "cafe\u0301"),
        ("text", "\u1112\u1161\u11ab b", "한", "\u1112\u1161\u11ab"),
        ("markdown", "> better\r\n> then that", "better then", "better\r\n> then"),
        ("markdown", "**un**likley &amp; so", "unlikley &", "un**likley &amp;"),
        ("latex", r"a caf\'{e} owner", "café", r"caf\'{e}"),
    ],
)
def test_words_are_found_in_the_source(language, source, words, expected):
    document = opened(source, language)
    start, end = document.source_range(*find(document, words))
    assert source[start:end] == expected


@pytest.mark.parametrize(
    ("language", "source", "old", "new", "expected"),
    [
        ("text", "We recieve it.\r\n", "recieve", "receive", "We receive it.\r\n"),
        ("markdown", "It was **un**likley.", "unlikley", "unlikely", "It was **un**likely."),
        ("markdown", "> the\r\n> *of* it", "the of", "of the", "> of\r\n> *the* it"),
        ("markdown", "the **the cat**", "the the", "the", "**the cat**"),
        ("markdown", "the\nthe cat", "the the", "the", "the cat"),
        ("markdown", "a **the** b", "the ", "", None),
        ("markdown", "**a**lot", "alot", "a lot", None),
        ("markdown", "a `b` c", "a \ufffc c", "a c", None),
        ("markdown", "[teh](/u)", "teh", "the", "[the](/u)"),
        ("markdown", "[teh end]\n\n[Teh end]: /u", "teh", "the", None),
        ("latex", r"a caf\'{e}z", "caféz", "cafés", r"a caf\'{e}s"),
        ("latex", "RnD", "RnD", "R&D", r"R\&D"),
        ("html", "<i>RnD</i>", "RnD", "R&D", "<i>R&amp;D</i>"),
        ("rst", "Realy\r\n=====\r\n", "Realy", "Really", "Really\r\n======\r\n"),
        ("rst", "=====\nRealy\n=====\n", "Realy", "Really", "======\nReally\n======\n"),
        ("rst", "| realy so  | b |", "realy", "really", "| really so | b |"),
        ("rst", "| realy | b |", "realy", "really", None),
        ("rst", "==== ==\nteeh  b\n==== ==", "teeh", "the", "==== ==\nthe   b\n==== =="),
        ("rst", "See `teh end`_.", "teh", "the", None),
        ("rst", "See `teh end <u>`_.", "teh", "the", "See `the end <u>`_."),
    ],
)
def test_a_fix_spares_the_markup_or_is_not_offered(language, source, old, new, expected):
    document = opened(source, language)
    edit = document.replacement(*find(document, old), new)
    assert (edit and source[: edit[0]] + edit[2] + source[edit[1] :]) == expected


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("text", "‸", (0, "", False)),
        ("text", "One.\n\n‸\n\nTwo.", (1, "", False)),
        ("text", "One.\n\nin the\r\n‸", (1, "in the ", True)),
        ("text", "in  the lo‸ng run", (0, "in the lo", True)),
        ("text", "a cafe\u0301‸", (0, "a café", True)),
        ("text", "See https://example.org/te‸", None),
        ("text", "Ask qzx@exa‸", None),
        ("markdown", "- One\n- ‸", (1, "", False)),
        ("markdown", "# Read the\n‸", (1, "", False)),
        ("markdown", "> in the\n> **lo‸**", (0, "in the lo", True)),
        ("markdown", "in [the ‸](/u)", (0, "in the ", True)),
        ("markdown", "the `a` ‸", (0, "the \ufffc ", True)),
        ("markdown", "the **long**‸", None),
        ("markdown", "the `lo‸`", None),
        ("markdown", "the `lo‸", None),
        ("markdown", "[a](/dc‸", None),
        ("markdown", "[@qz‸]", None),
        ("markdown", "```\n\n‸\n\n```", None),
        ("markdown", "---\ntitle: ‸\n---", None),
        ("latex", r"in the \emph{‸}", (0, "in the ", True)),
        ("latex", r"in the \emp‸", None),
        ("latex", r"\cite{qz‸", None),
        ("latex", "$a + ‸", None),
        ("latex", "a % the ‸", None),
        ("typst", "#figure(caption: [The ‸])", (0, "The ", True)),
        ("typst", "#figure(cap‸", None),
        ("html", '<p>a <a href="‸', None),
        ("gitcommit", "‸\n# On branch", (0, "", False)),
        ("mail", "> quoted ‸", None),
    ],
)
def test_the_cursor_is_in_prose_or_nowhere(language, source, expected):
    assert opened(source.replace("‸", ""), language).cursor(source.index("‸")) == expected


@pytest.mark.parametrize("language", ["text", "markdown", "latex"])
def test_an_edit_reads_only_its_own_paragraph(language, monkeypatch):
    document = opened("Some clean prose here.\n\n" * 2000, language)
    read, texts = passages.read, []
    monkeypatch.setattr(
        passages, "read", lambda text, *more: texts.append(text) or read(text, *more)
    )
    assert document.edit(24_000, 24_004, "More") == (1000, 1, ["More clean prose here."])
    assert texts == ["More clean prose here.\n\n"]


def test_closing_a_fence_brings_back_what_follows():
    document = opened("```\ncode\n\nOne.\n\nTwo.\n\nThree.")
    assert document.edit(9, 9, "```\n") == (0, 0, ["One.", "Two.", "Three."])


@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_the_end_of_a_long_document_is_read(separator):
    source = f"This is some clean prose.{separator}" * 40_000 + "We recieve it."
    document = opened(source)
    assert document.source_range(*find(document, "recieve")) == (len(source) - 11, len(source) - 4)


@pytest.mark.parametrize("stop", [".", ""])
def test_a_key_in_a_huge_paragraph_changes_only_a_part_of_it(stop):
    random = Random(0)
    words = ["a" * random.randint(1, 30) + stop * (random.random() < 0.1) for _ in range(20_000)]
    document = opened(" ".join(words), "text")
    assert max(map(len, document.paragraphs)) < 4_010
    assert " ".join(document.paragraphs).replace("\ufffc ", "").split() == words
    assert document.source_range(3, 2, 3)[0] > 6_000
    for offset in range(0, 300_000, 30_000):
        assert len(document.edit(offset, offset, "b").added) <= 3


def test_a_document_past_the_limit_is_refused_whole(monkeypatch):
    monkeypatch.setattr(prose, "MAX_CHARACTERS", 10)
    with pytest.raises(UserError, match="11 characters and the limit is 10"):
        opened("a" * 11)
    document = opened("Short.")
    with pytest.raises(UserError):
        document.edit(0, 0, "Too long. ")
    assert (document.source, document.paragraphs) == ("Short.", ["Short."])


@pytest.mark.parametrize("name", ["notes.txt", "notes.md"])
@pytest.mark.parametrize("blanks", ["", " ", " \t" * 20])
def test_an_unwrapped_line_is_a_paragraph_whatever_blanks_trail_it(name, blanks):
    line = "We walked on" + " and on" * 20 + "."
    source = f"{line}{blanks}\nThen it rained."
    assert Prose(source, format_for(name)).paragraphs == [line, "Then it rained."]
