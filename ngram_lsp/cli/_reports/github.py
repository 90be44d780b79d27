"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterable, Iterator

from ngram_lsp.cli._reports.checked import Checked
from ngram_lsp.cli._terminal import safe
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS

_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(files: Iterable[Checked]) -> Iterator[str]:
    for file in files:
        yield "".join(_annotation(file, issue) for issue in file.issues)


def _annotation(file: Checked, issue: Issue) -> str:
    (line, column), (end_line, end_column) = file.position(issue.start), file.position(issue.end)
    properties: dict[str, object] = {"file": file.local_name, "line": line, "endLine": end_line}
    if line == end_line:  # GitHub takes columns only then
        properties |= {"col": column, "endColumn": end_column}
    properties["title"] = f"ngram-lsp ({issue.code})"
    listed = ",".join(f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items())
    level = "notice" if issue.code in HINTS else "warning"
    # The log shows the message alone, so it repeats the place.
    message = f"{file.local_name}:{line}:{column}: {issue.message}".translate(_IN_MESSAGE)
    return safe(f"::{level} {listed}::{message}") + "\n"
