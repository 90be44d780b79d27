"""What the writer has chosen and stored: settings, word lists and ignored findings."""
