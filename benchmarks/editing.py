"""What the scoreboard does not time: typing under load, long sessions, a book, and idling.

The folder holds plain text files, a paragraph a line, of a million words or more in all.
Times are milliseconds as the client sees them. Memory and CPU figures need Linux.
"""

import argparse
import itertools
import json
import random
import re
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from clients import TIMEOUT_S, LanguageServer, position, scratch_env
from measure_speed import timed

TYPING = "The committee will look at the proposal again when it meets at the end of next month. "
KEY_INTERVAL_S = 0.03  # a very fast typist
EDITS = 50_000
IDLE_S = 5


class Editor(LanguageServer):
    """Types at a moving caret, and leaves one slow request in the background."""

    background = None

    def place_caret(self):
        """In a new paragraph in the middle of the text."""
        offset = self.text.find("\n\n", len(self.text) // 2) + 2
        self.insert("\n\n", offset)
        self.caret = position(self.text, offset)

    def replace(self, removed, typed):
        """Unlike `insert`, this costs the client the same however long the text."""
        end = self.caret
        start = end | {"character": end["character"] - removed}
        self.caret = start | {"character": start["character"] + len(typed)}
        self.version += 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": self.uri, "version": self.version},
            contentChanges=[{"range": {"start": start, "end": end}, "text": typed}],
        )

    def ask_menu(self):
        self.request("textDocument/completion", textDocument={"uri": self.uri}, position=self.caret)

    def keystroke(self, letter, ask):
        return timed(lambda: (self.replace(0, letter), ask()))

    def start(self, method, **params):
        self.background = next(self.ids)
        self._send(id=self.background, method=method, params=params)

    def request(self, method, **params):
        if method == "initialize":  # pull findings, as VS Code does
            params["capabilities"]["workspace"] = {"diagnostics": {"refreshSupport": True}}
        self._send(id=next(self.ids), method=method, params=params)
        while True:
            reply = self.replies.get(timeout=TIMEOUT_S)
            if "error" in reply:
                raise RuntimeError(reply["error"])
            if reply["id"] != self.background:
                return reply["result"]
            self.background = None

    def type_until_answered(self, interval=KEY_INTERVAL_S):
        letters, times = itertools.cycle(TYPING), []
        while self.background:
            times.append(self.keystroke(next(letters), self.ask_menu))
            time.sleep(interval)
        return times

    def age(self):
        return 1000 * (time.perf_counter() - self.started)

    def resident_mb(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def cpu_ms(self):
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e6


def prose(args, words):
    lines = (
        line
        for path in sorted(args.texts.rglob("*.txt"))
        for line in path.read_text(encoding="utf-8").split("\n")
        if line
    )
    paragraphs = []
    for line in lines:
        paragraphs.append(line)
        if (words := words - len(line.split())) <= 0:
            return "\n\n".join(paragraphs) + "\n\n"
    sys.exit(f"{args.texts} holds too little text")


@contextmanager
def editing(args, words):
    text = prose(args, words)
    with tempfile.TemporaryDirectory() as home:
        editor = Editor(f"{args.command} serve", home)
        try:
            editor.open(text, "markdown")
            editor.place_caret()
            editor.ask_menu()
            editor.first_completion = editor.age()
            yield editor
        finally:
            editor.close()


def latency(times):
    p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
    figures = {"p50": statistics.median(times), "p99": p99, "max": max(times)}
    return {"keystrokes": len(times)} | {f"completion_{k}": v for k, v in figures.items()}


def start(args):
    """First completion, against the time that Python takes to import pygls and NumPy."""

    def first_completion(words):
        with editing(args, words) as editor:
            return editor.first_completion

    command = [sys.executable, "-c", "import pygls.lsp.server, numpy"]
    runs = [
        (timed(lambda: subprocess.run(command, check=True)), *map(first_completion, (1e3, 1e5)))
        for _ in range(5)
    ]
    imports, small, large = map(statistics.median, zip(*runs, strict=True))
    return {"imports": imports, "ratio_1000": small / imports, "ratio_100000": large / imports}


def opening(args):
    """In 100,000 words, from the server's start: the findings near the cursor, and then all."""

    def moments():
        with editing(args, 100_000) as editor:
            editor.start("textDocument/diagnostic", textDocument={"uri": editor.uri})
            editor.published.get(timeout=TIMEOUT_S)
            near = editor.age()
            editor.replies.get(timeout=TIMEOUT_S)
            return editor.first_completion, near, editor.age(), editor.peak_memory_mb()

    figures = map(statistics.median, zip(*(moments() for _ in range(5)), strict=True))
    return dict(zip(("first_completion", "near", "all", "peak_mb"), figures, strict=True))


def typing(args):
    """Completion in 100,000 words that have been checked, as more of the same text is typed."""
    with editing(args, 100_000) as editor:
        editor.diagnostics()
        letters = " ".join(prose(args, 101_000)[len(editor.text) :].split())[:1000]
        return latency([editor.keystroke(letter, editor.ask_menu) for letter in letters])


def checking(args):
    """Completion during the first check of 100,000 words, five times over."""
    times = []
    for _ in range(5):
        with editing(args, 100_000) as editor:
            editor.start("textDocument/diagnostic", textDocument={"uri": editor.uri})
            times += editor.type_until_answered()
    return latency(times)


def retraining(args):
    """Completion in 100,000 words while a million are learned."""
    with editing(args, 100_000) as editor:
        history = editor.root / "history.md"
        history.write_text(prose(args, 1_000_000), encoding="utf-8")
        arguments = [history.as_uri()]
        editor.start("workspace/executeCommand", command="ngram-lsp.retrain", arguments=arguments)
        return latency(editor.type_until_answered())


def arrival(args):
    """The keystroke that finds a new personal model of 250,000 words, five times over."""
    with editing(args, 100_000) as editor:
        editor.diagnostics()
        history, times = editor.root / "history.md", []
        for number, letter in enumerate("abcde"):
            history.write_text(prose(args, 250_000 + 1000 * number), encoding="utf-8")
            editor.process.send_signal(signal.SIGSTOP)  # or it would find the model while idle
            train = [*shlex.split(args.command), "train", history]
            subprocess.run(
                train, env=scratch_env(editor.root.parent), capture_output=True, check=True
            )
            editor.replace(0, letter)
            editor.start(
                "textDocument/completion", textDocument={"uri": editor.uri}, position=editor.caret
            )
            editor.process.send_signal(signal.SIGCONT)
            times.append(timed(lambda: editor.replies.get(timeout=TIMEOUT_S)))
            editor.diagnostics()
        return {"first": times[0], "median": statistics.median(times)}


def session(args):
    """Resident memory as words, most of them unknown, are typed and deleted in 100,000."""
    rng, figures = random.Random(0), {}
    with editing(args, 100_000) as editor:
        editor.diagnostics()
        for edit in range(10, EDITS + 1, 10):
            word = rng.choice(TYPING.split())[:4] + "".join(rng.choices("aeilnorst", k=8))
            for letter in word[:8] + " ":
                editor.replace(0, letter)
            if edit % 50 == 0:
                editor.ask_menu()
            if edit % 250 == 0:
                editor.diagnostics()
            editor.replace(9, "")
            if edit in (EDITS // 10, EDITS // 2, EDITS):
                figures[f"mb_after_{edit}"] = editor.resident_mb()
    return figures


def book(args):
    """A million words: opening, typing during the first check, and typing after it."""
    with editing(args, 1_000_000) as editor:
        figures = {"first_completion": editor.first_completion}
        editor.start("textDocument/diagnostic", textDocument={"uri": editor.uri})
        during = latency(editor.type_until_answered(interval=args.interval))
        figures["first_diagnostics"] = editor.age()
        figures["completion_p99_during_check"] = during["completion_p99"]
        figures |= latency([editor.keystroke(letter, editor.ask_menu) for letter in TYPING * 2])
        rechecks = [editor.keystroke(letter, editor.diagnostics) for letter in TYPING[:20]]
        figures["recheck_p50"] = statistics.median(rechecks)
        return figures | {"peak_mb": editor.peak_memory_mb()}


def many(args):
    """Resident memory with 2,000 paragraphs completed and checked: as one document, and apart."""
    figures = {}
    paragraphs = [text for text in prose(args, 400_000).split("\n\n") if len(text) > 200][:2000]
    for name, texts in ("one", ["\n\n".join(paragraphs)]), ("apart", paragraphs):
        with editing(args, 1) as editor:
            for number, text in enumerate(texts):
                editor.uri = f"untitled:{number}"
                item = {"uri": editor.uri, "languageId": "markdown", "version": 1, "text": text}
                editor.notify("textDocument/didOpen", textDocument=item)
                editor.caret = position(text, text.index(" ") + 1)
                editor.ask_menu()
                editor.request("textDocument/diagnostic", textDocument={"uri": editor.uri})
            figures[f"mb_{name}"] = editor.resident_mb()
    return figures


def idle(args):
    """CPU time used in five seconds of rest after some typing."""
    with editing(args, 10_000) as editor:
        editor.keystroke("a", editor.diagnostics)
        time.sleep(2)
        before = editor.cpu_ms()
        time.sleep(IDLE_S)
        return {"cpu_ms": editor.cpu_ms() - before}


def main():
    every = start, opening, typing, checking, retraining, arrival, session, book, many, idle
    measures = {measure.__name__: measure for measure in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="a folder of .txt files")
    parser.add_argument("--only", choices=measures, action="append", help="default: all")
    parser.add_argument(
        "--interval", type=float, default=1, help="seconds between keys in the book"
    )
    parser.add_argument("--command", default="ngram-lsp", help="the product's executable")
    args = parser.parse_args()
    for name in args.only or measures:
        figures = {key: round(value, 2) for key, value in measures[name](args).items()}
        print(f"{name:11}", json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
