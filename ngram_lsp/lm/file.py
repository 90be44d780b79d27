"""The model file: a checked header, then raw little-endian arrays that are mapped, not read."""

import json
import math
import mmap
import re
import struct
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.errors import UserError
from ngram_lsp.files import Output

Sections = Mapping[str, Mapping[str, Array]]

MAGIC = b"NGRAMLSP"
VERSION = 1
_PREAMBLE = struct.Struct("<8sIII")  # magic, version, length and CRC-32 of the JSON header
_ALIGNMENT = 64
_CHECKED_BYTES = 4 << 20  # of each array; reading more would slow every start
_PLAIN_TYPE = re.compile(r"[<|][biuf][1248]")


@dataclass(frozen=True)
class Stream:
    """A section whose arrays arrive in pieces, each array's in order."""

    plan: Mapping[str, tuple[np.dtype[Any], tuple[int, ...]]]
    pieces: Iterable[tuple[str, Array]]

    @classmethod
    def of(cls, arrays: "Mapping[str, Array] | Stream") -> "Stream":
        if isinstance(arrays, Stream):
            return arrays
        return cls({name: (a.dtype, a.shape) for name, a in arrays.items()}, arrays.items())

    def collect(self) -> dict[str, Array]:
        arrays = {name: np.empty(shape, dtype) for name, (dtype, shape) in self.plan.items()}
        rest = dict(arrays)
        for name, piece in self.pieces:
            rest[name][: len(piece)] = piece
            rest[name] = rest[name][len(piece) :]
        return arrays


@dataclass
class _Slot:
    """Where an array goes in the file, and how much of it is there."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    offset: int
    written: int = 0
    checksum: int = 0

    def entry(self) -> list[Any]:
        # The checksum has a fixed width, so that the header's length is known beforehand.
        return [self.dtype.str, self.shape, self.offset, f"{self.checksum:08x}"]


def write_sections(
    path: Path,
    meta: Mapping[str, Any],
    sections: Mapping[str, Mapping[str, Array] | Stream],
    mode: int | None = None,
) -> None:
    streams = {section: Stream.of(arrays) for section, arrays in sections.items()}
    slots: dict[str, dict[str, _Slot]] = {section: {} for section in streams}
    size = 0
    for section, stream in streams.items():
        for name, (dtype, shape) in stream.plan.items():
            slots[section][name] = _Slot(dtype.newbyteorder("<"), shape, size)
            size += dtype.itemsize * math.prod(shape)
            size += -size % _ALIGNMENT

    def header() -> bytes:
        contents = {"meta": meta, "sections": slots, "size": size}
        text = json.dumps(contents, default=_Slot.entry).encode()
        text += b" " * (-(_PREAMBLE.size + len(text)) % _ALIGNMENT)
        return _PREAMBLE.pack(MAGIC, VERSION, len(text), zlib.crc32(text)) + text

    start = len(header())
    with MODEL_FILE.writing(path, mode) as file:
        file.truncate(start + size)
        for section, stream in streams.items():
            for name, piece in stream.pieces:
                slot = slots[section][name]
                data = np.ascontiguousarray(piece, slot.dtype).reshape(-1).view(np.uint8).data
                checked = data[: max(_CHECKED_BYTES - slot.written, 0)]
                slot.checksum = zlib.crc32(checked, slot.checksum)
                file.seek(start + slot.offset + slot.written)
                slot.written += file.write(data)
        file.seek(0)
        file.write(header())


def damaged(path: Path) -> UserError:
    return UserError(f"{path} is cut short or damaged; train or install it again.")


def is_model_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


MODEL_FILE = Output("a model", is_model_file)


def fingerprint(path: Path) -> int:
    """The checksum of the header, which holds the shape and checksum of every array."""
    with path.open("rb") as file:
        return int(_PREAMBLE.unpack(file.read(_PREAMBLE.size))[-1])


def read_sections(path: Path) -> tuple[dict[str, Any], Sections]:
    if not is_model_file(path):
        raise UserError(f"{path} is not a model; make one with `ngram-lsp train -o`.")
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    try:
        _, version, header_length, checksum = _PREAMBLE.unpack_from(data)
        if version > VERSION:
            raise UserError(f"{path} was made by a newer ngram-lsp; upgrade to open it.")
        start = _PREAMBLE.size + header_length
        text = memoryview(data)[_PREAMBLE.size : start]
        if version < 1 or zlib.crc32(text) != checksum:
            raise damaged(path)
        header = json.loads(bytes(text))
        if start + header["size"] != len(data):
            raise damaged(path)
        body = memoryview(data)[start:]
        return dict(header["meta"]), {
            section: {name: _mapped(body, *entry) for name, entry in arrays.items()}
            for section, arrays in header["sections"].items()
        }
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
        struct.error,
    ) as error:
        raise damaged(path) from error


def _mapped(body: memoryview, dtype: str, shape: list[int], offset: int, checksum: str) -> Array:
    if not _PLAIN_TYPE.fullmatch(dtype) or min(shape, default=0) < 0:
        raise ValueError
    array = np.frombuffer(body, dtype, math.prod(map(int, shape)), offset)
    if zlib.crc32(array.view(np.uint8)[:_CHECKED_BYTES].data) != int(checksum, 16):
        raise ValueError
    return array.reshape(shape)
