"""The scoreboard's `speed`: each keystroke, as the client sees it."""

import itertools
import statistics
import sys
import time
from functools import partial

from measure_checking import covering
from measuring import documents, system


def timed(action):
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def timed_keystroke(server, cursor, letter, ask):
    at = next(cursor)
    return timed(lambda: (server.insert(letter, at), ask(at + 1)))


def speed(args):
    """Milliseconds as the client sees them, in documents of three sizes."""
    histories = [args.data / "prose" / f"{domain}.history.txt" for domain in ("blog", "fiction")]
    paragraphs = [
        p for path in histories for p in path.read_text(encoding="utf-8").split("\n") if p
    ]
    sizes = list(itertools.accumulate(len(p.split()) for p in paragraphs))
    typing = " ".join(documents(args, "news")[0])[:200] + " "
    result = {}
    for words in (1_000, 10_000, 100_000):
        text = (
            "\n\n".join(p for p, size in zip(paragraphs, sizes, strict=True) if size <= words)
            + "\n\n"
        )
        with system(args, "news") as server:
            start = server.started
            completes = "completionProvider" in server.capabilities
            server.open(text, args.language)
            if completes:
                server.words()
            row = {"first_completion": 1000 * (time.perf_counter() - start) if completes else None}
            server.pull()
            row["first_diagnostics"] = 1000 * (time.perf_counter() - start)
            cursor = itertools.count(text.find("\n\n", len(text) // 2) + 2)
            keystroke = partial(timed_keystroke, server, cursor)
            if completes:
                times = sorted(keystroke(letter, server.words) for letter in typing)
                row |= {"completion_p50": statistics.median(times), "completion_p99": times[-2]}
            times = [keystroke(letter, lambda _: server.diagnostics()) for letter in "and so on "]
            row |= {"recheck_p50": statistics.median(times), "peak_mb": server.peak_memory_mb()}
            server.insert("becuase it is so. ", at := next(cursor))
            if not covering(server.flags(), at, at + len("becuase")):
                sys.exit("the diagnostics are stale: a typo just typed was not flagged")
        result[f"{words} words"] = {name: value and round(value, 1) for name, value in row.items()}
    return result
