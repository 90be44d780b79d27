"""What the scoreboard's measures share: the test texts, and a fresh system to try."""

import re
import shlex
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from clients import LanguageServer, Peer, scratch_env

DOMAINS = ["academic", "blog", "docs", "email", "fiction", "news"]
EDITED = [domain for domain in DOMAINS if domain != "email"]
WORD = re.compile(r"(?<!\S)[^\W\d_]+(?:['’][^\W\d_]+)*(?!\w)")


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
