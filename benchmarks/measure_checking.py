"""The scoreboard's measures of findings and fixes."""

import itertools
import json
import random
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

from clients import scratch_env
from measuring import EDITED, WORD, documents, percent, scratch_home, system
from word_edits import KINDS, agreed_edits, edits, is_closer, kind_of, words_of

SLACK = 20  # characters by which a finding may overhang the mistake on either side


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
