from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.text import numbering
from ngram_lsp.text.chunks import split_chunk
from ngram_lsp.text.numbering import Numbering
from ngram_lsp.text.tokens import Tokenizer
from ngram_lsp.text.units import Characters, Pretokenized

PARTS = ["a", "abcdefg", "é", "\0", "🙂", "\udc80", " ", " ", "\t", "\n", "\xa0", "\x1c"]
texts = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)


def tokens_of(splitter, paragraphs):
    return " ".join(splitter.keys[form] for form in splitter.read(paragraphs).forms)


def test_numbering_in_bulk_is_the_same_as_splitting(monkeypatch):
    monkeypatch.setattr(numbering, "_IN_BULK_FROM", 0)
    monkeypatch.setattr(numbering, "_CACHE_BITS", 3)
    chunks = []
    numbers = Numbering(chunks.append)

    @given(st.lists(texts))
    def check(paragraphs):
        found, bounds = numbers.of_paragraphs(paragraphs * 2)
        for paragraph, start, stop in zip(paragraphs * 2, bounds[:-1], bounds[1:], strict=True):
            assert [chunks[number] for number in found[start:stop]] == paragraph.split()

    check()
    assert len(chunks) == len(set(chunks))


@given(st.lists(st.sampled_from([*"awsXé19.,-'’\"(/:…²\u0301", "www.", "://"]), min_size=1))
def test_chunks_of_one_shape_each_keep_their_own_tokens(parts):
    chunk, tokenizer = "".join(parts), Tokenizer()
    for each in chunk.translate(str.maketrans("awsX1", "zqeB7")), chunk:
        read = tokenizer.read([each], offsets=True)
        keys = [tokenizer.keys[form] for form in read.forms]
        assert list(zip(read.starts, read.ends, keys, strict=True))[1:-1] == split_chunk(each)


def test_pretokenized_lines_are_untouched_and_markers_in_them_are_unknown_words():
    read = tokens_of(Pretokenized(), ["The  cat,\r\n\n<s> 3 </s>"])
    assert read == "<s> The cat, </s> <s> </s> <s> <unk> 3 <unk> </s>"


def test_characters_are_plain_letters_and_single_spaces():
    assert tokens_of(Characters(), ["Café, 3 it’s!", "42"]) == "<s> c a f e _ i t s </s>"
