"""Which part of the server answers which message."""

from pathlib import Path

from lsprotocol import types

from ngram_lsp.server.actions import KINDS, Actions
from ngram_lsp.server.checking import Checking
from ngram_lsp.server.commands import COMMANDS, Commands
from ngram_lsp.server.configuration import Configuration
from ngram_lsp.server.connection import NAME, Server
from ngram_lsp.server.hover import hover
from ngram_lsp.server.session import Session
from ngram_lsp.server.suggestions import TRIGGERS, Suggestions


def create_server(model: Path | None) -> Server:
    server = Server()
    session = Session(server, model)
    checking, suggestions = Checking(session), Suggestions(session)
    configuration = Configuration(session)
    _route_lifecycle(session, configuration, checking)
    _route_documents(session, configuration, checking)

    menu_options = types.CompletionOptions(trigger_characters=TRIGGERS)
    server.route(types.TEXT_DOCUMENT_COMPLETION, suggestions.menu, menu_options)
    server.route(
        types.TEXT_DOCUMENT_INLINE_COMPLETION, suggestions.ghost, types.InlineCompletionOptions()
    )
    server.holds[types.TEXT_DOCUMENT_COMPLETION] = suggestions.hold
    server.holds[types.TEXT_DOCUMENT_INLINE_COMPLETION] = suggestions.hold
    server.route(
        types.TEXT_DOCUMENT_HOVER,
        lambda params: hover(session.current(params.text_document.uri), params.position),
    )
    server.route(
        types.TEXT_DOCUMENT_CODE_ACTION,
        Actions(session, checking).offer,
        types.CodeActionOptions(code_action_kinds=KINDS),
    )
    server.route_commands(COMMANDS, Commands(session, configuration, checking).execute)
    return server


def _route_lifecycle(session: Session, configuration: Configuration, checking: Checking) -> None:
    server = session.server

    def initialize(params: types.InitializeParams) -> None:
        if isinstance(params.process_id, int) and params.process_id > 0:
            server.end_with(params.process_id)
        session.editor_name = params.client_info.name if params.client_info else ""
        session.follow_folders()
        configuration.start_with(params.initialization_options)
        if checking.is_pulled:
            options = types.DiagnosticOptions(
                identifier=NAME, inter_file_dependencies=False, workspace_diagnostics=False
            )
            server.route(types.TEXT_DOCUMENT_DIAGNOSTIC, checking.pull, options)

    def initialized(_: types.InitializedParams) -> None:
        if not checking.is_pulled:  # too late to be advertised, but a pull is still answered
            server.route(types.TEXT_DOCUMENT_DIAGNOSTIC, checking.pull)
        configuration.ask()
        configuration.watch_files()
        session.poll()

    server.route(types.INITIALIZE, initialize)
    server.route(types.INITIALIZED, initialized)
    server.route(types.WORKSPACE_DID_CHANGE_CONFIGURATION, configuration.changed)
    server.route(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, lambda _: session.refresh())
    server.route(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, lambda _: session.follow_folders())


def _route_documents(session: Session, configuration: Configuration, checking: Checking) -> None:
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        if params.text_document.uri in session.buffers:
            checking.closed(params.text_document.uri)
        if buffer := session.open(params.text_document):
            configuration.ask_about([buffer])
            checking.opened(buffer)

    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := session.buffers.get(params.text_document.uri):
            buffer.apply(params.text_document.version, params.content_changes)
            checking.edited(buffer)

    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if buffer := session.current(params.text_document.uri):
            checking.settle(buffer)

    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)
        checking.closed(params.text_document.uri)

    session.server.route(types.TEXT_DOCUMENT_DID_OPEN, opened)
    session.server.route(types.TEXT_DOCUMENT_DID_CHANGE, changed)
    session.server.route(types.TEXT_DOCUMENT_DID_SAVE, saved)
    session.server.route(types.TEXT_DOCUMENT_DID_CLOSE, closed)
