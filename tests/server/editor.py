"""A small editor: a real server process, and the client's own idea of positions."""

import atexit
import itertools
import json
import queue
import re
import subprocess
import sys
import tempfile
import threading

from ngram_lsp.server.transport import read_bodies

TIMEOUT = 30
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
LINE_END = re.compile(r"\r\n|\r|\n")

PULLING = {
    "textDocument": {"diagnostic": {}},
    "workspace": {
        "diagnostics": {"refreshSupport": True},
        "workspaceEdit": {"documentChanges": True},
    },
    "window": {"workDoneProgress": True},
}
CONFIGURABLE = PULLING | {"workspace": PULLING["workspace"] | {"configuration": True}}


def position(text, offset, encoding):
    codec, width = CODECS[encoding]
    *above, line = LINE_END.split(text[:offset])
    return {"line": len(above), "character": len(line.encode(codec)) // width}


def offset_of(text, at, encoding):
    codec, width = CODECS[encoding]
    start = [0, *(end.end() for end in LINE_END.finditer(text))][at["line"]]
    return start + len(text[start:].encode(codec)[: at["character"] * width].decode(codec))


class RefusedError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Editor:
    def __init__(self, folder, *arguments, env=None):
        self.folder, self.settings = folder, None
        self.scoped_settings = {}  # by the start of a URI
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        atexit.register(self.log.close)  # it is read after the server has ended too
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ngram_lsp", "serve", "--stdio", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.log,
            cwd=folder,
            env=env,
        )
        self.ids, self.inbox, self.heard = itertools.count(1), queue.Queue(), []
        threading.Thread(target=self._read, daemon=True).start()

    def initialize(self, capabilities=PULLING, encoding="utf-16", **params):
        self.encoding = encoding
        capabilities = capabilities | {"general": {"positionEncodings": [encoding]}}
        self.offers = self.request("initialize", capabilities=capabilities, **params)[
            "capabilities"
        ]
        self.notify("initialized")
        return self

    def _read(self):
        with self.process.stdout as replies:
            for body in read_bodies(replies):
                self.inbox.put(json.loads(body))
        self.inbox.put(None)

    def write(self, *bodies):
        frames = (b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def start(self, method, **params):
        self.send(id=(request := next(self.ids)), method=method, params=params)
        return request

    def result(self, request):
        reply = self.take(lambda m: "method" not in m and m["id"] == request)
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply["result"]

    def request(self, method, **params):
        return self.result(self.start(method, **params))

    def execute(self, command, *arguments):
        return self.request("workspace/executeCommand", command=command, arguments=arguments)

    def take(self, is_wanted):
        """Remove the first such message from those heard, waiting for it if need be."""
        while not (wanted := next(filter(is_wanted, self.heard), None)):
            message = self.inbox.get(timeout=TIMEOUT)
            assert message, f"the server exited: {self.logged()}"
            self.heard.append(message)
            if "method" in message and "id" in message:
                asks_settings = message["method"] == "workspace/configuration"
                answers = asks_settings and list(map(self._setting, message["params"]["items"]))
                self.send(id=message["id"], result=answers or None)
        self.heard.remove(wanted)
        return wanted

    def _setting(self, item):
        scope = item.get("scopeUri", "")
        scoped = (each for uri, each in self.scoped_settings.items() if scope.startswith(uri))
        return next(scoped, self.settings)

    def hear(self, method, **fields):
        def matches(message):
            params = message.get("params") or {}
            return message.get("method") == method and fields.items() <= params.items()

        return self.take(matches).get("params")

    def messages(self):
        return [
            m["params"]["message"] for m in self.heard if m.get("method") == "window/showMessage"
        ]

    def open(self, text, language="plaintext", uri=None):
        uri = uri or (self.folder / f"note {next(self.ids)}").as_uri()
        return Text(self, uri, text, language)

    def logged(self):
        self.log.seek(0)
        return self.log.read().decode()

    def quit(self):
        """Vanish, as an editor that crashes does."""
        self.process.stdin.close()
        try:
            return self.process.wait(TIMEOUT)
        finally:
            self.process.kill()


class Text:
    """An open document. `‸` in the text marks the cursor, which is otherwise at the end."""

    def __init__(self, editor, uri, marked, language):
        self.editor, self.uri, self.version = editor, uri, 1
        self.text, self.cursor = marked.replace("‸", ""), len(marked.partition("‸")[0])
        item = {"uri": uri, "languageId": language, "version": 1, "text": self.text}
        editor.notify("textDocument/didOpen", textDocument=item)

    def position(self, offset):
        return position(self.text, offset, self.editor.encoding)

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def span(self, where):
        return tuple(offset_of(self.text, where[k], self.editor.encoding) for k in ("start", "end"))

    def notify(self, method, **params):
        item = {"uri": self.uri, "version": self.version}
        self.editor.notify(f"textDocument/{method}", textDocument=item, **params)

    def start(self, method, **params):
        return self.editor.start(f"textDocument/{method}", textDocument={"uri": self.uri}, **params)

    def request(self, method, **params):
        return self.editor.result(self.start(method, **params))

    def edit(self, start, end, new):
        change = {"range": self.range(start, end), "text": new}
        self.text, self.cursor = self.text[:start] + new + self.text[end:], start + len(new)
        self.version += 1
        self.notify("didChange", contentChanges=[change])

    def type(self, typed):
        self.edit(self.cursor, self.cursor, typed)

    def apply(self, edit):
        self.edit(*self.span(edit["range"]), edit["newText"])

    def menu(self, **params):
        return self.request("completion", position=self.position(self.cursor), **params)["items"]

    def words(self, **params):
        return [item["label"] for item in self.menu(**params)]

    def ghost(self, **context):
        context = {"triggerKind": 2} | context
        return self.request(
            "inlineCompletion", position=self.position(self.cursor), context=context
        )

    def hover(self):
        return self.request("hover", position=self.position(self.cursor))

    def diagnostics(self):
        if "diagnosticProvider" in self.editor.offers:
            return self.request("diagnostic")["items"]
        method = "textDocument/publishDiagnostics"
        return self.editor.hear(method, uri=self.uri, version=self.version)["diagnostics"]

    def underlined(self):
        return [self.text[slice(*self.span(found["range"]))] for found in self.diagnostics()]

    def actions(self, word, **context):
        start = self.text.index(word)
        where = self.range(start, start + len(word))
        return self.request("codeAction", range=where, context={"diagnostics": []} | context)

    def run(self, word, title, **context):
        """Choose a control from the quick-fix menu."""
        [action] = [found for found in self.actions(word, **context) if title in found["title"]]
        assert action["kind"] == "quickfix"
        return self.editor.execute(action["command"]["command"], *action["command"]["arguments"])
