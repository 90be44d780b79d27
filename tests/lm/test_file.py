import json
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import Stream, read_sections, write_sections
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import Model, save_weights
from tests.lm.samples import exercise, sample_model


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "good.ngram"
    sample_model(order=3).save(path)
    return path.read_bytes()


def open_bytes(folder, data):
    path = folder / f"{zlib.crc32(data)}-bad.ngram"  # a mapped file must not be written over
    if not path.exists():
        path.write_bytes(data)
    return load_model(path)


def with_header(data, change):
    """The file with another header, and the right checksum for it."""
    stop = 20 + struct.unpack_from("<I", data, 12)[0]
    header = json.loads(data[20:stop])
    change(header)
    text = json.dumps(header).encode()
    return data[:12] + struct.pack("<II", len(text), zlib.crc32(text)) + text + data[stop:]


def test_a_model_comes_back_as_it_was_saved(tmp_path):
    model, path = sample_model(order=3, smoothing="backoff"), tmp_path / "model.ngram"
    model.save(path)
    opened, ids = Model.open(path), np.array([0, 5, 60, 3, 3, 1])
    assert (opened.vocabulary.words, opened.meta) == (model.vocabulary.words, model.meta)
    assert np.array_equal(opened.table.score(ids).log10, model.table.score(ids).log10)


def test_arrays_are_stored_little_endian_whatever_the_machine(tmp_path):
    write_sections(tmp_path / "model", {}, {"s": {"a": np.array([[1, 2], [3, 4]], ">i4").T}})
    array = read_sections(tmp_path / "model")[1]["s"]["a"]
    assert (array.dtype.str, array.tolist()) == ("<i4", [[1, 3], [2, 4]])


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_halfway_leaves_the_old_model_and_nothing_else(tmp_path, failure):
    def pieces():
        yield "a", np.arange(5)
        raise failure

    path = tmp_path / "model.ngram"
    write_sections(path, {}, {})
    old = path.read_bytes()
    with pytest.raises(type(failure)):
        write_sections(path, {}, {"s": Stream({"a": (np.dtype(int), (10,))}, pieces())})
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a model"),
        (lambda data: b"\x80\x04 a pickle", "not a model"),
        (lambda data: data[:10], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\0", "damaged"),
        (lambda data: data[:8] + b"\2" + data[9:], "newer"),
        (lambda data: data.replace(b"rd1\n", b"rd2\n"), "damaged"),
        (lambda data: data.replace(b'"order": 3', b'"order": 4'), "damaged"),
        (lambda data: with_header(data, lambda h: h["sections"].pop("ngrams")), "damaged"),
        (lambda data: with_header(data, lambda h: h["meta"].update(abbreviations=3)), "damaged"),
    ],
)
def test_a_bad_file_is_named_with_its_remedy(tmp_path, data, damage, message):
    with pytest.raises(UserError, match=f"bad.ngram .*{message}.*; "):
        open_bytes(tmp_path, damage(data))


def test_a_folder_is_not_a_model(tmp_path):
    with pytest.raises(UserError, match="not a file"):
        load_model(tmp_path)


VALUES = st.sampled_from(
    [None, -1, 0, 64, 2**70, 1.5, "|O", "<f8", "<i4", [], [-1], [2**40], [0], {}]
)


@settings(max_examples=150)
@given(st.integers(0, 9), st.integers(0, 3), VALUES)
def test_a_lying_header_gives_a_message_or_a_working_model(
    tmp_path_factory, data, array, field, value
):
    def change(header):
        list(header["sections"]["ngrams"].values())[array][field] = value

    try:
        exercise(open_bytes(tmp_path_factory.getbasetemp(), with_header(data, change)))
    except UserError as error:
        assert "damaged" in str(error)


def test_damage_too_deep_for_the_checksums_cannot_crash_a_query():
    model = sample_model(order=3)
    for level in model.table.levels:
        np.random.default_rng(0).shuffle(level.keys)
    exercise(model)


def test_weights_are_read_from_beside_their_tables_and_saved_with_them(tmp_path):
    tables, whole = tmp_path / "tables.ngram", tmp_path / "whole.ngram"
    sample_model(order=3).save_tables(tables)
    with pytest.raises(UserError, match=r"needs its weights, tables\.weights"):
        Model.open(tables)
    save_weights(tables, {"fitted": {"a": np.arange(3)}})
    Model.open(tables).save(whole)
    assert Model.open(whole).sections["fitted"]["a"].tolist() == [0, 1, 2]


def test_weights_fitted_for_other_tables_are_refused(tmp_path):
    tables = tmp_path / "tables.ngram"
    sample_model(order=3).save_tables(tables)
    save_weights(tables, {"fitted": {"a": np.arange(3)}})
    sample_model(order=2).save_tables(tables)
    with pytest.raises(UserError, match="fitted for other tables"):
        Model.open(tables)
    assert "fitted" not in Model.open(tables, with_weights=False).sections
