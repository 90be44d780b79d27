"""Next-word completion and wrong-word checking from an n-gram language model."""

import importlib
from typing import TYPE_CHECKING

from ngram_lsp.errors import UserError

__version__ = "0.2.0"
__all__ = ["LanguageModel", "UserError", "check", "complete", "load", "phrase", "score", "train"]

if TYPE_CHECKING:
    from ngram_lsp.api import LanguageModel, check, complete, load, phrase, score, train
else:
    # On first use, so that starting a command does not import everything.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("ngram_lsp.api"), name)
