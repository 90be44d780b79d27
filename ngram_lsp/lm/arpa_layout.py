"""The outline of an ARPA file: its headings, and the runs of lines between them."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.lm.options import MAX_ORDER

_BLOCK = 1 << 20  # also the longest line
_LARGEST_EXPANSION = 100  # ARPA text packs to about a third of its size
_HEADING = re.compile(rb"\n[ \t]*+(\\[^\n]*)")
_FILLED_LINE = re.compile(rb"\n(?=[ \t\r\v\f]*+\S)")
_IRSTLM_VARIANT = re.compile(rb"\s*+([iq]ARPA)\b")
_DECLARATION = re.compile(rb"ngram\s+(\d{1,3})\s*=\s*(\d{1,18})")


class Run(NamedTuple):
    """Lines under one heading. A line feed comes before each, not after."""

    order: int
    line: int  # the number of the first
    text: bytes


def fault(path: Path, line: int, what: str) -> UserError:
    return UserError(f"{path}, line {line}: {what}; export or copy the ARPA file again.")


def declared_counts(path: Path) -> list[int]:
    """How many n-grams there are of each order, once a quick count of lines bears them out."""
    declared: list[int] = []
    order = found = 0
    for run in runs(path):
        if run.order == 0:
            _declare(path, run, declared)
            continue
        if run.order != order:
            if not declared:
                raise fault(path, run.line, "no counts follow \\data\\")
            if order and found < declared[order - 1]:
                promised = f"{declared[order - 1]} {order}-grams are declared"
                raise fault(path, run.line, f"{promised} but only {found} come before this")
            if order == len(declared) and run.order < 0:
                break
            if order == len(declared) or run.order != order + 1:
                due = "\\end\\" if order == len(declared) else f"\\{order + 1}-grams:"
                raise fault(path, run.line, f"expected {due}")
            order, found = run.order, 0
        room = declared[order - 1] - found
        found += len(_FILLED_LINE.findall(run.text))
        if found > declared[order - 1]:
            excess = list(_FILLED_LINE.finditer(run.text))[room].start()
            line = run.line + run.text.count(b"\n", 0, excess)
            raise fault(path, line, f"more {order}-grams than the {declared[order - 1]} declared")
    return declared


def _declare(path: Path, run: Run, declared: list[int]) -> None:
    for line, text in enumerate(run.text.split(b"\n")[1:], run.line):
        if not text.strip():
            continue
        match = _DECLARATION.fullmatch(text.strip())
        if not match or int(match[1]) != len(declared) + 1:
            raise fault(path, line, f"expected ngram {len(declared) + 1}=COUNT")
        if len(declared) == MAX_ORDER:
            raise UserError(f"{path}, line {line}: the highest order allowed is {MAX_ORDER}.")
        declared.append(int(match[2]))


def runs(path: Path) -> Iterator[Run]:
    """The order is 0 under `\\data\\` and -1 at `\\end\\`. A heading is itself an empty run."""
    order, line = None, 1
    for block in _blocks(path):
        if order is None and (variant := _IRSTLM_VARIANT.match(block)):
            raise UserError(
                f"{path} is IRSTLM's {variant[1].decode()}, whose numbers are not ARPA's; "
                "convert it with `compile-lm --text=yes`."
            )
        for place, text in enumerate(_HEADING.split(block)):
            if place % 2 == 0:
                if order is not None:
                    yield Run(order, line, text)
                line += text.count(b"\n")
                continue
            heading = text.strip()
            if order is None:
                order = 0 if heading == b"\\data\\" else None
            elif heading == b"\\end\\":
                yield Run(-1, line, b"")
                return
            elif match := re.fullmatch(rb"\\([1-9]\d{0,2})-grams:", heading):
                order = int(match[1])
                yield Run(order, line, b"")
            else:
                raise fault(path, line, "this heading is cut off or unknown")
            line += 1
        if order is None:
            break
    if order is None:
        raise UserError(f"{path} is not a model or an ARPA file; make one with `ngram-lsp train`.")
    raise fault(path, line - 1, "the file is cut off before \\end\\")


def opening(path: Path) -> bytes:
    """The first megabyte or so, unpacked. Empty if the file cannot be read as lines."""
    try:
        return next(_blocks(path), b"")[1:]
    except UserError:
        return b""


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        line, left = 1, 16 * _BLOCK + _LARGEST_EXPANSION * path.stat().st_size
        try:
            while block := file.read(_BLOCK):
                rest = file.readline(_BLOCK)
                block = block.removeprefix(codecs.BOM_UTF8) + rest
                yield b"\n" + block.removesuffix(b"\n")
                line, left = line + block.count(b"\n"), left - len(block)
                if len(rest) == _BLOCK:
                    raise fault(path, line, "this line is over a megabyte long")
                if left < 0:
                    raise UserError(f"{path} unpacks to over 100 times its size; unpack it first.")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise fault(path, line, "the packed data is cut off or damaged after here") from error
