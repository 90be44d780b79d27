"""Whatever is typed, the server's text and findings are those of the editor's text."""

import random
from pathlib import Path

import pytest
from lsprotocol import types

from ngram_lsp.server.buffer import Buffer
from ngram_lsp.server.uris import file_behind
from ngram_lsp.workspace import Workspace
from tests.server.editor import CODECS, position

START = "# Notes\r\n\r\nWe recieve a letter form the bank.\n\nThey lost there keys 🙂 in a café.\n"
PIECES = [
    *("🙂", "e\u0301", "é", "’", "\r\n", "\r", "\n", "\n\n", "\f", "\u2028", "\x85", "\v", "", " "),
    *("`", "```\n", "**", "$", "> ", "- ", "{", "% ", " seperate ", "of the ", "better then "),
]  # fmt: skip


def random_edit(rng, text):
    """No editor can put the cursor between a CR and its LF."""
    places = [i for i in range(len(text) + 1) if not (i and text.startswith("\r\n", i - 1))]
    first = rng.randrange(len(places))
    last = min(first + rng.choice([0, 0, 1, 4, 15]), len(places) - 1)
    return places[first], places[last], rng.choice(PIECES)


@pytest.mark.parametrize("encoding", CODECS)
@pytest.mark.parametrize("is_analysed", [True, False])
def test_the_text_follows_any_edits(encoding, is_analysed):
    rng, text = random.Random(encoding), START
    buffer = Buffer(
        types.TextDocumentItem("untitled:1", "markdown", 0, text), Workspace(), encoding
    )
    assert not is_analysed or buffer.document()
    for version in range(100):
        changes = []
        for _ in range(rng.randint(1, 3)):
            start, end, new = random_edit(rng, text)
            where = types.Range(
                *(types.Position(**position(text, i, encoding)) for i in (start, end))
            )
            text = text[:start] + new + text[end:]
            whole = types.TextDocumentContentChangeWholeDocument(text)
            changes.append(
                rng.choice([types.TextDocumentContentChangePartial(where, new)] * 4 + [whole])
            )
        buffer.apply(version, changes)
        assert buffer.text == text


@pytest.mark.parametrize("encoding", CODECS)
@pytest.mark.parametrize("language", ["plaintext", "markdown", "latex"])
def test_settled_findings_equal_those_of_a_fresh_open(editor_in, encoding, language):
    editor, rng, seen = editor_in(encoding), random.Random(encoding + language), 0
    edited = editor.open(START * 2, language)
    for _ in range(6):
        for _ in range(6):
            edited.edit(*random_edit(rng, edited.text))
            rng.choice([edited.menu, edited.ghost, edited.hover, edited.diagnostics])()
        edited.notify("didSave")
        fresh = editor.open(edited.text, language)
        expected = fresh.diagnostics()
        assert edited.diagnostics() == expected
        seen += len(expected)
        fresh.notify("didClose")
    assert seen
    assert not editor.logged()


def test_a_document_past_the_limit_is_refused_once_and_checked_when_it_fits(monkeypatch):
    monkeypatch.setattr("ngram_lsp.text.prose.MAX_CHARACTERS", 20)
    told = []
    item = types.TextDocumentItem("untitled:1", "plaintext", 1, "Short.")
    buffer = Buffer(item, Workspace(notify=told.append), "utf-16")
    assert buffer.document()
    for text in ("Far too long for the limit.", "Far too long for the limit, still."):
        buffer.apply(2, [types.TextDocumentContentChangeWholeDocument(text)])
        assert (buffer.text, buffer.document(), buffer.advance()) == (text, None, [])
    [refusal] = told
    assert "limit is 20" in refusal
    buffer.apply(3, [types.TextDocumentContentChangeWholeDocument("We recieve it.")])
    assert [issue.text for issue in buffer.document().issues()] == ["recieve"]


def test_replacing_everywhere_at_once(editor):
    note = editor.open("We recieve it.\n" * 300)
    assert note.underlined()
    starts = range(len(note.text) - 12, 15, -15)
    changes = [{"range": note.range(start, start + 7), "text": "receive"} for start in starts]
    note.notify("didChange", contentChanges=changes)
    assert note.underlined() == ["recieve"]


def test_stray_bytes_and_half_surrogates_keep_their_width(editor_in):
    editor = editor_in("utf-8")
    editor.write(
        b'{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": {"textDocument": {"uri":'
        b'"untitled:bytes", "languageId": "markdown", "version": 1,'
        b'"text": "\xff \\ud83d We recieve it."}}}'
    )
    report = editor.request("textDocument/diagnostic", textDocument={"uri": "untitled:bytes"})
    assert [found["range"]["start"]["character"] for found in report["items"]] == [9]


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file:///c%3A/My%20Notes/caf%C3%A9.md", Path("c:/My Notes/café.md")),
        ("file://server/share/a%23b.md", Path("//server/share/a#b.md")),
        ("file://", None),
        ("file:///a%00b", None),
        ("untitled:Untitled-1", None),
        ("untitled://3", None),
        (
            "vscode-notebook-cell:/work/my%20plots.ipynb#W0sZmlsZQ%3D%3D",
            Path("/work/my plots.ipynb"),
        ),
        ("vscode-notebook-cell://ssh-remote%2Bbox/work/a.ipynb#X1", Path("/work/a.ipynb")),
        ("vscode-notebook-cell:Untitled-1.ipynb?jupyter-notebook#W0", None),
        (
            "vscode-scm:git/scm0/input?rootUri%3Dfile%253A%252F%252F%252Fwork%252Fa%252520b",
            Path("/work/a b/.git/COMMIT_EDITMSG"),
        ),
        ("vscode-scm:git/scm0/input", None),
    ],
)
def test_paths(uri, path):
    assert file_behind(uri) == path
