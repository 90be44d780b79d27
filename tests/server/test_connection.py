"""Whatever it is sent, the server gives the protocol's answer and lives."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from ngram_lsp.document import Document
from ngram_lsp.server.buffer import Buffer
from ngram_lsp.workspace import Workspace
from tests.server.editor import RefusedError

SECRET = "confidential"
HERE = {"textDocument": {"uri": "untitled:unknown"}, "position": {"line": 0, "character": 0}}
EXECUTE = "workspace/executeCommand"


def refusal(editor, method, **params):
    with pytest.raises(RefusedError) as caught:
        editor.request(method, **params)
    return caught.value.code


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/completion", {}, -32602),
        ("textDocument/completion", HERE | {"position": {"line": -1, "character": 0}}, -32602),
        ("textDocument/hover", HERE | {"position": SECRET}, -32602),
        ("textDocument/rename", HERE, -32601),
        ("textDocument/didClose", HERE, -32601),
        ("$/unheardOf", {}, -32601),
        ("initialize", {"capabilities": {}}, -32600),
        (EXECUTE, {"command": "ngram-lsp.dance"}, -32602),
        (EXECUTE, {"command": "ngram-lsp.addWord", "arguments": [1]}, -32602),
        (EXECUTE, {"command": "ngram-lsp.retrain", "arguments": [{}]}, -32602),
        (EXECUTE, {"command": "ngram-lsp.addWord", "arguments": ["two\nwords"]}, -32803),
    ],
)
def test_a_bad_request_gets_its_error(editor, method, params, code):
    assert refusal(editor, method, **params) == code
    assert editor.open("Thank you very ").words()[0] == "much"


@pytest.mark.parametrize(
    ("body", "request_id", "code"),
    [
        (b'{"jsonrpc": ', None, -32700),
        (b"", None, -32700),
        (b"[" * 100_000, None, -32700),
        (b"[]", None, -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}', None, -32600),
        (b'{"jsonrpc": "2.0", "id": "a", "method": 7}', "a", -32600),
    ],
    ids=["cut", "empty", "deep", "list", "id", "method"],
)
def test_a_malformed_message_gets_its_error(editor, body, request_id, code):
    editor.write(body)
    with pytest.raises(RefusedError) as caught:
        editor.result(request_id)
    assert caught.value.code == code


def test_an_unknown_document_has_nothing(editor):
    item = HERE["textDocument"] | {"version": 2}
    editor.notify("textDocument/didChange", textDocument=item, contentChanges=[{"text": "a"}])
    editor.notify("textDocument/didSave", textDocument=item)
    editor.notify("textDocument/didClose", textDocument=item)
    editor.notify("$/cancelRequest", id=123_456)
    assert editor.request("textDocument/completion", **HERE)["items"] == []
    assert editor.request("textDocument/hover", **HERE) is None
    assert editor.request("textDocument/diagnostic", **HERE)["items"] == []


def test_a_position_past_the_end_means_the_end(editor):
    note = editor.open("Thank you very ")
    for line, character in [(0, 999), (2**31 - 1, 2**31 - 1)]:
        menu = note.request("completion", position={"line": line, "character": character})
        assert menu["items"] == note.menu()


def test_a_request_cancelled_while_it_waits_is_not_worked_on(editor):
    busy = editor.open("Thank you very much.\n\n" * 5000)
    params = HERE | {"textDocument": {"uri": busy.uri}}
    messages = [
        {"id": "slow", "method": "textDocument/completion", "params": params},
        {"id": "stale", "method": "textDocument/completion", "params": params},
        {"method": "$/cancelRequest", "params": {"id": "stale"}},
    ]
    editor.write(*(json.dumps({"jsonrpc": "2.0"} | message).encode() for message in messages))
    assert editor.result("slow")["items"]
    with pytest.raises(RefusedError, match="Cancelled"):
        editor.result("stale")


def test_a_whole_life_with_nothing_of_the_writers_in_the_log(launch):
    editor = launch()
    assert refusal(editor, "textDocument/hover", **HERE) == -32002
    note = editor.initialize().open(f"This is {SECRET}.")
    note.notify("didChange", contentChanges=[{"range": SECRET, "text": SECRET}])
    editor.notify("textDocument/didOpen", textDocument=SECRET)
    editor.notify(SECRET, text=SECRET)
    editor.send(id=SECRET, result=SECRET)
    assert note.diagnostics() == []
    assert editor.request("shutdown") is None
    assert refusal(editor, "textDocument/hover", **HERE) == -32600
    editor.notify("exit")
    assert editor.process.wait(30) == 0
    assert editor.logged()
    assert SECRET not in editor.logged()


def test_shutdown_sent_as_a_notification_ends_the_server_cleanly(launch):
    editor = launch().initialize()
    editor.send(method="shutdown")
    editor.notify("exit")
    assert editor.process.wait(30) == 0
    assert not editor.logged()


def test_the_server_ends_with_the_editors_process_though_its_input_stays_open(launch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        editor = launch().initialize(processId=parent.pid)
        assert editor.open("Thank you very ").words()
        parent.kill()
    assert editor.process.wait(30) == 1


def test_a_fault_in_the_analysis_loses_no_edit_and_logs_no_text(monkeypatch, capsys):
    def fail(*_):
        raise KeyError(SECRET)

    told = []
    item = types.TextDocumentItem("untitled:1", "plaintext", 1, "We")
    buffer = Buffer(item, Workspace(notify=told.append), "utf-16")
    buffer.document()
    with monkeypatch.context() as patch:
        patch.setattr(Document, "edit", fail)
        buffer.apply(2, [types.TextDocumentContentChangeWholeDocument("We recieve")])
    buffer.apply(3, [types.TextDocumentContentChangeWholeDocument("We recieve it.")])
    assert [issue.text for issue in buffer.document().issues()] == ["recieve"]
    assert len(told) == 1
    log = capsys.readouterr().err
    assert "KeyError" in log
    assert SECRET not in log


def test_a_damaged_model_gives_one_message_and_is_used_once_mended(launch, tmp_path, cli):
    (model := tmp_path / "my model.ngram").write_bytes(b"\0" * 100)
    editor = launch("--model", model).initialize()
    for _ in range(2):
        note = editor.open("In the long ")
        note.type("r")
        note.menu(), note.ghost(), note.hover(), note.diagnostics()
    [message] = editor.messages()
    assert model.name in message

    (text := tmp_path / "text.txt").write_text("In the long ramble we rest.\n\n" * 20)
    model.unlink()
    assert cli("train", "-o", model, text).returncode == 0
    assert note.words()[0] == "ramble"
    assert editor.quit() == 1
    assert not editor.logged()
