"""SARIF 2.1.0, for code-scanning services."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from ngram_lsp import __version__
from ngram_lsp.cli._reports.checked import Checked
from ngram_lsp.issue import Issue
from ngram_lsp.preferences import HINTS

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
    run = {
        "tool": {"driver": {"name": "ngram-lsp", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(file, issue) for file in files for issue in file.issues],
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _result(file: Checked, issue: Issue) -> dict[str, object]:
    artifact = {"uri": _uri(file.local_name)}
    region = {**_region(file, issue.start, issue.end), "snippet": {"text": issue.text}}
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
        for fix in issue.fixes
    ]
    return {
        "ruleId": issue.code,
        "level": _level(issue.code),
        "rank": round(100 * issue.confidence, 1),
        "message": _message(issue.message),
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
