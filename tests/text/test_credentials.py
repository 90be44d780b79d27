import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.markers import GAP
from ngram_lsp.text.credentials import (
    CUE_WORDS,
    all_redacted,
    ends_in_secret,
    looks_random,
    masked,
    redacted,
)


@pytest.mark.parametrize(
    "case",
    [
        "Laptop password: [kTwpzRmvqh]",
        "PASSWORD = [sunshine]",
        "The password is [sunshine], if you need it.",
        "The password for the old laptop is now [sunshine] and nothing else.",
        "My password's [tiger-lily].",
        "I changed my bank password to [sunshine].",
        "The password has been reset to [sunshine].",
        "Log in with the password “[open the door]” at once.",
        "Her passphrase is [my horse ate the staple]. Keep it.",
        "The password is [correct horse battery staple].",
        "pw - [sunshine]",
        "To get in, use the password [sunshine] when asked.",
        "The code for the safe is [sunshine].",
        "Router login: [admin / sunshine]",
        "Use the password manager. The code for the parser is short, and login is broken.",
        "user: ann, pass: [sunshine]",
        "API key: [sunshine]; door code: [moon]",
        "Use [sk-live-abcdefgh] there.",
        "Das WLAN-Passwort lautet [Sonnenschein].",
        "İyi password is [sunshine]",
        "The password is stored in the keychain, and the password is not shown.",
        "Send the password to Ann.",
        "The key is practice, and the secret is butter.",
        "Passwords are hard to remember.",
        "Password managers: a guide",
        "The compass is broken.",
    ],
)
def test_secrets_are_masked_and_nothing_else(case):
    text = re.sub(r"[\[\]]", "", case)
    assert masked(text) == re.sub(r"\[(.*?)\]", lambda secret: GAP * len(secret[1]), case)
    assert redacted(text) == re.sub(r"\[.*?\]", GAP, case)
    assert all_redacted(["İ é", text, "", text]) == ["İ é", redacted(text), "", redacted(text)]
    assert ends_in_secret(text) == case.endswith("]")


@given(st.lists(st.sampled_from([*CUE_WORDS, " ", " is ", ": ", "“", "'", ".", "x", "İ", " for "])))
def test_masking_moves_nothing(parts):
    text = "".join(parts)
    assert all(new in (old, GAP) for old, new in zip(text, masked(text), strict=True))


@pytest.mark.parametrize("link", [" is ", ": ", "s: ", " code is ", " number is ", "=", " “"])
def test_redacting_in_bulk_misses_no_cue(link):
    cues = [before + word for word in CUE_WORDS for before in ("", "api", "seed ", "mot de ")]
    texts = [case(f"{cue}{link}sunshine") for cue in cues for case in (str, str.upper)]
    assert all_redacted(texts) == list(map(redacted, texts)) != texts


def test_random_letters_are_told_from_names():
    assert all(map(looks_random, ["kTwpzRmvqh", "xkqjvbwzmr", "aBrtQozXmn"]))
    names = "PostgreSQL", "Hirschsprung", "McPherson", "Krzysztof", "OpenStreetMap", "Zorvane"
    assert not any(map(looks_random, names))
