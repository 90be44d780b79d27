"""Source text to paragraphs of prose, and paragraphs to tokens."""
