"""Git commit messages, without the template, the trailers and the diff."""

from ngram_lsp.text.formats.patterns import NEVER, Match, regex
from ngram_lsp.text.formats.plain import Plain
from ngram_lsp.text.formats.reader import Rules, comment, gap_until, skip

_TRAILER = r"(?:[A-Z][a-z]*+(?:-[A-Za-z]++)++|Fixes|Closes|Refs|Link|Cc|Bug):[ \t]"
# Whatever `core.commentChar` is set to, unless that is a mark which prose starts with too.
_COMMENT = r"(?:#|[;@!$%^&|:/~=]{1,3}+(?!\S))"
# In any language, the template says which mark starts its own lines.
_TEMPLATE = r"(?P<mark>[^\w\s]{1,3}) .*(?:\n(?P=mark) .*)??['\"«„“] ?(?P=mark) ?['\"»“”].*"
_PROSE_END = regex(rf"\n(?:[ \t]*$|{_COMMENT}|{_TEMPLATE}|```|diff --git |{_TRAILER})")
# The area, as in "parser: ", "fix(menu)!: " or "[docs] ".
_SUBJECT_PREFIX = regex(r"(?:\[[^\[\]\n]*+\] ?|[\w./-]++(?:\([^()\n]*+\))?!?: )*+")
# What git itself writes, from the names of branches and the subjects of other commits.
_FROM_GIT = r"""(?x:
    Merge[ ](?:(?:remote-tracking[ ])?branch(?:es)?[ ]'|tags?[ ]'|commits?[ ]'|pull[ ]request[ ]\#
              |\S++(?:[ ]into[ ]\S++)?$)
  | (?:Revert|Reapply)[ ]" | (?:fixup|squash|amend)![ ] | \(cherry[ ]picked[ ]from[ ]
  | This[ ]reverts[ ]commit[ ].*(?:\nchanges[ ]made[ ]to)? | Conflicts:$
)"""
_MERGED_BRANCH = r"\* (?:(?:tag |commit )?'\S+'.*|\S+):(?: \(\d+ commits\))?(?:\n  .*)++"
_SCISSORS = regex(r" -{8,} >8 -{8,}")


class Commit(Plain):
    """`state` is set once the subject has been read: to its first word, if git wrote it."""

    def read(self, position: int) -> None:
        self.lines(_BLOCKS, position)

    def _template(self, match: Match) -> int:
        if _SCISSORS.search(match[0]):
            return self.skip_past(regex(NEVER), match.end())
        return self.comment(*match.span())

    def _generated(self, match: Match) -> int:
        self.state = self.state or match[0].split()[0]
        return match.end()

    def _merged_branch(self, match: Match) -> int:
        """`git merge --log` lists the subjects of the commits that it brings in."""
        return match.end() if self.state == "Merge" else self._prose(match)

    def _prose(self, match: Match) -> int:
        start = match.start()
        if not self.state:
            self.state = True
            start = self.after(_SUBJECT_PREFIX, start)
            return self.paragraph(self.rules, start, self.line_end(start))
        return self.prose(start, self.find(_PROSE_END, start))


_BLOCKS = Rules(
    (
        rf"(?:\S++{_SCISSORS.pattern}|diff --git |Squashed commit of the following:)",
        gap_until(NEVER),
    ),
    (rf"{_TEMPLATE}(?:\n(?P=mark).*)*+", Commit._template),
    (rf"{_COMMENT}.*", comment),
    (rf"{_FROM_GIT}.*", Commit._generated),
    (_MERGED_BRANCH, Commit._merged_branch),
    (r"```.*", gap_until(r"^```.*")),
    (rf"(?:{_TRAILER}|(?: {{4}}|\t)(?![ \t]*+[-*] )).*", skip),
    ("", Commit._prose),
)
