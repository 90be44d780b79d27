import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.text.tokens import Tokenizer, fold, is_word


def keys(*paragraphs):
    tokenizer = Tokenizer({"approx", "mr"})
    return " ".join(tokenizer.keys[form] for form in tokenizer.read(paragraphs).forms)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She couldn’t find the cook's ‘best’ pan", "she couldn't find the cook's “ best ” pan"),
        ('He said "no"--twice...', "he said “ no ” — twice …"),
        ("A well-known and/or odd - one", "a well - known and / or odd — one"),
        ("1,200.50 in the 1990s, 3rd 10-year", "<num> in the <num> , <num> <num> - year"),
        ("See https://example.org/teh, (www.a.org) a@b.org", "see <gap> , ( <gap> ) <gap>"),
        ("qZ81-xx7 snake_case a.txt /usr/bin --dry-run f() @me", "<gap> " * 6 + "<gap>"),
        ("xkQpZrTwAbCd GitHub \ufffcs", "<gap> github <gap>"),
        ("was <s>ten</s> <unk>", "was < s > ten < / s > < unk >"),
        ("🙂 ﬁne Straße हिन्दी co\u00adoperate", "🙂 fine straße हिन्दी cooperate"),
        (unicodedata.normalize("NFD", "naïve café"), "naïve café"),
    ],
)
def test_tokens(text, expected):
    assert keys(text) == f"<s> {expected} </s>"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Bring approx. ten cups, e.g. the blue ones.", 1),
        ("We sell nails, glue, etc. Nobody complains.", 2),
        ("We sell nails, etc. and glue.", 1),
        ("Mr. J. Smith left. He was late! Why?", 3),
        ("“Stop!” he said. “Now.” We did.", 3),
        ("we went there. it was fine", 2),
    ],
)
def test_sentences(text, sentences):
    assert keys(text).count("</s>") == sentences


def test_no_sentence_runs_into_the_next_paragraph():
    assert keys("Read the", "", "end") == "<s> read the </s> <s> end </s>"


@given(st.lists(st.text("aB1 .'’\"-—/:\u0301\u200b\u2028🙂\ufffc(", max_size=30), max_size=4))
def test_offsets_are_ordered_and_cut_out_the_words(paragraphs):
    tokenizer = Tokenizer()
    tokens = tokenizer.read(paragraphs, offsets=True)
    for paragraph, first, last in zip(paragraphs, tokens.bounds, tokens.bounds[1:], strict=False):
        reached = 0
        for i in range(first, last):
            assert reached <= tokens.starts[i] <= tokens.ends[i] <= len(paragraph)
            reached = tokens.ends[i]
            if is_word(key := tokenizer.keys[tokens.forms[i]]):
                assert fold(paragraph[tokens.starts[i] : tokens.ends[i]]) == key
    assert keys(*paragraphs).split() == " ".join(map(keys, paragraphs)).split()
