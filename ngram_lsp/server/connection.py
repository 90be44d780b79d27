"""pygls, made to answer every request, to keep no text and to log none."""

import asyncio
import json
import logging
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from operator import attrgetter
from time import monotonic
from typing import Any, BinaryIO

from cattrs import Converter
from lsprotocol import converters, types
from pygls import exceptions
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCResponseMessage, LanguageServerProtocol

from ngram_lsp import __version__
from ngram_lsp.server.failures import Handler, guarded, inert, log_failure
from ngram_lsp.server.held_requests import HeldRequests, Hold
from ngram_lsp.server.transport import Writer, claim_stdio, read_bodies

NAME = "ngram-lsp"

RequestId = int | str

# How long a check may keep the interpreter from the thread that reads the next keystroke.
_THREAD_SWITCH_SECONDS = 0.0005
# An edit is followed at once by a request for the menu, and that, in a burst, by the next key.
_AFTER_NOTIFICATION_SECONDS, _AFTER_REQUEST_SECONDS = 0.001, 0.03


class _Protocol(LanguageServerProtocol):
    """Lacks the built-in handlers that copy each text and let a cancelled command run on."""

    lsp_text_document__did_open: Any = None
    lsp_text_document__did_change: Any = None
    lsp_text_document__did_close: Any = None
    lsp_workspace__execute_command: Any = None


class Server(LanguageServer):
    def __init__(self) -> None:
        logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs whole messages
        super().__init__(NAME, __version__, protocol_cls=_Protocol, converter_factory=_converter)
        self.busy_until = 0.0  # until when another message is likely to follow the latest
        self.holds: dict[str, Callable[[Any], Hold | None]] = {}  # by method
        self._held = HeldRequests()
        self._finished = asyncio.Event()
        self._routed = {types.SHUTDOWN}
        self._cancelled_early: set[RequestId] = set()
        self._is_initialized = self._is_shut_down = False

    def route(self, method: str, handler: Handler, options: object = None) -> None:
        self._routed.add(method)
        self.feature(method, options)(guarded(handler))

    def route_commands(self, names: Iterable[str], handler: Handler) -> None:
        self.route(types.WORKSPACE_EXECUTE_COMMAND, handler)
        for name in names:
            self.command(name)(guarded(handler))  # to be advertised

    def supports(self, capability: str) -> bool:
        with suppress(AttributeError):  # a level above it is absent
            return bool(attrgetter(capability)(self.client_capabilities))
        return False

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(type=kind, message=inert(message)))

    def send(self, **message: object) -> None:
        """A message that is plain JSON already, which is several times quicker."""
        self._writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def report_server_error(self, error: Exception, source: Any) -> None:
        if source is not exceptions.FeatureRequestError:  # the editor got that as its answer
            log_failure(sys.exception() or error)

    def end_with(self, editor: int) -> None:
        """End when that process does, even if a child of it keeps our input open."""
        loop = asyncio.get_running_loop()

        def wait() -> None:
            import psutil

            # An editor outside our container has no process here. The loop may have closed.
            with suppress(psutil.Error, RuntimeError):
                psutil.Process(editor).wait()
                loop.call_soon_threadsafe(self._finished.set)

        threading.Thread(target=wait, daemon=True).start()

    def serve_stdio(self) -> int:
        """Serve until the editor says `exit` or goes away, and give the exit status."""
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        asyncio.run(self._serve(*claim_stdio()))
        return 0 if self._is_shut_down else 1

    async def _serve(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(
            lambda _, context: log_failure(context.get("exception") or RuntimeError())
        )
        self._writer = Writer(outgoing, close=self._finished.set)
        self.protocol.set_writer(self._writer, include_headers=False)
        threading.Thread(target=self._read, args=(incoming, loop), daemon=True).start()
        await self._finished.wait()

    def _read(self, stream: BinaryIO, loop: asyncio.AbstractEventLoop) -> None:
        """Pass whole messages to the loop. pygls's reader takes three turns of it for each."""
        with suppress(RuntimeError):  # the loop has closed
            with suppress(OSError):
                for body in read_bodies(stream):
                    self._post(body, loop)
            loop.call_soon_threadsafe(self._finished.set)

    def _post(self, body: str, loop: asyncio.AbstractEventLoop) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            loop.call_soon_threadsafe(self._refuse, None, exceptions.JsonRpcParseError())
            return
        match message:
            case {"method": types.CANCEL_REQUEST, "params": {"id": int() | str() as request}}:
                self._cancelled_early.add(request)  # it may still be in the queue
                loop.call_soon_threadsafe(self._cancelled_early.discard, request)
        loop.call_soon_threadsafe(self._receive, message)

    def _receive(self, message: Any) -> None:
        match message:
            case {"jsonrpc": "2.0", "method": types.EXIT}:
                self._finished.set()
            case {"jsonrpc": "2.0", "method": types.SHUTDOWN} if "id" not in message:
                self._is_shut_down = True  # Kate sends this request as a notification
            case {"jsonrpc": "2.0", "method": str(method), "id": int() | str() as request}:
                try:
                    self._admit(request, method)
                    self._handle(message)
                except exceptions.JsonRpcException as refusal:
                    self._refuse(request, refusal)
                else:
                    self._is_initialized, self._is_shut_down = True, method == types.SHUTDOWN
            case {"jsonrpc": "2.0", "method": str(method)} if "id" not in message:
                if self._is_initialized and self.protocol.get_message_type(method):
                    self._handle(message)
            case {"id": _, "result": _} | {"id": _, "error": _}:
                self._handle(message)
            case {"id": int() | str() as request} if "method" in message:
                self._refuse(request, exceptions.JsonRpcInvalidRequest())
            case _:
                self._refuse(None, exceptions.JsonRpcInvalidRequest())
        is_request = isinstance(message, dict) and "id" in message and "method" in message
        wait = _AFTER_REQUEST_SECONDS if is_request else _AFTER_NOTIFICATION_SECONDS
        self.busy_until = max(self.busy_until, monotonic() + wait)

    def _admit(self, request: RequestId, method: str) -> None:
        if self._is_shut_down or (self._is_initialized and method == types.INITIALIZE):
            raise exceptions.JsonRpcInvalidRequest
        if not self._is_initialized and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized
        if request in self._cancelled_early:
            raise exceptions.JsonRpcRequestCancelled
        # A notification has no type of result.
        if method not in self._routed or not self.protocol.get_result_type(method):
            raise exceptions.JsonRpcMethodNotFound.of(method)

    def _handle(self, message: dict[str, Any]) -> None:
        if message.get("method") in (types.SHUTDOWN, types.INITIALIZED):
            message["params"] = None if "id" in message else {}  # clients differ on "nothing"
        try:
            structured = self.protocol.structure_message(message)
        except exceptions.JsonRpcException:
            raise exceptions.JsonRpcInvalidParams from None
        method = message.get("method", "")
        if method in self.holds and (hold := guarded(self.holds[method])(structured.params)):
            self._held.add(partial(self.protocol.handle_message, structured), hold)
            return
        if "id" not in message or method == types.SHUTDOWN:
            self._held.release()
        self.protocol.handle_message(structured)

    def _refuse(self, request: RequestId | None, error: exceptions.JsonRpcException) -> None:
        self.send(id=request, error={"code": error.code, "message": error.message})


def _converter() -> Converter:
    # cattrs generates code for each type on first meeting it, and half as much this way.
    converter = converters.get_converter(Converter(detailed_validation=False))
    # Our results are plain JSON, which need not be walked.
    converter.register_unstructure_hook(
        JsonRPCResponseMessage,
        lambda reply: {"jsonrpc": "2.0", "id": reply.id, "result": reply.result},
    )
    return converter
