"""What the classifier is told about each edit. A feature is one function, known by its name."""

from ngram_lsp.checking.features import context, document, error_model, ngrams, words
from ngram_lsp.checking.features.registry import OF_DOCUMENT, OF_EDIT, OF_PASSAGE

__all__ = [
    "OF_DOCUMENT",
    "OF_EDIT",
    "OF_PASSAGE",
    "context",
    "document",
    "error_model",
    "ngrams",
    "words",
]
