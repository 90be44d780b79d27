"""Array types, and the ragged-array idioms that NumPy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]


def bounds_of(lengths: Ints) -> Ints:
    """Where each of several runs laid end to end starts, then where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Every `range(start, start + length)`, laid end to end."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def among(values: Ints, members: Ints) -> Bools:
    """`np.isin` for small members from zero up, such as ids and positions, and far quicker."""
    is_member = np.zeros(members.max(initial=0) + 3, bool)  # both ends stay false, for clipping
    is_member[members + 1] = True
    return is_member.take(values + 1, mode="clip")


def distinct(values: Ints) -> Ints:
    """`np.unique` without its overhead, which includes importing `numpy.ma`."""
    ascending = np.sort(values)
    is_first = ascending != before(ascending)
    is_first[:1] = True
    firsts: Ints = ascending[is_first]
    return firsts


def pack_strings(strings: "list[str] | tuple[str, ...]") -> Array:
    """Strings without line feeds, as bytes that a model file can hold."""
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


def unpack_strings(packed: Array) -> list[str]:
    return packed.tobytes().decode(errors="replace").split("\n")[:-1]


def before(values: Array) -> Array:
    """Each entry's predecessor; the first gets the last."""
    return np.concatenate([values[-1:], values[:-1]])


def after(values: Array) -> Array:
    """Each entry's successor; the last gets the first."""
    return np.concatenate([values[1:], values[:1]])


def draw(weights: Floats, rng: "np.random.Generator") -> int:
    """An index, each as likely as its weight."""
    running = weights.cumsum()
    return int(running.searchsorted(rng.random() * running[-1], "right"))
