"""A sample of a text of any length, taken as the text streams past."""

import json
from collections.abc import Iterator, Sequence

from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.ngrams import Documents

Run = list[list[str]]  # consecutive documents, of which the first and last may be parts

_LONGEST_PARAGRAPH = 30_000  # characters


class RunSample:
    """Runs of about `run_words`, evenly spread, and no more than about `most_words` in all."""

    def __init__(self, most_words: int, run_words: int) -> None:
        self._most_runs, self._run_words = most_words // run_words, run_words
        self._kept: list[str] = []  # as JSON: small strings would each pin a page of memory
        self._stride, self._offered = 1, 0

    def watching(self, documents: Documents) -> Iterator[Sequence[str]]:
        run: Run = []
        words = 0
        for document in documents:
            yield document
            run.append([])
            for paragraph in document:
                run[-1].append(paragraph[:_LONGEST_PARAGRAPH])
                words += words_in([paragraph])
                if words >= self._run_words:
                    self._offer(run)
                    run, words = [[]], 0
        self._offer(run)

    def _offer(self, run: Run) -> None:
        if self._offered % self._stride == 0 and any(run):
            self._kept.append(json.dumps([*filter(None, run)], ensure_ascii=False))
        self._offered += 1
        if len(self._kept) > self._most_runs:
            self._kept, self._stride = self._kept[::2], 2 * self._stride

    def runs(self) -> list[Run]:
        return [json.loads(run) for run in self._kept]


def joined(runs: Sequence[Run]) -> Run:
    return [document for run in runs for document in run]
