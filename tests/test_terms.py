import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.spans import Spans
from ngram_lsp.terms import Terms

TERMS = Terms(
    (
        ("whitelist", "allowlist"),
        ("master branch", "main branch"),
        ("master", "primary"),
        ("github", "GitHub"),
        ("Internet", "internet"),
        ("e-mail", "email"),
        ("nodejs", "Node.js"),
        ("studio", "sound studio"),
        ("IT", "computing"),
        ("simply", ""),
        ("it's easy", ""),
    )
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add it to the whitelist.", [("whitelist", "allowlist")]),
        ("Whitelist it. WHITELIST", [("Whitelist", "Allowlist"), ("WHITELIST", "ALLOWLIST")]),
        ("the whitelist’s end, whitelist-based", [("whitelist", "allowlist")] * 2),
        ("whitelisted my_whitelist https://example.org/whitelist whitelist.txt", []),
        ("On The Master Branch", [("Master Branch", "Main Branch")]),
        ("the master. Branch out", [("master", "primary")]),
        ("GitHub, Github and github", [("Github", "GitHub"), ("github", "GitHub")]),
        ("Internet use grew. The internet, the Internet", [("Internet", "internet")]),
        ("E-mail me about NodeJS", [("E-mail", "Email"), ("NodeJS", "Node.js")]),
        ("a sound studio and a studio", [("studio", "sound studio")]),
        ("Ask IT about it", [("IT", "computing")]),
        ("It’s easy: simply go", [("It’s easy", ""), ("simply", "")]),
    ],
)
def test_uses(text, expected):
    assert [(text[use.start : use.end], use.preferred) for use in TERMS.uses(text)] == expected


def test_the_words_that_would_finish_a_term():
    anywhere = {"whitelist", "master", "nodejs", "studio", "simply"}
    assert TERMS.ruled_out_after("") == TERMS.ruled_out_after("An olive ") == anywhere
    assert TERMS.ruled_out_after("Push to the Master ") == anywhere | {"branch"}
    assert Terms(()).ruled_out_after("An olive ") == set()


RANGES = st.tuples(st.integers(0, 20), st.integers(1, 6)).map(lambda r: (r[0], r[0] + r[1]))


@given(st.lists(RANGES, max_size=6), RANGES)
def test_spans_agree_with_a_plain_search(ranges, asked):
    start, end = asked
    assert Spans(ranges).overlap(start, end) == any(a < end and start < b for a, b in ranges)
    assert Spans(ranges).contain(start, end) == any(a <= start and end <= b for a, b in ranges)
