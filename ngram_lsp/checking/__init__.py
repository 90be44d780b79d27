"""Finding mistakes: one noisy-channel decision between what was typed and each small repair."""

from ngram_lsp.checking.checker import Checker
from ngram_lsp.checking.finding import Finding

__all__ = ["Checker", "Finding"]
