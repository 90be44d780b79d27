"""Files and folders to a model file that needs no other."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ngram_lsp.corpus_files import Account, Sources, is_corpus_file, require_existing
from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import MODEL_FILE
from ngram_lsp.lm.options import NgramOptions, Progress, no_progress
from ngram_lsp.text.credentials import all_redacted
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
    """Text is counted as it is given, but for passwords and keys, and streamed.

    `sources.account` tells what was read.
    """
    require_existing([*paths, held_out] if held_out else paths)
    if ".arpa" in output.suffixes[-2:]:
        raise UserError("Train to a .ngram file; `ngram-lsp export` then writes it as ARPA.")
    output = MODEL_FILE.destination(output)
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
        from ngram_lsp.training.standalone_model import build_model

        build_model(documents, output, options, progress, held_out=held_documents)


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
            yield all_redacted(document) if reading == "prose" else document
        done += size
    if not sources.account.files:
        raise sources.account.nothing_read()
