"""New weights for a model's tables, from prose that the tables were not learned from."""

from ngram_lsp.errors import UserError
from ngram_lsp.lm.file import Sections
from ngram_lsp.lm.model import Model
from ngram_lsp.lm.options import Progress
from ngram_lsp.model import classes
from ngram_lsp.text.tokens import words_in
from ngram_lsp.training.ngrams import Documents
from ngram_lsp.training.sampling import RunSample, joined
from ngram_lsp.training.tables import FEWEST_FITTING_WORDS, fit_weights

_MOST_WORDS, _RUN_WORDS = 4_000_000, 20_000
_WRITERS = 30  # neighbouring files are taken to be by one writer


def refit(model: Model, documents: Documents, progress: Progress) -> Sections:
    if not model.section(classes.SECTION):
        raise UserError("This model has n-grams alone; train one with -o and without --lm-only.")
    sample = RunSample(_MOST_WORDS, _RUN_WORDS)
    words = sum(map(words_in, sample.watching(documents)))
    if words < FEWEST_FITTING_WORDS:
        raise UserError(f"Refitting takes {FEWEST_FITTING_WORDS:,} words; this is {words:,}.")
    runs = sample.runs()
    each = max(len(runs) // _WRITERS, 2)
    writers = [joined(runs[first : first + each]) for first in range(0, len(runs), each)]
    return fit_weights(model, writers, progress)
