"""What `train`, `forget` and `info` share: stopping cleanly, and saying what happened."""

import signal
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import numpy as np

from ngram_lsp.cli._terminal import counted, safe
from ngram_lsp.config.editor import Editor
from ngram_lsp.corpus_files import NO_PROSE, Account, name_of
from ngram_lsp.lm.model import Model
from ngram_lsp.personal.store import spare_files
from ngram_lsp.workspace import Workspace

if TYPE_CHECKING:
    from ngram_lsp.personal.retraining import Outcome

_MOST_NAMED = 3  # of the files that hold no prose

editor_option = click.option(
    "--editor",
    hidden=True,
    callback=lambda context, option, text: Editor.from_json(text) if text else None,
)


def workspace_for(editor: Editor | None, read_code: bool = False) -> Workspace:
    return Workspace(
        editor.settings if editor else None,
        notify=warn,
        folders=map(Path, editor.folders if editor else []),
        options={"read_code": True} if read_code else None,
        strict=True,
    )


def exit_on_termination() -> None:
    """Make being terminated, as an editor's Cancel does, clean up as Ctrl-C does."""
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(number) is signal.Handlers.SIG_DFL:  # and so not under nohup
            signal.signal(number, lambda received, frame: sys.exit(128 + received))


def show(lines: Iterable[str], err: bool = False) -> None:
    for line in lines:
        click.echo(safe(line), err=err)


def warn(problem: str) -> None:
    show([problem], err=True)


def skipped_lines(account: Account) -> Iterator[str]:
    empty = [path for path, reason in account.skipped if reason == NO_PROSE]
    for path, reason in account.skipped:
        if reason != NO_PROSE or len(empty) <= _MOST_NAMED:
            yield f"Skipped {name_of(path)}: {reason}"
    if len(empty) > _MOST_NAMED:
        yield f"Skipped {len(empty):,} files that hold no prose (--json lists them)"


def passed_over_lines(account: Account) -> Iterator[str]:
    if account.other_files:
        suffixes = [suffix or "no suffix" for suffix, _ in account.other_files.most_common(6)]
        kinds = ", ".join(suffixes[:5] + ["…"] * (len(suffixes) > 5))
        files = counted(account.other_files.total(), "file")
        yield f"Passed over {files} with no prose format ({kinds})."
    if account.excluded:
        yield f"Passed over {counted(account.excluded, 'path')} that you excluded or forgot."


def learned_lines(outcome: "Outcome") -> Iterator[str]:
    manifest, account = outcome.manifest, outcome.account
    if manifest.model:
        read = [counted(account.files, "file")] * bool(account.files)
        read += [counted(len(manifest.piped), "piped text")] * bool(manifest.piped)
        yield f"Learned {counted(sum(manifest.words.values()), 'word')} from {' and '.join(read)}."
    else:
        yield "No text is left, so there is no personal model now."
    yield from (
        f"Read {path} again: you had forgotten it, but named it." for path in outcome.recalled
    )
    yield from passed_over_lines(account)
    if outcome.foreign_paragraphs:
        yield f"Left out {counted(outcome.foreign_paragraphs, 'paragraph')} in another language."
    if outcome.copied_words:
        yield f"Left out {counted(outcome.copied_words, 'word')} copied from one file to another."


def leftover_lines() -> Iterator[str]:
    for path in spare_files():
        yield f"Could not erase {path}, which another program has open. The next run will."


def model_facts(path: Path, model: Model) -> dict[str, Any]:
    table = model.table
    return {
        **model.meta,
        "path": str(path),
        "bytes": path.stat().st_size,
        "order": table.order,
        "vocabulary": table.size,
        "ngrams": [table.size, *(len(level.keys) for level in table.levels[1:])],
        "tables": sorted(model.sections),
    }


def describe(facts: dict[str, Any]) -> str:
    """A model in one line, from its `model_facts`."""
    unit = "character " if facts.get("reading") == "char" else ""
    parts = [
        f"{facts.get('smoothing', '')} {unit}{facts['order']}-gram".strip(),
        f"vocabulary of {facts['vocabulary']:,}",
        counted(sum(facts["ngrams"]), "n-gram"),
    ]
    for name, value in facts.get("parameters", {}).items():
        if np.ndim(value) < 2:  # weights for every bucket of contexts are left to --json
            parts.append(f"{name} = {' '.join(f'{each:.4g}' for each in np.ravel(value))}")
    return ", ".join(parts)


def size_of(facts: dict[str, Any]) -> str:
    size = facts["bytes"]
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{max(size / 1e3, 1):.0f} kB"
