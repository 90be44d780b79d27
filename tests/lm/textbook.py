"""Each estimator as a textbook writes it: slow, recursive and obviously right."""

from collections import Counter, defaultdict
from functools import cache

import numpy as np

from ngram_lsp.markers import END_ID, START_ID


def stream(sentences):
    return np.array([i for words in sentences for i in (START_ID, *words, END_ID)], np.int32)


def zipfian(seed, sentences, size):
    """Sentences of ids from 3, some words far commoner than others."""
    random = np.random.default_rng(seed)
    lengths = random.integers(0, 9, sentences)
    return [(3 + (size - 3) * random.random(n) ** 3).astype(int).tolist() for n in lengths]


class Textbook:
    def __init__(self, sentences, size, order, parameters):
        self.order, self.given, self.V = order, parameters, size - 1
        self.after = defaultdict(Counter)
        for words in sentences:
            tokens = (START_ID, *words, END_ID)
            for end in range(1, len(tokens)):
                for start in range(max(0, end - order + 1), end + 1):
                    self.after[tokens[start:end]][tokens[end]] += 1
        self.adjusted = defaultdict(Counter)
        for h, followers in self.after.items():
            if len(h) == order - 1 or h[:1] == (START_ID,):
                self.adjusted[h] = followers
            if h:
                self.adjusted[h[1:]].update(followers.keys())
        self.tally = cache(self.tally)
        self.katz = cache(self.katz)

    def probability(self, smoothing, w, history):
        h = tuple(history[max(0, len(history) - self.order + 1) :])
        return getattr(self, smoothing.replace("-", "_"))(w, h)

    def c(self, h, w=None):
        return self.after[h].total() if w is None else self.after[h][w]

    def lower(self, method, w, h):
        return method(w, h[1:]) if h else 1 / self.V

    def tally(self, name, length):
        tables = getattr(self, name).items()
        return Counter(c for h, after in tables if len(h) == length for c in after.values())

    def mle(self, w, h):
        return self.c(h, w) / self.c(h) if self.c(h) else 0

    def laplace(self, w, h):
        return (self.c(h, w) + 1) / (self.c(h) + self.V)

    def add_k(self, w, h):
        return (self.c(h, w) + self.given.k) / (self.c(h) + self.given.k * self.V)

    def unigram_prior(self, w, h):
        prior = self.unigram_prior(w, ()) if h else 1 / self.V
        return (self.c(h, w) + self.given.m * prior) / (self.c(h) + self.given.m)

    def backoff(self, w, h):
        return self.mle(w, h) or 0.4 * self.lower(self.backoff, w, h)

    def interpolation(self, w, h):
        bucket = min(self.c(h).bit_length(), 16) - 1
        weight = self.given.lambdas[len(h), bucket] if self.c(h) else 0
        return weight * self.mle(w, h) + (1 - weight) * self.lower(self.interpolation, w, h)

    context_interpolation = interpolation

    def witten_bell(self, w, h):
        distinct, lower = len(self.after[h]), self.lower(self.witten_bell, w, h)
        return (self.c(h, w) + distinct * lower) / (self.c(h) + distinct) if distinct else lower

    def kneser_ney(self, w, h):
        lower, counts = self.lower(self.kneser_ney, w, h), self.adjusted[h]
        if not counts:
            return lower
        n, discount = self.tally("adjusted", len(h)), [0, 0.5, 1, 1.5]
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            estimated = [r - (r + 1) * y * n[r + 1] / n[r] for r in (1, 2, 3)]
            discount = [0, *estimated] if min(estimated) > 0 else discount
        freed = sum(discount[min(c, 3)] for c in counts.values())
        return (counts[w] - discount[min(counts[w], 3)] + freed * lower) / counts.total()

    def katz(self, h):
        """The probabilities of the words seen after h, and the weight for the others."""
        n = self.tally("after", len(h))

        def discounted(r):
            if r > 5 or not n[1] or n[1] == 6 * n[6]:
                return r
            common = 6 * n[6] / n[1]
            ratio = ((r + 1) * n[r + 1] / (r * n[r]) - common) / (1 - common)
            return r * ratio if 0 < ratio < 1 else r

        counts = {w: discounted(r) for w, r in self.after[h].items()}
        taken = sum(counts.values())
        if len(counts) == self.V:
            return {w: r / taken for w, r in counts.items()}, 1
        whole = self.c(h) + (taken == self.c(h))
        unclaimed = 1 - sum(self.lower(self.good_turing, w, h) for w in counts)
        return {w: r / whole for w, r in counts.items()}, (1 - taken / whole) / unclaimed

    def good_turing(self, w, h):
        seen, weight = self.katz(h)
        return seen.get(w) or weight * self.lower(self.good_turing, w, h)
