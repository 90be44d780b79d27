"""Replies parse as the protocol's types, and ask no more of an editor than it has declared."""

import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.filterwarnings("error::pytest_lsp.LspSpecificationWarning")

SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "ngram_lsp", "serve"])
NOTE = types.TextDocumentIdentifier("untitled:1")
TEXT = "We recieve it. Thank you very much. Thank you very "


@pytest_lsp.fixture(config=SERVER, params=["visual-studio-code", "neovim"])
async def client(request, lsp_client: LanguageClient):
    lsp_client.feature(types.CLIENT_REGISTER_CAPABILITY)(lambda _: None)
    capabilities = client_capabilities(request.param)
    result = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.pulls = result.capabilities.diagnostic_provider is not None
    yield
    await lsp_client.shutdown_session()


async def test_every_feature(client):
    item = types.TextDocumentItem(NOTE.uri, "markdown", 1, TEXT)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    if client.pulls:
        report = await client.text_document_diagnostic_async(types.DocumentDiagnosticParams(NOTE))
        [found] = report.items
    else:
        await client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        [found] = client.diagnostics[NOTE.uri]

    end = types.Position(0, len(TEXT))
    menu = await client.text_document_completion_async(types.CompletionParams(NOTE, end))
    assert menu.is_incomplete
    assert menu.items[0].text_edit.new_text == "much"

    automatic = types.InlineCompletionContext(types.InlineCompletionTriggerKind.Automatic)
    [ghost] = await client.text_document_inline_completion_async(
        types.InlineCompletionParams(automatic, NOTE, end)
    )
    assert ghost.insert_text.startswith("much")

    hover = await client.text_document_hover_async(types.HoverParams(NOTE, found.range.start))
    assert hover.range == found.range

    actions = await client.text_document_code_action_async(
        types.CodeActionParams(NOTE, found.range, types.CodeActionContext([found]))
    )
    assert "receive" in actions[0].title
    assert list(actions[0].diagnostics) == [found]
