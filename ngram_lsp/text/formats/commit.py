"""Git commit messages, without the template, the trailers and the diff."""

from ngram_lsp.text.formats.patterns import Match, regex
from ngram_lsp.text.formats.plain import Plain
from ngram_lsp.text.formats.reader import Rules, comment, gap_until, skip

_TRAILER = r"(?:[A-Z][a-z]*+(?:-[A-Za-z]++)++|Fixes|Closes|Refs|Link|Cc|Bug):[ \t]"
_PROSE_END = regex(rf"\n(?:[ \t]*$|#|```|diff --git |{_TRAILER})")
# The area, as in "parser: ", "fix(menu)!: " or "[docs] ", and what `git rebase` reads.
_SUBJECT_PREFIX = regex(
    r"(?:(?:fixup|squash|amend)! |\[[^\[\]\n]*+\] ?|[\w./-]++(?:\([^()\n]*+\))?!?: )*+"
)
_NEVER = "(?!)"


class Commit(Plain):
    """`state` is true once the subject has been read."""

    def read(self, position: int) -> None:
        self.lines(_BLOCKS, position)

    def _prose(self, match: Match) -> int:
        start = match.start()
        if not self.state:
            self.state = True
            start = self.after(_SUBJECT_PREFIX, start)
            return self.paragraph(self.rules, start, self.line_end(start))
        return self.prose(start, self.find(_PROSE_END, start))


_BLOCKS = Rules(
    (r"(?:\S -{8,} >8 -{8,}|diff --git )", gap_until(_NEVER)),
    (r"#.*", comment),
    (r"```.*", gap_until(r"^```.*")),
    (rf"(?:{_TRAILER}|\(cherry picked from |(?: {{4}}|\t)(?![ \t]*+[-*] )).*", skip),
    ("", Commit._prose),
)
