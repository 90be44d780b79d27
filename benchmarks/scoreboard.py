"""Measure ngram-lsp from outside, as an editor sees it. docs/benchmarks.md defines each figure.

The data folder holds `prose/DOMAIN.txt` to test on and `prose/DOMAIN.history.txt` by the same
writer (a paragraph a line, a blank line between documents), `errors/*.jsonl`, with rows of
{"text", "errors": [{"start", "end", "right", "kind"}]}, and `corrected/*.jsonl`, with rows of
{"text", "corrections": [each annotator's version]}.
"""

import argparse
import itertools
import json
import random
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from clients import LanguageServer, Peer, scratch_env
from word_edits import KINDS, agreed_edits, edits, is_closer, kind_of, words_of

DOMAINS = ["academic", "blog", "docs", "email", "fiction", "news"]
EDITED = [domain for domain in DOMAINS if domain != "email"]
WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:['’][^\W\d_]+)*(?!\w)")
MENU = 5
SLACK = 20  # characters by which a finding may overhang the mistake on either side


def fold(text):
    return text.replace("’", "'").lower()


def percent(part, whole):
    return round(100 * part / whole, 1) if whole else None


def documents(args, domain):
    text = (args.data / "prose" / f"{domain}.txt").read_text(encoding="utf-8")
    return [block.strip().split("\n") for block in text.split("\n\n") if block.strip()]


@contextmanager
def scratch_home(args):
    with tempfile.TemporaryDirectory() as home:
        if args.settings:
            folder = Path(scratch_env(home)["XDG_CONFIG_HOME"], "ngram-lsp")
            folder.mkdir(parents=True)
            (folder / "settings.toml").write_bytes(args.settings.read_bytes())
        yield home


@contextmanager
def system(args, domain=None):
    """A fresh system; with --personal, one that was trained on the domain's history first."""
    with scratch_home(args) as home:
        if args.peer:
            subject = Peer(args.peer.replace("{domain}", domain or ""))
        else:
            if args.personal and domain:
                lines = (args.data / "prose" / f"{domain}.history.txt").read_text(encoding="utf-8")
                history = Path(home, "history.txt")
                history.write_text(re.sub(r"\n+", "\n\n", lines), encoding="utf-8")
                train = [*shlex.split(args.command), "train", str(history)]
                subprocess.run(
                    train, env=scratch_env(home), cwd=home, check=True, capture_output=True
                )
            subject = LanguageServer(args.server or f"{args.command} serve", home)
        try:
            yield subject
        finally:
            subject.close()


def type_word(subject, word, rest, tally):
    """Type a word letter by letter until the menu offers it."""
    if ghost := (subject.ghost() or "").strip():
        tally["ghosts"] += 1
        tally["ghost_words"] += len(ghost.split())
        tally["ghosts_right"] += bool(re.match(re.escape(fold(ghost)) + r"(?!\w)", fold(rest)))
    keys = len(word)
    for typed in range(max(len(word) - 1, 1)):
        menu = [item.strip() for item in subject.words()[:MENU]]
        folded = [fold(item) for item in menu]
        rank = folded.index(fold(word)) if fold(word) in folded else None
        if rank is not None:
            tally["top1"] += typed == 0 and rank == 0
            tally["top3"] += typed == 0 and rank < 3
            tally["offered"] += 1
            tally["case"] += menu[rank].replace("’", "'") == word.replace("’", "'")
            keys = typed + 1
            break
        if not tally["type_letters"]:
            break
        subject.insert(word[typed])
    tally.update(words=1, keys=keys + 1, keys_unaided=len(word) + 1)


def complete(args):
    result, total = {}, Counter()
    for domain in DOMAINS:
        texts = ["\n\n".join(paragraphs) for paragraphs in documents(args, domain)]
        step = max(1, sum(len(WORD.findall(text)) for text in texts) // args.words)
        index, tally = itertools.count(), Counter(type_letters=not args.next_word_only)
        with system(args, domain) as subject:
            for text in texts:
                subject.open()
                for match in WORD.finditer(text):
                    if next(index) % step == step // 2:
                        subject.insert(text[len(subject.text) : match.start()])
                        type_word(subject, match[0], text[match.start() :][:400], tally)
        result[domain], total = completion_figures(tally), total + tally
    return result | {"all": completion_figures(total)}


def completion_figures(t):
    return {
        "words": t["words"],
        "top1": percent(t["top1"], t["words"]),
        "top3": percent(t["top3"], t["words"]),
        "keys_saved": percent(t["keys_unaided"] - t["keys"], t["keys_unaided"]),
        "case_right": percent(t["case"], t["offered"]),
        "ghost_shown": percent(t["ghosts"], t["words"]),
        "ghost_right": percent(t["ghosts_right"], t["ghosts"]),
        "ghost_words": round(t["ghost_words"] / t["ghosts"], 2) if t["ghosts"] else None,
    }


def covering(flags, start, end):
    return [f for f in flags if start - SLACK <= f.start < end and start < f.end <= end + SLACK]


def is_corrected(flag, text, start, end, right):
    """The fix gives the human's correction, in their capitals or in those that were typed."""
    as_typed = (right[:1].upper() if text[start].isupper() else right[:1].lower()) + right[1:]
    wanted = [(text[:start] + word + text[end:]).replace("’", "'") for word in (right, as_typed)]
    return (flag.fixed_text or "").replace("’", "'") in wanted


def mistakes(args):
    result = {}
    totals = {kind: Counter() for kind in ("real-word", "non-word", "split-merge")}
    with system(args, "news") as subject:
        for path in sorted((args.data / "errors").glob("*.jsonl")):
            rows = [
                json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line
            ]
            random.Random(0).shuffle(rows)
            tallies = {kind: Counter() for kind in totals}
            for first in range(0, len(rows), 10):
                batch = rows[first : first + 10]
                text, base = "\n\n".join(row["text"] for row in batch), 0
                flags = subject.check([row["text"] for row in batch], fixes=True)
                for row in batch:
                    for error in (e for e in row["errors"] if e["kind"] in tallies):
                        start, end = base + error["start"], base + error["end"]
                        hits = [f for f in covering(flags, start, end) if not f.is_hint]
                        fixed = bool(hits) and is_corrected(
                            hits[0], text, start, end, error["right"]
                        )
                        tallies[error["kind"]].update(errors=1, flagged=bool(hits), fixed=fixed)
                    base += len(row["text"]) + 2
            for kind, tally in tallies.items():
                totals[kind] += tally
                if tally["errors"]:
                    result[f"{path.stem}/{kind}"] = mistake_figures(tally)
    return result | {kind: mistake_figures(tally) for kind, tally in totals.items()}


def mistake_figures(t):
    shares = {name: percent(t[name], t["errors"]) for name in ("flagged", "fixed")}
    return {"errors": t["errors"], **shares}


def judge_fixes(args, batch, flags, tally):
    """Tally the findings that are right, and the annotators' agreed edits that they make."""
    text, base = "\n\n".join(row["text"] for row in batch), 0
    for row in batch:
        end = base + len(row["text"])
        source, versions = words_of(row["text"]), [words_of(each) for each in row["corrections"]]
        results = []
        for flag in (flag for flag in flags if base <= flag.start < end):
            fixed = (
                flag.fixed_text and flag.fixed_text[base : end + len(flag.fixed_text) - len(text)]
            )
            result = fixed and words_of(fixed)
            if result == source:  # punctuation or capitals alone
                continue
            right = bool(result) and is_closer(result, source, versions)
            tally.update(findings=1, right=right)
            results.append(result)
            if args.verbose and not right:
                print(
                    "wrong",
                    flag.rule,
                    repr(text[flag.start : flag.end]),
                    fixed or row["text"],
                    file=sys.stderr,
                )
        for edit in agreed_edits(source, versions):
            kind, mended = kind_of(source, edit), edit.applied(source) in results
            tally.update({"edits": 1, "mended": mended, kind: 1, f"{kind} mended": mended})
            if args.verbose and not mended:
                print(
                    "missed",
                    kind,
                    source[edit.start : edit.stop],
                    edit.new,
                    row["text"],
                    file=sys.stderr,
                )
        tally["words"] += len(source)
        base = end + 2


def corrected_texts(args):
    """Each set's name, and its sentences in documents of twenty."""
    for path in sorted((args.data / "corrected").glob("*.jsonl")):
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
        yield path.stem, [rows[first : first + 20] for first in range(0, len(rows), 20)]


def corrections(args):
    """Whole texts as their writers left them, against what annotators corrected."""
    result = {}
    with system(args) as subject:
        for name, batches in corrected_texts(args):
            t = Counter()
            for batch in batches:
                judge_fixes(
                    args, batch, subject.check([row["text"] for row in batch], fixes=True), t
                )
            result[name] = {
                "findings_per_1000": round(1000 * t["findings"] / t["words"], 2),
                "right": percent(t["right"], t["findings"]),
                "edits": t["edits"],
                "mended": percent(t["mended"], t["edits"]),
            }
            for kind in KINDS:
                result[f"{name}/{kind}"] = {
                    "edits": t[kind],
                    "mended": percent(t[f"{kind} mended"], t[kind]),
                }
    return result


def autofix(args):
    """The word edits that `check --fix` makes unasked, and the share that an annotator made."""
    result = {}
    for name, batches in corrected_texts(args):
        with scratch_home(args) as home:
            paths = [Path(home, f"{number}.txt") for number in range(len(batches))]
            for path, batch in zip(paths, batches, strict=True):
                path.write_text("\n\n".join(row["text"] for row in batch), encoding="utf-8")
            fix = [*shlex.split(args.command), "check", "--fix", *paths]
            if (
                subprocess.run(fix, env=scratch_env(home), cwd=home, capture_output=True).returncode
                > 1
            ):
                sys.exit("check --fix failed")
            fixed = [
                text for path in paths for text in path.read_text(encoding="utf-8").split("\n\n")
            ]
        t = Counter()
        for row, text in zip(itertools.chain(*batches), fixed, strict=True):
            source = words_of(row["text"])
            for edit in edits(source, words_of(text)):
                right = is_closer(edit.applied(source), source, map(words_of, row["corrections"]))
                t.update(fixes=1, right=right)
                if args.verbose and not right:
                    print(source[edit.start : edit.stop], edit.new, row["text"], file=sys.stderr)
        result[name] = {"fixes": t["fixes"], "right": percent(t["right"], t["fixes"])}
    return result


def garble(paragraph, rng):
    """Swap two neighbouring words, or put in a word from elsewhere; give the new text and span."""
    words = [m for m in WORD.finditer(paragraph) if m[0].islower()]
    pairs = [
        (a, b) for a, b in itertools.pairwise(words) if b.start() == a.end() + 1 and a[0] != b[0]
    ]
    if len(pairs) < 10:
        return paragraph, None
    a, b = rng.choice(pairs)
    new = f"{b[0]} {a[0]}" if rng.random() < 0.5 else f"{a[0]} {rng.choice(words)[0]} {b[0]}"
    return paragraph[: a.start()] + new + paragraph[b.end() :], (a.start(), a.start() + len(new))


def noise(args):
    result, total, rules, rng = {}, Counter(), Counter(), random.Random(0)
    for domain in EDITED:
        tally = Counter()
        with system(args, domain) as subject:
            for paragraphs in documents(args, domain):
                text = "\n\n".join(paragraphs)
                tally["words"] += len(text.split())
                for flag in subject.check(paragraphs):
                    tally["hints" if flag.is_hint else "alarms"] += 1
                    rules[flag.rule] += 1
                    if args.verbose:
                        before, after = text[: flag.start][-30:], text[flag.end :][:30]
                        shown = f"{before}[{text[flag.start : flag.end]}]{after}"
                        print(flag.rule, repr(shown), file=sys.stderr)
                garbled = [garble(paragraph, rng) for paragraph in paragraphs]
                flags, base = subject.check([paragraph for paragraph, _ in garbled]), 0
                for paragraph, where in garbled:
                    if where:
                        caught = bool(covering(flags, base + where[0], base + where[1]))
                        tally.update(garbled=1, caught=caught)
                    base += len(paragraph) + 2
        result[domain], total = noise_figures(tally), total + tally
    return result | {"rules": dict(rules.most_common(5)), "all": noise_figures(total)}


def noise_figures(t):
    rates = {
        f"{name}_per_1000": round(1000 * t[name] / t["words"], 2) for name in ("alarms", "hints")
    }
    return {"words": t["words"], **rates, "garbled_caught": percent(t["caught"], t["garbled"])}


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


def main():
    measures = {f.__name__: f for f in (complete, mistakes, corrections, autofix, noise, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path, help="the folder of test texts")
    parser.add_argument("--command", default="ngram-lsp", help="the product's executable")
    parser.add_argument("--server", help="another language server's command line")
    parser.add_argument("--peer", help="a JSON Lines peer's command line; {domain} is filled in")
    parser.add_argument("--settings", type=Path, help="the user's settings.toml")
    parser.add_argument("--personal", action="store_true", help="train on the history first")
    parser.add_argument("--words", type=int, default=1000, help="words sampled in each domain")
    parser.add_argument("--language", default="markdown", help="the documents' type, for speed")
    parser.add_argument("--next-word-only", action="store_true", help="type no letters")
    parser.add_argument("--verbose", action="store_true", help="show wrong findings and misses")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    result = measures[args.measure](args)
    if args.json:
        print(json.dumps(result))
        return
    for name, row in result.items():
        print(f"{name:26}", "  ".join(f"{k}={v}" for k, v in row.items() if v is not None))


if __name__ == "__main__":
    main()
