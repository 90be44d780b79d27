"""Files and folders into paragraphs."""

from ngram_lsp.text.reading.documents import read_documents

__all__ = ["read_documents"]
