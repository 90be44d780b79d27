"""What the classifier is told about each edit. A feature is one function, known by its name."""

# Importing a module registers its features.
from ngram_lsp.checking.features import (  # noqa: F401
    channel,
    gains,
    neighbours,
    own_text,
    single_words,
)
from ngram_lsp.checking.features.registry import OF_DOCUMENT, OF_EDIT, OF_PASSAGE

__all__ = ["OF_DOCUMENT", "OF_EDIT", "OF_PASSAGE"]
