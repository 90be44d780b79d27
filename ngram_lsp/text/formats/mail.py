"""E-mail: the subject and the writer's own words, without quotations or the signature."""

import quopri
import re

from ngram_lsp.markers import GAP
from ngram_lsp.text.formats.patterns import Match, regex
from ngram_lsp.text.formats.plain import Plain
from ngram_lsp.text.formats.reader import Reader, Rules, skip

_KNOWN_HEADER = r"(?i:from|to|cc|bcc|subject|date|received|[a-z]++(?:-[a-z]++)++):"
_HEADERS = regex(rf"(?:From \S.*\n)?{_KNOWN_HEADER}.*(?:\n(?:[ \t]++\S|[\w-]++:).*)*+")
_SUBJECT = regex(
    r"^subject:(?:[ \t]*+(?:\w{2,3}:|\[[^\[\]\n]*+\]))*+(?![ \t]*=\?)(.*(?:\n[ \t]++\S.*)*+)",
    re.IGNORECASE,
)
_NOT_TEXT = regex(
    r"^content-(?:type:\s*+(?!text/plain|multipart)|transfer-encoding:\s*+base64)",
    re.IGNORECASE,
)
_PART = r"--(?=\S*\w)\S{6,}+[ \t]*+$"
_NEXT_PART = regex(rf"^(?={_PART}|From \S++ .*\d{{4}}[ \t]*$)")

_SIGNATURE = r"(?:--[ \t]*$|-{3,} ?\w[\w ]{0,30}-{3,}[ \t]*$|_{20,}[ \t]*\n(?=\w+:))"
_QUOTED = r"[ \t]*+>"
# A line with a date or an address, perhaps wrapped once, that leads to a quotation.
_ATTRIBUTION = (
    r"(?=.*?(?:@|\d:\d\d|\d{4}|wrote:))(?:.*\n(?=\S*+ ?\S*+ ?\S*+[ \t]*$))?"
    r".*:[ \t]*+\n\s*+(?=>)"
)
_PROSE_END = regex(rf"\n(?:[ \t]*$|{_QUOTED}|{_SIGNATURE}|{_PART}|{_ATTRIBUTION})")

_PLAIN, _QUOTED_PRINTABLE = range(2)


def _decoded(reader: Reader, match: Match) -> int:
    text = quopri.decodestring(match[0].encode()).decode(errors="replace")
    return reader.put(*match.span(), text.replace("\ufffd", GAP))


_ENCODED = Rules(
    (r"=[ \t]*\n", skip), (r"=[\dA-F]{2}(?:=[\dA-F]{2})*+", _decoded), *Plain.rules.rules
)


class Mail(Plain):
    """`state` is how the body is encoded."""

    # A quotation stays with the line that introduces it.
    boundary = regex(r"\n[^\S\n]*+\n(?=[^\S\n]*+[^\s>])")

    def read(self, position: int) -> None:
        self.lines(_BLOCKS, self._headers(position) if self.state is None else position)

    def _headers(self, position: int) -> int:
        self.state = _PLAIN
        headers = _HEADERS.match(self.source, position)
        if not headers:
            return position
        if subject := _SUBJECT.search(self.source, *headers.span()):
            self.paragraph(Plain.rules, *subject.span(1))
        if "quoted-printable" in headers[0].lower():
            self.state = _QUOTED_PRINTABLE
        if _NOT_TEXT.search(headers[0]):
            return self.skip_past(_NEXT_PART, headers.end())
        return headers.end()

    def _part(self, match: Match) -> int:
        return self._headers(match.end())

    def _signature(self, match: Match) -> int:
        return self.skip_past(_NEXT_PART, match.end())

    def _prose(self, match: Match) -> int:
        self.rules = _ENCODED if self.state == _QUOTED_PRINTABLE else Plain.rules
        return self.prose(match.start(), self.find(_PROSE_END, match.start()))


_BLOCKS = Rules(
    (rf"{_QUOTED}.*", skip),
    (_SIGNATURE, Mail._signature),
    (rf"(?:{_PART}|From \S++ .*\d{{4}}[ \t]*$)\n?", Mail._part),
    (_ATTRIBUTION, skip),
    ("", Mail._prose),
)
