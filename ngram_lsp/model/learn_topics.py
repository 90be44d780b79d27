"""Vectors for content words, from the passages that they share (a truncated SVD of their PMI)."""

import numpy as np
from scipy import sparse

from ngram_lsp.arrays import Array, Bools, Floats, Ints
from ngram_lsp.model.topics import SCALE

_DIMENSIONS = 64
_CONTENT_WORDS = 24_000
_CONTEXT_WORDS = 6_000
_WORDS_AT_ONCE = 2_000
_FEWEST_USES = 20
_FUNCTION_RATE = 4e-4  # commoner words than this go with every topic
_PASSAGE = 16  # content words
_PASSAGES_AT_ONCE = 1 << 18
_STRETCH = 1000  # tokens


def learn_topics(ids: Ints, is_word: Bools) -> dict[str, Array] | None:
    """The `topics` section for a stream of tokens, or None if the stream is too short."""
    counts, burstiness = _burstiness(ids, len(is_word))
    eligible = np.flatnonzero(
        is_word & (counts >= _FEWEST_USES) & (counts < _FUNCTION_RATE * len(ids))
    )
    words = eligible[np.argsort(-counts[eligible], kind="stable")[:_CONTENT_WORDS]]
    if len(words) < 15 * _DIMENSIONS:
        return None
    rows = np.full(len(is_word), -1, np.int16)
    rows[words] = np.arange(len(words))
    content = rows[ids]
    vectors = _principal_rows(_association(content[content >= 0], len(words)))
    vectors -= np.average(vectors, axis=0, weights=counts[words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    return {
        "words": words.astype(np.int32),
        "vectors": np.rint(vectors * SCALE).astype(np.int8),
        "burstiness": burstiness,
    }


def _burstiness(ids: Ints, size: int) -> tuple[Ints, Ints]:
    """Each word's count, and how many fewer stretches of text hold it than chance would have."""
    counts, stretches = np.zeros((2, size), np.int64)
    for first in range(0, len(ids), _STRETCH * 4096):
        some = ids[first : first + _STRETCH * 4096]
        counts += np.bincount(some, minlength=size)
        pairs = np.sort(np.arange(len(some)) // _STRETCH * size + some)
        stretches += np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % size, minlength=size)
    total = len(ids) / _STRETCH
    ratio = (total * -np.expm1(-counts / total) + 2) / (stretches + 1)
    return counts, np.clip(64 * np.log(ratio), 0, 255).astype(np.uint8)


def _association(content: Ints, size: int) -> Floats:
    """Positive pointwise mutual information of each word with each of the commonest."""
    together = np.zeros((size, min(size, _CONTEXT_WORDS, 1000 + len(content) // 2000)), np.float32)
    for first in range(0, len(content), _PASSAGE * _PASSAGES_AT_ONCE):
        some = content[first : first + _PASSAGE * _PASSAGES_AT_ONCE]
        uses = np.ones(len(some), np.float32), (np.arange(len(some)) // _PASSAGE, some)
        passages = sparse.csr_array(uses, shape=(_PASSAGES_AT_ONCE, size)).sign()
        by_word, contexts = passages.T.tocsr(), passages[:, : together.shape[1]]
        for row in range(0, size, _WORDS_AT_ONCE):
            rows = slice(row, row + _WORDS_AT_ONCE)
            together[rows] += (by_word[rows] @ contexts).toarray()
    np.fill_diagonal(together, 0)
    of_context = together.sum(axis=0) + 1
    together /= together.sum(axis=1, keepdims=True) + 1
    together *= of_context.sum() / of_context
    return np.log(np.maximum(together, 1, out=together), out=together)


def _principal_rows(matrix: Floats) -> Floats:
    """Rows of length one in the matrix's main directions, by randomised subspace iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], 3 * _DIMENSIONS), np.float32)
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    left, values, _ = np.linalg.svd(matrix @ basis, full_matrices=False)
    # The first direction only tells common words from rare ones.
    rows: Floats = (left * np.sqrt(values))[:, 1 : _DIMENSIONS + 1]
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9
    return rows
