"""Applying the fixes that need no human to look at them."""

from ngram_lsp.autofix.policy import certain_fixes
from ngram_lsp.autofix.rewriting import apply, rewrite

__all__ = ["apply", "certain_fixes", "rewrite"]
