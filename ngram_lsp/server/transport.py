"""Messages in and out of the process."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

_CONTENT_LENGTH = re.compile(rb"content-length:\s*(\d{1,9})\s*", re.IGNORECASE)
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def claim_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Private copies of standard input and output, out of reach of libraries and children."""
    # They last as long as the process: a thread may still be reading when it ends.
    streams = os.fdopen(os.dup(0), "rb", closefd=False), os.fdopen(os.dup(1), "wb", closefd=False)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return streams


@dataclass
class Writer:
    """Sends message bodies, and calls `close` if the editor has stopped reading."""

    stream: BinaryIO
    close: Callable[[], None]

    def write(self, data: bytes) -> None:
        try:
            self.stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self.stream.flush()
        except OSError:
            self.close()


def read_bodies(stream: BinaryIO) -> Iterator[str]:
    """The body of each message, until the stream ends."""
    length = None
    for line in stream:
        if header := _CONTENT_LENGTH.fullmatch(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield _decode(stream.read(length))
            length = None


def _decode(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        # Neovim passes on a buffer's stray bytes, and counts each as one unit.
        return _UNDECODED_BYTE.sub("?", body.decode(errors="surrogateescape"))
