"""Completion and checking: paragraphs of plain prose in, plain values out."""
