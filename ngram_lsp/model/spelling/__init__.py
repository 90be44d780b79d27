"""Words taken one at a time: what a typed word may stand for, and how word-like it is."""
