"""Tokens that stand for something other than a written word."""

START = "<s>"
END = "</s>"
UNKNOWN = "<unk>"
NUMBER = "<num>"
OPAQUE = "<gap>"  # code, maths, an address or anything else that is not prose

# Every vocabulary, and every tokenizer's list of forms, begins with these three.
RESERVED = (START, END, UNKNOWN)
START_ID, END_ID, UNKNOWN_ID = range(len(RESERVED))

GAP = "\ufffc"  # stands in a paragraph's text where opaque source was left out
