"""The process in which the model runs: it answers pickled calls until its input ends."""

import os
import pickle
import signal
import sys
from typing import TYPE_CHECKING

from ngram_lsp.errors import UserError

if TYPE_CHECKING:
    from ngram_lsp.rescoring.causal_model import CausalModel


def serve(path: str, threads: int, niceness: int = 0) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # whatever the library prints is no reply
        model = None
        while sys.stdin.buffer.peek():  # type: ignore[union-attr]
            method, arguments = pickle.load(sys.stdin.buffer)
            try:
                model = model or _load(path, threads)
                reply = getattr(model, method)(*arguments)
            except UserError as error:
                reply = error
            pickle.dump(reply, replies)
            replies.flush()


def _load(path: str, threads: int) -> "CausalModel":
    try:
        from ngram_lsp.rescoring.causal_model import CausalModel
    except (ImportError, OSError, RuntimeError) as error:
        raise UserError(
            "llama-cpp-python is missing or broken; install ngram-lsp with its [rescore] extra"
        ) from error
    return CausalModel(path, threads)


if __name__ == "__main__":
    serve(sys.argv[1], *map(int, sys.argv[2:]))
