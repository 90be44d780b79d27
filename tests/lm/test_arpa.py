import gzip
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_lsp.errors import UserError
from ngram_lsp.lm import arpa_layout
from ngram_lsp.lm.arpa_writer import write_arpa
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.options import SMOOTHINGS
from ngram_lsp.lm.quantising import quantise
from tests.lm.samples import ARPA, exercise, sample_model
from tests.lm.textbook import stream, zipfian


def load(tmp_path, data):
    (tmp_path / "tiny.arpa").write_bytes(data)
    return load_model(tmp_path / "tiny.arpa")


@pytest.mark.parametrize("name", ["model.arpa", "model.arpa.gz"])
@pytest.mark.parametrize("smoothing", sorted(set(SMOOTHINGS) - {"mle", "backoff"}))
def test_round_trip(tmp_path, smoothing, name, monkeypatch):
    monkeypatch.setattr(arpa_layout, "_BLOCK", 3000)
    model = sample_model(order=4, smoothing=smoothing)
    write_arpa(model, tmp_path / name)
    loaded, ids = load_model(tmp_path / name), stream(zipfian(9, 50, model.table.size))
    assert loaded.vocabulary.words == model.vocabulary.words
    assert loaded.table.score(ids).log10 == pytest.approx(model.table.score(ids).log10, abs=1e-5)


def test_a_quantised_model_exports(tmp_path):
    model = sample_model(order=3)
    model = type(model)(model.vocabulary, quantise(model.table))
    write_arpa(model, tmp_path / "model.arpa")
    loaded, ids = load_model(tmp_path / "model.arpa"), stream(zipfian(9, 50, model.table.size))
    assert loaded.table.score(ids).log10 == pytest.approx(model.table.score(ids).log10, abs=1e-5)


@pytest.mark.parametrize("smoothing", ["mle", "backoff"])
def test_what_arpa_cannot_express_is_refused(tmp_path, smoothing):
    with pytest.raises(UserError, match=f"cannot express.*{smoothing}"):
        write_arpa(sample_model(smoothing=smoothing), tmp_path / "model.arpa")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "variant",
    [
        ARPA,
        ARPA.replace(b"\n", b"\r\n"),
        ARPA.replace(b"\t", b"  "),
        ARPA.replace(b"<unk>", b"<UNK>"),
        b"\xef\xbb\xbf" + ARPA.strip(),
        b"Made by another toolkit\n\n" + ARPA,
        gzip.compress(ARPA, mtime=0),
    ],
    ids=range(7),
)
def test_harmless_variants_score_alike(tmp_path, variant):
    model = load(tmp_path, variant)
    ids = model.vocabulary.ids(["<s>", "rain", "fell", "rain", "hail", "</s>"])
    expected = [0, -0.2, -0.05, -0.15 - 0.25 - 0.5, -0.3 - 1.5, -0.7]
    assert model.table.score(ids).log10 == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        (b"ngram 2=3", b"ngram 2=999999999999999", 18, "only 3"),
        (b"ngram 2=3", b"ngram 2=2", 16, "more 2-grams"),
        (b"ngram 2=3", b"ngram 2=-3", 3, "ngram 2=COUNT"),
        (b"ngram 3=1\n", b"", 17, "expected .end"),
        (b"\\2-grams", b"\\3-grams", 13, "expected .2-grams"),
        (b"-0.4\train fell", b"x\train fell", 15, "not the log10"),
        (b"-0.4\train fell", b"nan\train fell", 15, "not the log10"),
        (b"-0.4\train fell", b"0.4\train fell", 15, "not the log10"),
        (b"-0.15", b"inf", 15, "not a back-off"),
        (b"fell </s>", b"fell", 16, "2 word"),
        (b"fell </s>", b"fell down", 16, "no 1-gram"),
        (b"fell </s>", b"rain fell", 16, "repeated"),
        (b"<s> rain fell", b"<s> fell rain", 19, "no 2-gram"),
        (b"\tfell\t", b"\tf\xe9ll\t", 11, "not UTF-8"),
    ],
)
def test_faults_are_reported_by_line(tmp_path, old, new, line, reason):
    with pytest.raises(UserError, match=f"tiny.arpa, line {line}: .*{reason}"):
        load(tmp_path, ARPA.replace(old, new))


@pytest.mark.parametrize("data", [ARPA.strip(), gzip.compress(ARPA)], ids=["plain", "gzipped"])
def test_a_file_cut_off_anywhere_is_refused(tmp_path, data):
    for length in range(len(data)):
        with pytest.raises(UserError, match=r"tiny\.arpa(, line \d+:| is not a model)"):
            load(tmp_path, data[:length])


def test_a_gzip_bomb_is_refused(tmp_path):
    with pytest.raises(UserError, match="100 times"):
        load(tmp_path, gzip.compress(ARPA[:60] + (b" " * 9999 + b"\n") * 3000))


def test_a_model_without_an_unknown_word_scores_it_as_kenlm_does(tmp_path):
    model = load(tmp_path, ARPA.replace(b"-1.5\t<unk>\n", b"").replace(b"1=5", b"1=4"))
    assert model.table.score(np.array([2])).log10 == [-100]


FIELDS = re.split(rb"(\s)", ARPA)


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.integers(0, len(FIELDS) - 1), st.sampled_from(FIELDS) | st.binary(max_size=4), max_size=3
    )
)
def test_any_damage_gives_a_message_or_a_working_model(tmp_path_factory, changes):
    data = b"".join(changes.get(place, field) for place, field in enumerate(FIELDS))
    try:
        exercise(load(tmp_path_factory.getbasetemp(), data))
    except UserError as error:
        assert "tiny.arpa" in str(error)


@pytest.mark.parametrize("variant", [b"iARPA", b"qARPA 2 256 256"])
def test_irstlms_own_formats_are_refused(tmp_path, variant):
    with pytest.raises(UserError, match="IRSTLM"):
        load(tmp_path, variant + b"\n\n" + ARPA)
