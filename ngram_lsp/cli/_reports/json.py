"""For programs: one array, a finding a line."""

import json
from collections.abc import Iterable, Iterator

from ngram_lsp.cli._reports.checked import Checked


def render(files: Iterable[Checked]) -> Iterator[str]:
    entries = []
    for file in files:
        for issue in file.issues:
            place = file.place(issue)
            entry: dict[str, object] = {
                "path": file.name,
                "line": place.line,
                "column": place.column,
                "code": issue.code,
                "text": issue.text,
                "message": issue.message,
                "suggestions": issue.suggestions,
            }
            if place.part:
                entry["place"] = place.part
            if place.cell:
                entry["cell"] = place.cell
            entries.append(json.dumps(entry))
    yield "[" + ",\n ".join(entries) + "]\n"
