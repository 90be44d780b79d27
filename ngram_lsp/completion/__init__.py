"""The menu, ghost text and hover: paragraphs of prose in, plain values out."""
