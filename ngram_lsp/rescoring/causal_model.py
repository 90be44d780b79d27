"""A GGUF model under llama.cpp. Only the worker process imports this."""

import ctypes
import os
from collections.abc import Sequence

import llama_cpp as llama
import numpy as np

from ngram_lsp.arrays import Floats
from ngram_lsp.errors import UserError

_MOST_TOKENS = 1024
_FRESH_TOKENS = 40  # the most that are read for one prediction; the cache holds the rest
_OPENING_CHARACTERS = 60
_LONGEST_PIECE = 256  # bytes


class CausalModel:
    def __init__(self, path: str, threads: int) -> None:
        llama.llama_backend_init()
        self._model = llama.llama_model_load_from_file(
            os.fsencode(path), llama.llama_model_default_params()
        )
        if not self._model:
            raise UserError("it is not a whole GGUF model that llama.cpp can read")
        self._capacity = min(_MOST_TOKENS, llama.llama_model_n_ctx_train(self._model))
        options = llama.llama_context_default_params()
        options.n_ctx = options.n_batch = self._capacity
        options.n_threads = options.n_threads_batch = threads
        self._context = llama.llama_init_from_model(self._model, options)
        self._memory = self._context and llama.llama_get_memory(self._context)
        if not self._memory or llama.llama_model_has_encoder(self._model):
            raise UserError("it is not a causal language model")
        self._vocabulary = llama.llama_model_get_vocab(self._model)
        self._size: int = llama.llama_vocab_n_tokens(self._vocabulary)
        start = llama.llama_vocab_bos(self._vocabulary)
        self._start = start if start >= 0 else llama.llama_vocab_eos(self._vocabulary)
        self._batch = llama.llama_batch_init(self._capacity, 0, 1)
        self._cached: list[int] = []
        self._opening = ""  # how the text in the cache begins

    def parameters(self) -> int:
        return int(llama.llama_model_n_params(self._model))

    def pieces(self) -> list[str]:
        """The text of each token."""
        buffer = ctypes.create_string_buffer(_LONGEST_PIECE)

        def piece(token: int) -> str:
            size = llama.llama_token_to_piece(
                self._vocabulary, token, buffer, len(buffer), 0, False
            )
            return buffer.raw[: max(size, 0)].decode(errors="replace")

        return list(map(piece, range(self._size)))

    def first_tokens(self, words: Sequence[str]) -> list[int]:
        return [self._tokens(word)[:2][-1] for word in words]

    def next_token(self, text: str) -> Floats:
        """The probability of each. The context starts short, and grows as the writer goes on."""
        tokens = self._tokens(text[max(text.find(self._opening), 0) :])
        unread = len(tokens) - _shared([tokens, self._cached])
        if unread > _FRESH_TOKENS or len(tokens) > self._capacity:
            recent = self._last_words(text)
            tokens, self._opening = self._tokens(recent), recent[:_OPENING_CHARACTERS]
        probabilities: Floats = np.exp(self._predictions(tokens, len(tokens) - 1)[0])
        return probabilities

    def gains(self, typed: str, edited: Sequence[str]) -> list[float]:
        """The natural log of how much likelier each edited text is than the typed one."""
        self._forget()  # rounding depends on what is cached, and findings must not
        texts = [self._tokens(text)[: self._capacity] for text in (typed, *edited)]
        first = min(_shared(texts), min(map(len, texts)) - 1)
        of_typed, *of_edited = (
            self._predictions(tokens[:-1], first - 1)[range(len(tokens) - first), tokens[first:]]
            for tokens in texts
        )
        return [float(each.sum() - of_typed.sum()) for each in of_edited]

    def _last_words(self, text: str) -> str:
        recent = text[-8 * _FRESH_TOKENS :]
        while len(self._tokens(recent)) > _FRESH_TOKENS:
            space = recent.find(" ", 1)
            recent = recent[max(space, 1) :]
        return recent

    def _tokens(self, text: str) -> list[int]:
        """Whatever looks like a control token in the text stays text."""
        data = text.encode(errors="replace")
        tokens = (llama.llama_token * (3 * len(data) + 3))()  # a space may become three bytes
        count = llama.llama_tokenize(
            self._vocabulary, data, len(data), tokens, len(tokens), False, False
        )
        return [self._start, *tokens[:count]]

    def _predictions(self, tokens: list[int], first: int) -> Floats:
        """Log probabilities of what follows each token from `first` on, a row for each."""
        kept = min(_shared([tokens, self._cached]), first)
        if not llama.llama_memory_seq_rm(self._memory, 0, kept, -1):
            self._forget()  # a recurrent model cannot step back
            kept = 0
        batch = self._batch
        batch.n_tokens = len(tokens) - kept
        for row, position in enumerate(range(kept, len(tokens))):
            batch.token[row], batch.pos[row] = tokens[position], position
            batch.n_seq_id[row], batch.seq_id[row][0] = 1, 0
            batch.logits[row] = position >= first
        if llama.llama_decode(self._context, batch):
            raise UserError("llama.cpp could not run it")
        self._cached = tokens
        shape = len(tokens) - first, self._size
        logits = np.ctypeslib.as_array(llama.llama_get_logits(self._context), shape)
        if not np.isfinite(peaks := logits.max(axis=1, keepdims=True)).all():
            raise UserError("its weights are damaged")
        shifted = logits - peaks
        normalised: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
        return normalised

    def _forget(self) -> None:
        llama.llama_memory_clear(self._memory, False)
        self._cached = []


def _shared(texts: Sequence[list[int]]) -> int:
    """How many tokens they all begin with."""
    columns = enumerate(zip(*texts, strict=False))
    return next((i for i, column in columns if len(set(column)) > 1), min(map(len, texts)))
