"""For programs: one array, a finding a line."""

import json
from collections.abc import Iterable, Iterator

from ngram_lsp.cli._reports.checked import Checked


def render(files: Iterable[Checked]) -> Iterator[str]:
    entries = []
    for file in files:
        for issue in file.issues:
            line, column = file.position(issue.start)
            entry = {
                "path": file.name,
                "line": line,
                "column": column,
                "code": issue.code,
                "text": issue.text,
                "message": issue.message,
                "suggestions": issue.suggestions,
            }
            entries.append(json.dumps(entry))
    yield "[" + ",\n ".join(entries) + "]\n"
