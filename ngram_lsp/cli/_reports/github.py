"""Workflow commands, which GitHub Actions shows as annotations."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ngram_lsp.cli._reports.checked import Checked, tally
from ngram_lsp.cli._terminal import safe
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# GitHub shows ten warnings and ten notices of a step. One notice is kept to tell of the rest.
_ROOM = {"warning": 10, "notice": 9}


def render(files: Iterable[Checked]) -> Iterator[str]:
    """Findings past the limits are plain lines of the log."""
    room, left_out = dict(_ROOM), Counter[str]()
    for file in files:
        for issue in file.issues:
            level = "notice" if issue.code in HINTS else "warning"
            # The log shows the message alone, so it repeats the place.
            message = f"{file.local_name}:{file.label(issue)}: {issue.message}"
            if room[level]:
                room[level] -= 1
                yield _command(level, _properties(file, issue), message)
            else:
                left_out[issue.code] += 1
                # The runner obeys "::" at the start of a line, and "##[" anywhere.
                yield safe(f"{level}: {message}").replace("##[", "## [") + "\n"
    if left_out:
        message = f"GitHub has no room to annotate {tally(left_out)}. This step's log lists all."
        yield _command("notice", {"title": "ngram-lsp"}, message)


def _properties(file: Checked, issue: Issue) -> dict[str, object]:
    properties: dict[str, object] = {"file": file.local_name}
    if not file.parts:
        line, column = file.position(issue.start)
        end_line, end_column = file.position(issue.end)
        properties |= {"line": line, "endLine": end_line}
        if line == end_line:  # GitHub takes columns only then
            properties |= {"col": column, "endColumn": end_column}
    return properties | {"title": f"ngram-lsp ({issue.code})"}


def _command(level: str, properties: dict[str, object], message: str) -> str:
    listed = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    return safe(f"::{level} {listed}::{message.translate(_IN_MESSAGE)}") + "\n"
