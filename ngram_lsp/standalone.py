"""Files and folders to a model file that needs no other."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ngram_lsp.corpus_files import Account, Sources, is_corpus_file, require_existing
from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import is_model_file
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.text.units import Reading
from ngram_lsp.training.ngrams import build_ngrams


def train_standalone(
    sources: Sources,
    paths: Sequence[Path],
    output: Path,
    options: NgramOptions,
    progress: Progress = no_progress,
    *,
    reading: Reading = "prose",
    lm_only: bool = False,
    held_out: Path | None = None,
) -> None:
    """Text is counted just as it is given, and streamed. `sources.account` tells what was read."""
    require_existing([*paths, held_out] if held_out else paths)
    output = _destination(output)
    files = list(sources.files(paths, is_corpus_file))
    held_documents = None
    if held_out:
        held_sources = replace(sources, account=Account())
        held_files = list(held_sources.files([held_out], is_corpus_file))
        held_documents = _documents(held_sources, held_files, reading, no_progress)
        apart = set(map(os.path.realpath, held_files))
        files = [file for file in files if file in paths or os.path.realpath(file) not in apart]
    documents = _documents(sources, files, reading, progress)
    if lm_only or reading != "prose":
        build_ngrams(documents, output, options, progress, reading=reading, held_out=held_documents)
    else:
        from ngram_lsp.training.build import build_model

        build_model(documents, output, options, progress, held_out=held_documents)


def _destination(output: Path) -> Path:
    """Refuse now what would fail after the work, or destroy something that is not a model."""
    target = Path(os.path.realpath(output))
    if not target.parent.is_dir():
        raise UserError(f"Cannot write {output}: there is no folder {output.parent}.")
    if ".arpa" in output.suffixes[-2:]:
        raise UserError("Train to a .ngram file; `ngram-lsp export` then writes it as ARPA.")
    if target.exists() and not (target.is_file() and _is_disposable(target)):
        raise UserError(f"{output} exists and is not a model, so it is left alone.")
    return target


def _is_disposable(file: Path) -> bool:
    return file.stat().st_size == 0 or is_model_file(file)


def _documents(
    sources: Sources, files: Sequence[Path], reading: Reading, progress: Progress
) -> Iterator[list[str]]:
    sizes = [file.stat().st_size if file.is_file() else 0 for file in files]
    total, done = sum(sizes) or 1, 0
    for file, size in zip(files, sizes, strict=True):
        blocks = ([block] for block in sources.blocks(file))
        read = 0
        for document in blocks if reading == "pretokenized" else sources.documents(file):
            read += sum(map(len, document))  # characters are near enough to bytes
            progress("Reading", (done + min(read, size)) / total)
            yield document
        done += size
    if not sources.account.files:
        raise sources.account.nothing_read()
