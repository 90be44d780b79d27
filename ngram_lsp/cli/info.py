"""ngram-lsp info"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ngram_lsp import __version__
from ngram_lsp.cli import _training
from ngram_lsp.cli._terminal import counted
from ngram_lsp.config import paths
from ngram_lsp.config.manifest import personal_folder
from ngram_lsp.errors import UserError, explain
from ngram_lsp.lm.loading import load_model
from ngram_lsp.lm.model import BUNDLED
from ngram_lsp.personal import store
from ngram_lsp.sources.text_files import require_file
from ngram_lsp.workspace import Workspace

_LISTS = {
    "accepted words": paths.ACCEPTED_WORDS,
    "blocked words": paths.BLOCKED_WORDS,
    "ignored findings": paths.IGNORED_FINDINGS,
}

Facts = dict[str, Any]


@click.command()
@click.option(
    "--model",
    type=click.Path(readable=False, path_type=Path),
    help="Describe this model or ARPA file, and nothing else.",
)
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(model: Path | None, as_json: bool) -> None:
    """Show the models in use in this folder, what is stored about you, and where."""
    if model:
        facts = _model(model)
        lines = _model_lines("Model", facts)
    else:
        facts = _everything()
        lines = _lines(facts)
    if as_json:
        click.echo(json.dumps(facts, indent=2))
    else:
        _training.show(lines)


def _everything() -> Facts:
    workspace, here = Workspace(notify=_training.warn), Path.cwd() / "-"
    settings, root = workspace.settings(here), workspace.project_root(here)
    files = {"Your settings": paths.config_folder() / paths.USER_SETTINGS}
    files |= {f"Your {label}": paths.list_path(name, None) for label, name in _LISTS.items()}
    if root:
        files["Project settings"] = root / paths.PROJECT_SETTINGS
        files |= {f"Project {label}": paths.list_path(name, root) for label, name in _LISTS.items()}
    return {
        "version": __version__,
        "base": _model_or_problem(settings.model or BUNDLED),
        "shared": settings.shared_model and _model_or_problem(settings.shared_model),
        "rescorer": settings.rescorer and _rescorer(settings.rescorer),
        "personal": _personal(),
        "files": [
            {"what": what, "path": str(path), "exists": path.exists()}
            for what, path in files.items()
        ],
    }


def _model(path: Path) -> Facts:
    require_file(path)
    return _training.model_facts(path, load_model(path))


def _model_or_problem(path: Path) -> Facts:
    """This command is where people look when something is broken, so it carries on."""
    try:
        return _model(path)
    except (UserError, OSError) as error:
        return {"path": str(path), "problem": explain(error)}


def _rescorer(path: Path) -> Facts:
    from ngram_lsp.rescoring.rescorer import Rescorer

    problems: list[str] = []
    if parameters := Rescorer(path, problems.append).parameters():
        return {"path": str(path), "parameters": parameters}
    return {"path": str(path), "problem": problems[0]}


def _personal() -> Facts:
    folder = personal_folder()
    try:
        manifest, withheld = store.read()
    except (UserError, OSError) as error:
        return {"folder": str(folder), "problem": explain(error)}

    def source(name: str, path: Path) -> Facts:
        return {"path": str(path), "words": manifest.words.get(name, 0), "exists": path.exists()}

    return {
        "folder": str(folder),
        "model": _model_or_problem(folder / manifest.model) if manifest.model else None,
        "trained": manifest.trained or None,
        "sources": [source(name, Path(name)) for name in manifest.sources],
        "piped": [source(name, folder / name) for name in manifest.piped],
        "forgotten": withheld.forgotten,
        "excluded": [each._asdict() for each in withheld.excluded],
        "may_hold_secrets": bool(manifest.stored) and not manifest.is_redacted,
        "senders": manifest.senders,
        "spare": list(map(str, store.spare_files())),
    }


def _lines(facts: Facts) -> Iterator[str]:
    yield from (f"ngram-lsp {facts['version']}", "")
    yield from _model_lines("Base model", facts["base"])
    if facts["shared"]:
        yield from _model_lines("Shared model", facts["shared"])
    yield f"Rescorer: {_rescorer_state(facts['rescorer'])}"
    yield from ("", *_personal_lines(facts["personal"]), "")
    for file in facts["files"]:
        yield f"{file['what']}: {file['path']}{'' if file['exists'] else ' (not there yet)'}"


def _model_lines(label: str, facts: Facts) -> Iterator[str]:
    if "problem" in facts:
        yield f"{label}: {facts['problem']}"
        return
    yield f"{label}: {facts['path']} ({_training.size_of(facts)})"
    yield f"  {_training.describe(facts)}"
    if facts["tables"]:
        yield f"  other tables: {', '.join(facts['tables'])}"


def _rescorer_state(facts: Facts | None) -> str:
    if not facts:
        return "off"
    if "problem" in facts:
        return f"off. {facts['problem']}"
    return f"on, {facts['path']} ({counted(facts['parameters'], 'parameter')})"


def _personal_lines(facts: Facts) -> Iterator[str]:
    if "problem" in facts:
        yield f"Personal model: {facts['problem']}"
        return
    if facts["model"]:
        yield from _model_lines("Personal model", facts["model"])
        yield f"  trained {facts['trained']}"
    else:
        yield f"Personal model: none. `ngram-lsp train PATH` makes one in {facts['folder']}"
    for label, key in ("source", "sources"), ("piped text, kept in", "piped"):
        for each in facts[key]:
            missing = "" if each["exists"] else "; missing now"
            yield f"  {label} {each['path']} ({counted(each['words'], 'word')}{missing})"
    yield from (f"  never read: {path}" for path in facts["forgotten"])
    for each in facts["excluded"]:
        yield f"  excluded by an editor in {each['source']}: {', '.join(each['patterns'])}"
    if facts["may_hold_secrets"]:
        yield "  made by an earlier release; `ngram-lsp train` takes any passwords out of it"
    yield from (f"  your mail is from {address}" for address in facts["senders"])
    yield from (f"  not in use, and erased by the next run: {path}" for path in facts["spare"])
