"""The model file: a checked header, then raw little-endian arrays that are mapped, not read."""

import json
import math
import mmap
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ngram_lsp.arrays import Array
from ngram_lsp.errors import UserError
from ngram_lsp.files import replacing

Sections = Mapping[str, Mapping[str, Array]]

MAGIC = b"NGRAMLSP"
VERSION = 1
_PREAMBLE = struct.Struct("<8sII")  # magic, version, length of the JSON header
_ALIGNMENT = 64


def write_sections(
    path: Path, meta: Mapping[str, Any], sections: Sections, mode: int | None = None
) -> None:
    index: dict[str, dict[str, Any]] = {}
    size = 0
    for section, arrays in sections.items():
        index[section] = {}
        for name, array in arrays.items():
            index[section][name] = [array.dtype.str, array.shape, size]
            size += array.nbytes + -array.nbytes % _ALIGNMENT
    header = json.dumps({"meta": meta, "sections": index, "size": size}).encode()
    header += b" " * (-(_PREAMBLE.size + len(header)) % _ALIGNMENT)
    with replacing(path, mode) as file:
        file.write(_PREAMBLE.pack(MAGIC, VERSION, len(header)) + header)
        for arrays in sections.values():
            for array in arrays.values():
                file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
                file.write(bytes(-array.nbytes % _ALIGNMENT))


def read_sections(path: Path) -> tuple[dict[str, Any], Sections]:
    with path.open("rb") as file:
        preamble = file.read(_PREAMBLE.size)
        if len(preamble) < _PREAMBLE.size or not preamble.startswith(MAGIC):
            raise UserError(f"{path} is not a model; make one with `ngram-lsp train -o`.")
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    _, version, header_length = _PREAMBLE.unpack(preamble)
    if version > VERSION:
        raise UserError(f"{path} was made by a newer ngram-lsp; upgrade to open it.")
    start = _PREAMBLE.size + header_length
    try:
        header = json.loads(data[_PREAMBLE.size : start])
        if start + header["size"] != len(data):
            raise ValueError
        return header["meta"], {
            section: {
                name: np.frombuffer(data, dtype, math.prod(shape), start + offset).reshape(shape)
                for name, (dtype, shape, offset) in arrays.items()
            }
            for section, arrays in header["sections"].items()
        }
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is cut short or damaged; train or install it again.") from error
