"""What Pandoc, Quarto, MkDocs, MyST, Obsidian and others add to CommonMark."""

import html

from ngram_lsp.text.formats import maths
from ngram_lsp.text.formats.html import CODE_TAGS, ENTITY, TAGS
from ngram_lsp.text.formats.patterns import regex
from ngram_lsp.text.formats.reader import (
    Rules,
    becomes,
    comment,
    escaped,
    footnote_mark,
    gap,
    gap_until,
    note,
    skip,
    split,
)

# Masks for the characters whose meaning the parser has settled.
MARKUP, CODE, LESS_THAN, NOTE_START, NOTE_END = "\0", "\1", "\2", "\3", "\4"
# An address, a lone letter in italics, or an image that is described by its own file's name.
OPAQUE = regex(r"<.*|[*_]\w[*_]|!\[([^\]\s]*+)\](?i:.*?\1).*")

_SETTING = r"""(?=[ \t#\[-]|\+\+\+|\.\.\.|["']?[\w.-]+["']?[ \t]*[:=])"""
_FRONT_MATTER = rf"(?:---|\+\+\+)[ \t]*\n(?!---){_SETTING}"
_BLOCK = regex(
    r"\n[ \t]*+(?P<block>(?P<admonition>(?:!!!|\?\?\?\+?) .+|=== \".*)|(?P<definition>:[ \t])"
    r"|(?P<fence>```++|~~~++)(?:[ \t]*$|(?P<directive>\{(?:admonition|attention|caution|danger"
    r"|dropdown|epigraph|error|hint|important|margin|note|seealso|sidebar|tip|warning)\}))"
    r"|:::.*|:(?:class|name|open|icon):.*|\[(?i:toc)\][ \t]*$|\*\[[^\[\]\n]++\]:.*)"
)


def front_matter(passage: str, is_open: bool) -> tuple[int, bool]:
    """Where it ends, and whether it goes on. Unclosed, it ends before what is not a setting."""
    if not (opening := regex(_SETTING if is_open else _FRONT_MATTER).match(passage)):
        return 0, False
    closing = regex(r"^(?:---|\+\+\+|\.\.\.)[ \t]*$").search(passage, opening.end())
    return (closing.end(), False) if closing else (len(passage), True)


def as_commonmark(text: str, directives: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Put list items and empty headings for our own blocks, and follow the open `directives`."""
    parts: list[str] = []
    position = 0
    for line in _BLOCK.finditer("\n" + text):
        if line["directive"]:
            directives += (line["fence"],)
        elif directives and (line["fence"] or "").startswith(directives[-1]):
            directives = directives[:-1]
        elif line["fence"]:
            continue
        start, end = line.start("block") - 1, line.end() - 1
        block = "-   #" if line["admonition"] else "-" if line["definition"] else "#"
        parts += text[position:start], block.ljust(end - start)
        position = end
    return "".join(parts) + text[position:], directives


JSX_COMMENT = (r"\{/[*\0](?:[^{}]|\{(?!/))*+(?<=[*\0]/)\}", comment)
# The parser sees one passage, so it leaves the links that are defined in another.
_LINK_END = r"\](?:\[(?:\\.|[^\[\]])*+\](?![\[(]))?"
INLINE: Rules = Rules(
    (f"{MARKUP}{MARKUP}*", skip),
    (f"{CODE}{CODE}*", gap),
    (LESS_THAN, becomes("<")),
    (NOTE_START, lambda reader, match: reader.interrupt(match.end())),
    (NOTE_END, lambda reader, match: reader.resume(match.end())),
    *((rf"{role}{CODE}+", gap) for role in (r":[a-z_]{1,20}:", r"\{[a-z:-]{1,20}\}")),
    # Markup that is still being typed, or that stands in a block of HTML.
    (r"`(?:[^`\n]++`(?!`)|(?<=\w `)[^\s`]++)", gap),
    (r"\]\([^\s()]*+(?![^()]{0,200}[()])", skip),
    (r"\*(?:(?<![\w*\0]\*)\**+(?=\S)|(?<=\S\*)\**+(?![^\W_]))", skip),
    (r"_(?<!\S_)_*+(?!\S)", gap),
    (r"~~+", skip),
    (r"==(?:(?<![\w=]==)(?=\w)|(?<=[\w.!?]==)(?![\w=]))", skip),
    # Links, notes and citations.
    (r"!\[(?:\[[^\[\]]*+\]|(?P<name>[^\[\]\s]*+)\]\[[^\[\]]*?(?i:(?P=name))[^\[\]]*+)\]", gap),
    (rf"!\[(?P<description>[^\[\]]*+){_LINK_END}", note("description", lambda: INLINE)),
    (r"\^\[(?P<note>[^\[\]]*+)\]", note("note", lambda: INLINE)),
    (r"\[\[[^\[\]|\n]*+\|", skip),
    (r"\[\[[^\[\]\n\0]*+(?:\]\]?|$)", gap),
    (r"\[\^[^\[\]\s]*+\]?", footnote_mark),
    (r"\[![\w-]++\][-+]?", split),
    (r"\[(?:(?:(?:[^\[\]@]*[\s;])?-?@|(?<=\w\[))[^\[\]]*+|[\d, –-]++)\](?![(\[])", gap),
    (r"\[\[*", skip),
    (r"\](?=\[[^\[\]\\]*+(?:\[|\]\[)|\0)", becomes(" ")),
    (_LINK_END, skip),
    (r"@(?<![\w/+]@)\w(?:[\w:./-]*\w)?", gap),
    (r"#(?<![^\s\0]#)[^\W\d][\w/-]*", gap),
    # Within a sentence, a tag that is never closed is only being mentioned.
    (rf"<(?:(?<=[^\s\0]<)|(?<=\S <))(?:{CODE_TAGS})\b[^<>]*+>(?![\s\S]{{0,999}}</)", gap),
    (ENTITY[0], lambda reader, match: reader.put(*match.span(), html.unescape(match[0]))),
    *TAGS,
    JSX_COMMENT,
    (r"\{(?:[:#.=]|[\w-]++=|-\})[^{}]*+\}?", skip),
    (r"%%(?:[^%]|%(?!%))*+%%", comment),
    (r":(?<![\w:]:)[a-z_+-][\w+-]*+:(?!\w)", gap),
    *maths.TEX,
    (r"\$(?<![^\n\0]\$)\$", gap_until(r"\$\$|\n[ \t]*\n")),
    maths.DOLLARS,
    (r"\$[A-Za-z\\{][^\s$]*", gap),
    (r"\\\[\s(?:[^\\]|\\(?![\[\]]))*+\\\]", gap),  # unlike escaped brackets, not hugged
    maths.COMMAND,
    (r"\\[!-/:-@\[-`{-~\n]", escaped),
)
