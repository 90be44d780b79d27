"""What belongs to the writer: settings, word lists, the personal model and open documents."""
