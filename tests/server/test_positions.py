import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from ngram_lsp.server.positions import LineIndex, difference
from tests.server.editor import CODECS, position

texts = st.text("ab \r\n\f\v\x85\u2028é\u0301’🙂", max_size=12)


@pytest.mark.parametrize("encoding", CODECS)
@given(text=texts, edits=st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3), texts)))
def test_every_offset_converts_both_ways_after_any_edits(encoding, text, edits):
    lines = LineIndex(text, encoding)
    for start, length, new in edits[:6]:
        start, end = min(start, len(text)), min(start + length, len(text))
        text = text[:start] + new + text[end:]
        lines.follow(text, start, end)
    for offset in range(len(text) + 1):
        if not (offset and text.startswith("\r\n", offset - 1)):
            expected = position(text, offset, encoding)
            assert lines.range(offset, offset) == {"start": expected, "end": expected}
            assert lines.offset(Position(**expected)) == offset


@pytest.mark.parametrize(
    ("text", "line", "character", "offset"),
    [
        ("ab\r\ncd", 0, 99, 2),
        ("ab\ncd", 1, 99, 5),
        ("ab\ncd", 7, 0, 5),
        ("🙂\n", 1, 0, 2),
        ("a🙂b", 0, 2, 1),
        ("", 0, 3, 0),
    ],
)
def test_a_position_outside_the_text_means_the_nearest_inside(text, line, character, offset):
    assert LineIndex(text, "utf-16").offset(Position(line, character)) == offset


@given(texts, texts, texts, texts)
def test_difference_is_a_smallest_edit(head, old, new, tail):
    before, after = head + old + tail, head + new + tail
    start, end, text = difference(before, after)
    assert before[:start] + text + before[end:] == after
    assert 0 <= end - start <= len(old)
