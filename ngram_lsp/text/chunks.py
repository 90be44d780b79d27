"""The tokens within one chunk: a run of text with no white space in it."""

import re
import unicodedata
from collections.abc import Iterator

from ngram_lsp.markers import GAP, NUMBER, OPAQUE

Piece = tuple[int, int, str]  # start, end, key

HYPHEN, DASH, ELLIPSIS, OPEN_QUOTE, CLOSE_QUOTE = "-", "—", "…", "“", "”"
APOSTROPHES = "'’ʼ"
LONGEST_WORD = 45

# `re` has no class for combining marks; soft hyphens and joiners also sit inside words.
_MARKS = (
    "\u00ad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u05c1\u05c2\u0610-\u061a\u064b-\u065f\u0670"
    "\u0900-\u0963\u0970-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e\u1ab0-\u1aff\u1dc0-\u1dff\u200c\u2060"
)
_LETTERS = rf"(?:[^\W\d_]|[{_MARKS}])+"
_SOLID = rf"[\w{_MARKS}{GAP}]+"
_PIECE = re.compile(
    rf"""
      (?P<address> (?:[a-z][a-z0-9+.-]{{1,20}}://|www\.) [^<>"“”]* (?<![.,;:!?)\]'’])
                 | (?<![^(\[]) --?[a-z][\w=-]* )
    | (?P<initials> (?:[^\W\d_]\.){{2,}} (?!\w) )
    | (?P<run> (?: (?<![^(\["'“‘]) (?:[@\#/\\]|[~.]/|\.\./|\.(?=[a-z])) )?
               {_SOLID} (?: (?:[-‐‑'’./\\:=@+&]|::|:\\|(?<=\d),(?=\d)) {_SOLID} )* (?:\(\))? )
    | (?P<dash> [—–―]+ | -{{2,}} | ^-$ )
    | (?P<ellipsis> … | \.{{2,}} )
    | (?P<quote> ["'“”‘’„«»] | `` )
    | (?P<invisible> [\u200b\u200d-\u200f\ufe0f\ufeff] )
    | .
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*")
_NUMBER = re.compile(r"\d+(?:[.,:/]\d+)*(?:['’]?[^\W\d_]{1,2})?")
_COMPOUND_PART = re.compile(r"[^-‐‑/]+|.")
_HUMP = re.compile(r"[a-z][A-Z]")
_FOLDED = {"’": "'", "ʼ": "'", "\u00ad": "", "\u2060": ""}


def fold(word: str) -> str:
    """The form under which a word is counted: lower case, one apostrophe, no ligatures."""
    if word.isascii():
        return word.lower()
    for character, folded in _FOLDED.items():  # on a whole text, far quicker than `translate`
        word = word.replace(character, folded)
    return unicodedata.normalize("NFKC", word).lower()


def is_word(key: str) -> bool:
    """Whether a token is a written word, not punctuation or a marker."""
    return key[:1].isalpha()


def split_chunk(chunk: str) -> list[Piece]:
    if chunk.isalpha() and len(chunk) <= LONGEST_WORD and chunk[1:].islower():
        return [(0, len(chunk), fold(chunk))]
    return list(_pieces(chunk))


def _pieces(chunk: str) -> Iterator[Piece]:
    quote_opens = True
    for match in _PIECE.finditer(chunk):
        start, end = match.span()
        match match.lastgroup:
            case "run":
                yield from _run_pieces(match[0], start)
            case "address":
                yield start, end, OPAQUE
            case "dash":
                yield start, end, DASH
            case "ellipsis":
                yield start, end, ELLIPSIS
            case "quote":
                # By place and not by shape, so that straight and curly quotes read alike.
                opens = quote_opens and chunk[end : end + 1] not in ".,;:!?)"
                yield start, end, OPEN_QUOTE if opens else CLOSE_QUOTE
                continue
            case "invisible":
                continue
            case _:
                yield start, end, fold(match[0]) if match.lastgroup else match[0]
        quote_opens = match.lastgroup == "dash" or match[0] in "(["


def _run_pieces(run: str, offset: int) -> list[Piece]:
    """A word, a number or a compound of them; anything else is one opaque token."""
    opaque = [(offset, offset + len(run), OPAQUE)]
    if _NUMBER.fullmatch(run):
        return [(offset, offset + len(run), NUMBER)]
    if run[0] == "/" or run.count("/") > 1:
        return opaque
    pieces = []
    for part in _COMPOUND_PART.finditer(run):
        text = part[0]
        if text in "-‐‑/":
            key = "/" if text == "/" else HYPHEN
        elif _WORD.fullmatch(text) and len(text) <= LONGEST_WORD and len(_HUMP.findall(text)) < 3:
            key = fold(text)
        elif _NUMBER.fullmatch(text):
            key = NUMBER
        else:
            return opaque
        if key:
            pieces.append((offset + part.start(), offset + part.end(), key))
    return pieces
