"""A text with the Berkeley Restaurant Project's bigram counts, from Jurafsky and Martin."""

WORDS = ["i", "want", "to", "eat", "chinese", "food", "lunch", "spend"]
TOTALS = [2533, 927, 2417, 746, 158, 1093, 341, 278]
BIGRAMS = [
    [5, 827, 0, 9, 0, 0, 0, 2],
    [2, 0, 608, 1, 6, 6, 5, 1],
    [2, 0, 4, 686, 2, 0, 6, 211],
    [0, 0, 2, 0, 16, 2, 42, 0],
    [1, 0, 0, 0, 0, 82, 1, 0],
    [15, 0, 15, 0, 1, 4, 0, 0],
    [2, 0, 0, 0, 0, 1, 0, 0],
    [1, 0, 1, 0, 0, 0, 0, 0],
]
VOCABULARY = 1446  # with `</s>` and `<unk>`


def text():
    """Each use of a word takes the next of its followers, or ends the sentence if none is left."""
    followers = [[second for second, n in enumerate(row) for _ in range(n)] for row in BIGRAMS]
    lines = [f"other{number}" for number in range(VOCABULARY - len(WORDS) - 2)]
    for opener, total in enumerate(TOTALS):
        for _ in range(total - sum(row[opener] for row in BIGRAMS)):
            sentence = [opener]
            while followers[sentence[-1]]:
                sentence.append(followers[sentence[-1]].pop())
            lines.append(" ".join(WORDS[word] for word in sentence))
    return "\n".join(lines) + "\n"
