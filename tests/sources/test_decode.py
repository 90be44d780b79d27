import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.errors import UserError
from ngram_lsp.sources import decode as module
from ngram_lsp.sources.decode import decode, decode_blocks

SAVED_AS = [
    ("", "utf-8"),
    ("\ufeff", "utf-8"),
    ("\ufeff", "utf-16-le"),
    ("\ufeff", "utf-16-be"),
    ("", "cp1252"),
]


@pytest.mark.parametrize(("bom", "encoding"), SAVED_AS)
@pytest.mark.parametrize("text", ["", "€", "A naïve “café”.\r\n", '<meta charset="koi8-r"> é'])
def test_text_comes_back_and_is_saved_the_same_way(text, bom, encoding):
    data = (bom + text).encode(encoding)
    decoded = decode(data)
    assert decoded.text == text
    assert decoded.encode(text) == data


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")))
def test_valid_utf_8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()).text == text


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0", b"a\0b\0", b"\x81\x8d\x8f"])
def test_binary_is_refused(data):
    with pytest.raises(UserError, match="not text"):
        decode(data)


@pytest.mark.xfail(reason="charset-normalizer takes a mix of encodings for Windows-1252")
def test_damaged_utf_8_is_not_misread_as_windows_1252():
    with pytest.raises(UserError, match="stray byte after 'A café, na'"):
        decode("A café, ".encode() + "naïve".encode("cp1252"))


@pytest.mark.parametrize(("bom", "encoding"), SAVED_AS[:4])
def test_blocks_are_whole_lines(bom, encoding, monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 7)
    text = "Ċ has a line feed’s byte 🙂\r\n" * 5
    blocks = list(decode_blocks(io.BytesIO((bom + text).encode(encoding))))
    assert blocks == text.splitlines(keepends=True)


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(module, "_BLOCK", 7)
    monkeypatch.setattr(module, "LONGEST_LINE", 100)
    with pytest.raises(UserError, match="has a line of over"):
        list(decode_blocks(io.BytesIO(b"a" * 200)))
