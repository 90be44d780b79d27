"""The scoreboard's `complete`: how soon the menu and ghost text offer each word."""

import itertools
import re
from collections import Counter

from measuring import DOMAINS, WORD, documents, percent, system

MENU = 5


def fold(text):
    return text.replace("’", "'").lower()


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
