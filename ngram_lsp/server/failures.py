"""What the editor and the log are told of a failure. The log never gets the writer's words."""

import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol.types import LSPErrorCodes
from pygls.exceptions import JsonRpcException, JsonRpcInternalError

from ngram_lsp.errors import UserError, explain

Handler = Callable[[Any], Any]


def log_failure(error: BaseException) -> None:
    """Log where an error arose but not its message, which may quote the writer."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"ngram-lsp: internal {type(error).__name__}\n{frames}", file=sys.stderr, flush=True)


def inert(message: str) -> str:
    """VS Code turns `[text](command:...)` in a notification into a link, even in a file's name."""
    return message.replace("](", "] (")


def guarded(handler: Handler) -> Handler:
    """The handler, raising only the protocol's errors. pygls would send on any other's message."""

    def call(params: Any) -> Any:
        with _protocol_errors():
            return handler(params)

    async def call_async(params: Any) -> Any:
        with _protocol_errors():
            return await handler(params)

    return call_async if inspect.iscoroutinefunction(handler) else call


@contextmanager
def _protocol_errors() -> Iterator[None]:
    try:
        yield
    except JsonRpcException:
        raise
    except (UserError, OSError) as error:
        raise JsonRpcException(inert(explain(error)), LSPErrorCodes.RequestFailed.value) from None
    except Exception as error:
        log_failure(error)
        raise JsonRpcInternalError from None
