"""The bodies of e-mail messages, and which of them the writer wrote."""

import codecs
import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from email import message_from_bytes, policy
from email.message import Message
from email.utils import getaddresses
from fnmatch import fnmatchcase
from typing import IO, NamedTuple

from ngram_lsp.errors import UserError
from ngram_lsp.sources.decode import decode
from ngram_lsp.sources.streams import LARGEST_DOCUMENT, read_whole

REMEDY = "name your own address with --from"

_BOMS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From .*\d:\d\d|From -?\s*$")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_QUOTED_HTML = re.compile(
    r"<blockquote|<div[^<>]{0,200}"
    r"(?:gmail_quote|gmail_signature|yahoo_quoted|moz-cite-prefix|moz-signature|divRplyFwdMsg)",
    re.IGNORECASE,
)
_OFTEN_WRONG = None, "us-ascii", "iso-8859-1", "unknown-8bit"
_LONGEST_SUBJECT = 2000
_APPLE_LENGTH = re.compile(rb"(\d{1,12}) *\n")  # of the message, which a property list follows
_SUBJECT_TAGS = re.compile(r"^(?:\s*+(?:\w{2,3}:|\[[^\[\]]*+\]))++")


class Letter(NamedTuple):
    """What the sender of a message wrote."""

    number: int  # in its mailbox
    subject: str
    body: str
    is_html: bool
    is_encoded: bool  # so that the body cannot be read where it stands in the file


def read_message(stream: IO[bytes], senders: Sequence[str]) -> Letter:
    """`senders` match the writer's addresses. With none, delivered mail is someone else's."""
    data = read_whole(stream)
    if length := _APPLE_LENGTH.match(data):
        data = data[length.end() :][: int(length[1])]
    message = _parse((decode(data).text.encode() if data.startswith(_BOMS) else data).lstrip())
    if not (_is_from(message, senders) if senders else not _was_delivered(message)):
        raise UserError(f"mail from {_sender(message) or 'someone else'}; if it is yours, {REMEDY}")
    return _letter(message, 1)


def read_mailbox(
    stream: IO[bytes], senders: Sequence[str], note: Callable[[str], None]
) -> Iterator[Letter]:
    total = others = damaged = 0
    for data in _messages(stream):
        total += 1
        if not _is_from(_headers(data), senders):
            others += 1
            continue
        try:
            yield _letter(_parse(_ESCAPED_FROM.sub(rb"\1", data)), total)
        except UserError:
            damaged += 1
    if others == total:
        raise UserError(f"holds no mail from {', '.join(senders)}; {REMEDY}")
    if others:
        note(f"{others:,} of its {total:,} messages, which are not from {', '.join(senders)}")
    if damaged:
        note(f"{damaged:,} of its {total:,} messages, which are damaged")


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """The standard library's `mailbox` cannot read a compressed file."""
    message: bytearray | None = None
    while line := stream.readline(1 << 20):
        if _SEPARATOR.match(line):
            if message:
                yield bytes(message)
            message = bytearray()
        elif message is None:
            if line.strip():
                raise UserError("not a mailbox: it does not start with a `From ` line")
        elif len(message) < LARGEST_DOCUMENT:  # only attachments run on so far
            message += line
    if message is None:
        raise UserError("holds no mail")
    yield bytes(message)


def owner_of(mailbox: IO[bytes]) -> str:
    """The one address that the most messages are from or to."""
    parties: Counter[str] = Counter()
    writers = set()
    for message in map(_headers, _messages(mailbox)):
        recipients = _addresses(message, "to", "cc", "bcc", "delivered-to")
        parties.update({_sender(message), *recipients})
        if not _was_delivered(message):
            writers.add(_sender(message))
    most = max(parties.values())
    likeliest = {address for address, count in parties.items() if count == most}
    if len(likeliest) > 1:
        likeliest &= writers
    if len(likeliest) != 1:
        raise UserError(f"it is not clear whose mailbox this is; {REMEDY}")
    return likeliest.pop()


def _parse(data: bytes) -> Message:
    try:
        return message_from_bytes(data)
    except RecursionError as error:
        raise UserError("its parts are nested too deeply") from error


def _headers(data: bytes) -> Message:
    return _parse(_END_OF_HEADERS.split(data, maxsplit=1)[0])


def _addresses(message: Message, *headers: str) -> list[str]:
    values = [str(value) for header in headers for value in message.get_all(header, [])]
    try:
        return [address.lower() for _, address in getaddresses(values) if address]
    except RecursionError:  # comments inside comments
        return []


def _sender(message: Message) -> str:
    return next(iter(_addresses(message, "from")), "")


def _is_from(message: Message, senders: Sequence[str]) -> bool:
    sender = _sender(message)
    return any(fnmatchcase(sender, pattern.lower()) for pattern in senders)


def _was_delivered(message: Message) -> bool:
    return "received" in message or "delivered-to" in message


def _letter(message: Message, number: int) -> Letter:
    for kind in ("text/plain", "text/html"):
        try:
            parts = [part for part in _own_parts(message) if part.get_content_type() == kind]
            text = "\n\n".join(map(_text, parts))
        except (ValueError, TypeError) as error:  # from a malformed parameter in a header
            raise UserError("its headers are damaged") from error
        if text.strip():
            is_html = kind == "text/html"
            body = _QUOTED_HTML.split(text, maxsplit=1)[0] if is_html else text
            encodings = str([part.get("content-transfer-encoding") for part in parts]).lower()
            return Letter(
                number, _subject(message), body, is_html, is_html or "base64" in encodings
            )
    return Letter(number, _subject(message), "", is_html=False, is_encoded=False)


def _subject(message: Message) -> str:
    raw = next((value for name, value in message.raw_items() if name.lower() == "subject"), "")
    return _SUBJECT_TAGS.sub(
        "", policy.default.header_fetch_parse("subject", raw[:_LONGEST_SUBJECT])
    )


def _own_parts(message: Message) -> Iterator[Message]:
    """The parts that are neither attached files nor forwarded messages."""
    pending = [message]
    while pending:
        part = pending.pop()
        is_container = part.get_content_maintype() == "multipart" and part.is_multipart()
        if is_container and isinstance(payload := part.get_payload(), list):
            pending += [each for each in reversed(payload) if isinstance(each, Message)]
        elif part.get_content_disposition() != "attachment" and not part.get_filename():
            yield part


def _text(part: Message) -> str:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    charset = part.get_content_charset()
    if charset not in _OFTEN_WRONG:
        with contextlib.suppress(LookupError, ValueError):
            return data.decode(str(charset))
    return decode(data).text
