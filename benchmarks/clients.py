"""The two ways the scoreboard talks to a system: LSP over stdio, or JSON Lines for peers."""

import itertools
import json
import os
import queue
import re
import shlex
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_S = 120
PHRASE_RULE = "improbable-phrase"


@dataclass
class Flag:
    start: int
    end: int
    rule: str
    is_hint: bool
    fixed_text: str | None  # the whole text after the first quick fix


def position(text, offset):
    line_start = text.rfind("\n", 0, offset) + 1
    units = len(text[line_start:offset].encode("utf-16-le")) // 2
    return {"line": text.count("\n", 0, offset), "character": units}


def span(text, lsp_range):
    starts = [0] + [m.end() for m in re.finditer("\n", text)]

    def offset(pos):
        start, units = starts[pos["line"]], pos["character"]
        head = text[start : start + units].encode("utf-16-le")[: 2 * units]
        return start + len(head.decode("utf-16-le", "ignore"))

    return offset(lsp_range["start"]), offset(lsp_range["end"])


def scratch_env(home):
    """An environment with no user settings, dictionary or personal model."""
    names = ("CONFIG_HOME", "DATA_HOME", "STATE_HOME")
    return os.environ | {f"XDG_{name}": str(Path(home, name.lower())) for name in names}


class LanguageServer:
    def __init__(self, command, home):
        self.root = Path(home, "workspace")
        self.root.mkdir(exist_ok=True)
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, env=scratch_env(home), cwd=self.root,
        )  # fmt: skip
        self.ids, self.lock = itertools.count(1), threading.Lock()
        self.replies, self.published = queue.Queue(), queue.Queue()
        self.uri, self.text, self.version = None, "", 0
        threading.Thread(target=self._read, daemon=True).start()
        kinds = {"codeActionKind": {"valueSet": ["quickfix"]}}
        text_document = {
            "completion": {}, "inlineCompletion": {}, "diagnostic": {},
            "publishDiagnostics": {"versionSupport": True, "dataSupport": True},
            "codeAction": {"codeActionLiteralSupport": kinds},
        }  # fmt: skip
        self.capabilities = self.request(
            "initialize", processId=os.getpid(), rootUri=self.root.as_uri(),
            capabilities={"textDocument": text_document},
        )["capabilities"]  # fmt: skip
        self.notify("initialized")

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        with self.lock:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def _read(self):
        length = 0
        while line := self.process.stdout.readline():
            if line.lower().startswith(b"content-length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                message = json.loads(self.process.stdout.read(length))
                method = message.get("method")
                if method is None:
                    self.replies.put(message)
                elif "id" in message:
                    items = (message.get("params") or {}).get("items")
                    self._send(id=message["id"], result=items and [{} for _ in items])
                elif method == "textDocument/publishDiagnostics":
                    self.published.put(message["params"])
        self.replies.put({"error": "the server exited"})

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        self._send(id=next(self.ids), method=method, params=params)
        reply = self.replies.get(timeout=TIMEOUT_S)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply.get("result")

    def open(self, text="", language="plaintext"):
        if self.uri:
            self.notify("textDocument/didClose", textDocument={"uri": self.uri})
        suffix = {"plaintext": "txt", "markdown": "md", "latex": "tex"}.get(language, language)
        self.uri = (self.root / f"{next(self.ids)}.{suffix}").as_uri()
        self.text, self.version = text, 1
        document = {"uri": self.uri, "languageId": language, "version": 1, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)

    def insert(self, typed, offset=None):
        offset = len(self.text) if offset is None else offset
        at = position(self.text, offset)
        self.text = self.text[:offset] + typed + self.text[offset:]
        self.version += 1
        self.notify(
            "textDocument/didChange", textDocument={"uri": self.uri, "version": self.version},
            contentChanges=[{"range": {"start": at, "end": at}, "text": typed}],
        )  # fmt: skip

    def _items(self, method, offset, **extra):
        at = position(self.text, len(self.text) if offset is None else offset)
        result = self.request(method, textDocument={"uri": self.uri}, position=at, **extra) or []
        return result["items"] if isinstance(result, dict) else result

    def words(self, offset=None):
        items = self._items("textDocument/completion", offset)
        items.sort(key=lambda item: item.get("sortText") or item["label"])
        return [
            (item.get("textEdit") or {}).get("newText") or item.get("insertText") or item["label"]
            for item in items
        ]

    def ghost(self):
        if "inlineCompletionProvider" not in self.capabilities:
            return None
        items = self._items("textDocument/inlineCompletion", None, context={"triggerKind": 2})
        return items[0]["insertText"] if items else None

    def pull(self):
        """All the findings, where a long document's first push has only those near the cursor."""
        return self.request("textDocument/diagnostic", textDocument={"uri": self.uri})["items"]

    def diagnostics(self):
        if "diagnosticProvider" in self.capabilities:
            return self.pull()
        deadline = time.monotonic() + TIMEOUT_S
        while True:
            found = self.published.get(timeout=deadline - time.monotonic())
            if found["uri"] == self.uri and found.get("version") in (None, self.version):
                return found["diagnostics"]

    def _first_fix(self, diagnostic):
        for action in self.request(
            "textDocument/codeAction", textDocument={"uri": self.uri},
            range=diagnostic["range"], context={"diagnostics": [diagnostic]},
        ) or []:  # fmt: skip
            edit = action.get("edit") or {}
            edits = (edit.get("changes") or {}).get(self.uri) or [
                e for change in edit.get("documentChanges", []) for e in change.get("edits", [])
            ]
            if edits:
                start, end = span(self.text, edits[0]["range"])
                return self.text[:start] + edits[0]["newText"] + self.text[end:]
        return None

    def check(self, paragraphs, fixes=False):
        """Flags of the document that the paragraphs make, with offsets into that document."""
        self.open("\n\n".join(paragraphs))
        return self.flags(fixes)

    def flags(self, fixes=False):
        return [
            Flag(*span(self.text, d["range"]), str(d.get("code")), d.get("code") == PHRASE_RULE,
                 self._first_fix(d) if fixes else None)
            for d in self.diagnostics()
        ]  # fmt: skip

    def peak_memory_mb(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def close(self):
        self.process.kill()
        self.process.wait()


class Peer:
    """By line, a predictor maps {"before"} to {"words"}; a checker, {"text"} to {"flags"}."""

    def __init__(self, command):
        self.command, self.process, self.text = shlex.split(command), None, ""

    def open(self):
        self.text = ""

    def insert(self, typed):
        self.text += typed

    def words(self):
        self.process = self.process or subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        print(json.dumps({"before": self.text}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["words"]

    def ghost(self):
        return None

    def check(self, paragraphs, fixes=False):
        self.process = self.process or subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        text = "\n\n".join(paragraphs)
        print(json.dumps({"text": text}), file=self.process.stdin, flush=True)
        return [
            Flag(f["start"], f["end"], f["rule"], f["category"] == "style",
                 None if f["fix"] is None else text[: f["start"]] + f["fix"] + text[f["end"] :])
            for f in json.loads(self.process.stdout.readline())["flags"]
        ]  # fmt: skip

    def close(self):
        if self.process:
            self.process.stdin.close()
            self.process.wait()
