"""Files and folders into paragraphs."""
