"""SARIF 2.1.0, for code-scanning services."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from ngram_lsp import __version__
from ngram_lsp.cli._reports.checked import Checked, tally
from ngram_lsp.cli._terminal import notice
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS

_Json = dict[str, object]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    "misspelling": "Not a known word.",
    "confused-word": "A real word, where a similar one is far likelier.",
    "grammar": "A word in the wrong form, or a small word that is missing, extra or wrong.",
    "capitals": "A capital letter that is missing or out of place.",
    "term": "A word or phrase that the project's `[terms]` rule out.",
    "consistency": "A spelling from another dialect than the rest of the document's.",
    "improbable-phrase": "Words that are much less likely together than they are apart.",
}
_MOST_RESULTS = 5000  # GitHub shows no more of a run, and rejects one with over 25,000
# In a message, braces mark a placeholder and brackets a link.
_IN_MESSAGE = str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]", "\\": "\\\\"})


def render(files: Iterable[Checked]) -> Iterator[str]:
    rules = [
        {
            "id": code,
            "shortDescription": {"text": meaning},
            "fullDescription": {"text": meaning},
            "help": {"text": f"{meaning} Apply a fix, or add the word to .ngram-lsp/words.txt."},
            "defaultConfiguration": {"level": _level(code)},
        }
        for code, meaning in _RULES.items()
    ]
    results, left_out = _within_limit(files)
    run: _Json = {
        "tool": {"driver": {"name": "ngram-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    if left_out:
        warning = f"Left out {tally(left_out)}, as GitHub shows only {_MOST_RESULTS:,} results."
        notice(warning)
        notification = {"level": "warning", "message": _message(warning)}
        run["invocations"] = [
            {"executionSuccessful": True, "toolExecutionNotifications": [notification]}
        ]
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _within_limit(files: Iterable[Checked]) -> tuple[list[_Json], Counter[str]]:
    """The first results, mistakes before hints, and how many of each code found no room."""
    mistakes: list[_Json] = []
    hints: list[_Json] = []
    codes = Counter[str]()
    for file in files:
        for issue in file.issues:
            codes[issue.code] += 1
            if len(kept := hints if issue.code in HINTS else mistakes) < _MOST_RESULTS:
                kept.append(_result(file, issue))
    results = (mistakes + hints)[:_MOST_RESULTS]
    return results, codes - Counter(str(result["ruleId"]) for result in results)


def _result(file: Checked, issue: Issue) -> _Json:
    artifact = {"uri": _uri(file.local_name)}
    # Unpacked text has no lines in its file, and GitHub takes no result without one.
    lines = {"startLine": 1} if file.parts else _region(file, issue.start, issue.end)
    region = {**lines, "snippet": {"text": issue.text}}
    where = f"{file.label(issue)}: " if file.place(issue).part else ""
    fixes = [
        {
            "description": _message(fix.label),
            "artifactChanges": [
                {
                    "artifactLocation": artifact,
                    "replacements": [
                        {
                            "deletedRegion": _region(file, fix.start, fix.end),
                            "insertedContent": {"text": fix.new_text},
                        }
                    ],
                }
            ],
        }
        for fix in (() if file.parts else issue.fixes)
    ]
    return {
        "ruleId": issue.code,
        "level": _level(issue.code),
        "rank": round(100 * issue.confidence, 1),
        "message": _message(where + issue.message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "fixes": fixes,
    }


def _level(code: str) -> str:
    return "note" if code in HINTS else "warning"


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_IN_MESSAGE)}


def _uri(name: str) -> str:
    return Path(name).as_uri() if Path(name).is_absolute() else quote(os.fsencode(name))


def _region(file: Checked, start: int, end: int) -> dict[str, int]:
    keys = "startLine", "startColumn", "endLine", "endColumn"
    return dict(zip(keys, file.position(start) + file.position(end), strict=True))
