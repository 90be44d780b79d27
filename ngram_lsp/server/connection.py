"""pygls, made to answer every request, to keep no text and to log none."""

import asyncio
import json
import logging
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from cattrs import Converter
from lsprotocol import converters, types
from pygls import exceptions
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import MsgId

from ngram_lsp import __version__
from ngram_lsp.errors import UserError, explain
from ngram_lsp.server.transport import claim_stdio, read_bodies

NAME = "ngram-lsp"

Handler = Callable[[Any], Any]

# pygls would keep its own copy of each text, and let a cancelled command run on.
_OURS_ALONE = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
    types.EXIT,
)
# How long a check may keep the interpreter from the thread that reads the next keystroke.
_THREAD_SWITCH_SECONDS = 0.0005


def log_failure(error: BaseException) -> None:
    """Log where an error arose but not its message, which may quote the writer."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    print(f"{NAME}: internal {type(error).__name__}\n{frames}", file=sys.stderr, flush=True)


class _Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        for method in _OURS_ALONE:
            del self.fm.builtin_features[method]
        self.finished = asyncio.Event()
        self._cancelled_early: set[MsgId] = set()

    @property
    def exit_status(self) -> int:
        return 0 if self._shutdown else 1

    def notify_json(self, method: str, params: dict[str, Any]) -> None:
        self._send_data({"jsonrpc": self.VERSION, "method": method, "params": params})

    def read(self, stream: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        """Pass whole messages to the loop. pygls's reader takes three turns of it for each."""
        with suppress(RuntimeError):  # the loop has closed
            with suppress(OSError):
                for body in read_bodies(stream):
                    self._post(body, loop)
            loop.call_soon_threadsafe(self.finished.set)

    def _post(self, body: str, loop: asyncio.AbstractEventLoop) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            loop.call_soon_threadsafe(self._refuse, None, exceptions.JsonRpcParseError())
            return
        if (cancelled := _cancelled_id(message)) is not None:
            self._cancelled_early.add(cancelled)  # its request may still be in the queue
        loop.call_soon_threadsafe(self._receive, message)

    def _receive(self, message: Any) -> None:
        if (cancelled := _cancelled_id(message)) is not None:
            self._cancelled_early.discard(cancelled)
        match message:
            case {"jsonrpc": "2.0", "method": types.EXIT}:
                self.finished.set()
            case {"jsonrpc": "2.0", "method": str(method), "id": int() | str() as request}:
                try:
                    self._admit(request, method)
                    self.handle_message(self._structure(message))
                except exceptions.JsonRpcException as refusal:
                    self._refuse(request, refusal)
            case {"jsonrpc": "2.0", "method": str(method)} if "id" not in message:
                if self._workspace is not None and self.get_message_type(method):
                    self.handle_message(self._structure(message))
            case {"id": _, "result": _} | {"id": _, "error": _}:
                self.handle_message(self._structure(message))
            case {"id": int() | str() as request} if "method" in message:
                self._refuse(request, exceptions.JsonRpcInvalidRequest())
            case _:
                self._refuse(None, exceptions.JsonRpcInvalidRequest())

    def _admit(self, request: MsgId, method: str) -> None:
        initialized = self._workspace is not None
        if self._shutdown or (initialized and method == types.INITIALIZE):
            raise exceptions.JsonRpcInvalidRequest
        if not initialized and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized
        if request in self._cancelled_early:
            raise exceptions.JsonRpcRequestCancelled
        self._get_handler(method)
        if not self.get_result_type(method):  # a notification, sent as a request
            raise exceptions.JsonRpcMethodNotFound.of(method)

    def _structure(self, message: dict[str, Any]) -> Any:
        if message.get("method") in (types.SHUTDOWN, types.INITIALIZED):
            message["params"] = None if "id" in message else {}  # clients differ on "nothing"
        try:
            return self.structure_message(message)
        except exceptions.JsonRpcException:
            raise exceptions.JsonRpcInvalidParams from None

    def _refuse(self, request: MsgId | None, error: exceptions.JsonRpcException) -> None:
        self._reply(request, error={"code": error.code, "message": error.message})

    def _reply(self, request: MsgId | None, **outcome: Any) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request, **outcome})

    def _send_handler_result(self, future: Any, *, msg_id: MsgId) -> None:
        self._request_futures.pop(msg_id, None)
        error = exceptions.JsonRpcRequestCancelled() if future.cancelled() else future.exception()
        if error is None:
            self._reply(msg_id, result=future.result())
        elif isinstance(error, exceptions.JsonRpcException):
            self._refuse(msg_id, error)
        elif isinstance(error, UserError | OSError):
            failed = types.LSPErrorCodes.RequestFailed.value
            self._refuse(msg_id, exceptions.JsonRpcException(inert(explain(error)), failed))
        else:
            log_failure(error)
            self._refuse(msg_id, exceptions.JsonRpcInternalError())

    def _send_data(self, data: Any) -> None:
        try:
            super()._send_data(data)
        except BrokenPipeError:
            self.finished.set()


class Server(LanguageServer):
    protocol: _Protocol

    def __init__(self) -> None:
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs whole messages
        super().__init__(NAME, __version__, protocol_cls=_Protocol, converter_factory=_converter)

    def route(self, method: str, handler: Handler, options: object = None) -> None:
        # pygls marks the handlers that it is given, which a bound method does not allow.
        self.feature(method, options)(partial(handler))

    def route_commands(self, names: Iterable[str], handler: Handler) -> None:
        self.route(types.WORKSPACE_EXECUTE_COMMAND, handler)
        self.protocol.fm.commands.update(dict.fromkeys(names, handler))  # to be advertised

    def supports(self, capability: str) -> bool:
        return bool(get_capability(self.client_capabilities, capability))

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=inert(message)))

    def report_server_error(self, error: Exception, source: Any) -> None:
        log_failure(sys.exception() or error)

    def end_with(self, editor: int) -> None:
        """End when that process does, even if a child of it keeps our input open."""
        loop = asyncio.get_running_loop()

        def wait() -> None:
            import psutil

            # An editor outside our container has no process here. The loop may have closed.
            with suppress(psutil.Error, RuntimeError):
                psutil.Process(editor).wait()
                loop.call_soon_threadsafe(self.protocol.finished.set)

        threading.Thread(target=wait, daemon=True).start()

    def serve_stdio(self) -> int:
        """Serve until the editor says `exit` or goes away, and give the exit status."""
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        asyncio.run(self._serve(*claim_stdio()))
        return self.protocol.exit_status

    async def _serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(
            lambda _, context: log_failure(context.get("exception") or RuntimeError())
        )
        self.protocol.set_writer(StdoutWriter(outgoing))
        threading.Thread(target=self.protocol.read, args=(incoming, loop), daemon=True).start()
        await self.protocol.finished.wait()


def inert(message: str) -> str:
    """VS Code turns `[text](command:...)` in a notification into a link, even in a file's name."""
    return message.replace("](", "] (")


def _converter() -> Converter:
    # cattrs generates code for each type on first meeting it, and half as much this way.
    return converters.get_converter(Converter(detailed_validation=False))


def _cancelled_id(message: Any) -> MsgId | None:
    match message:
        case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as request}}:
            return request
    return None
