"""Running `check` in the test's own process."""

import json
from pathlib import Path

from click.testing import CliRunner

from ngram_lsp.cli import main

TYPO, CLEAN = "We recieve it.\n", "We receive it.\n"


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def check(*args, input=None):
    return CliRunner().invoke(main, ["check", *args], input=input, catch_exceptions=False)


def found(*args, input=None):
    return json.loads(check("--format", "json", *args, input=input).stdout)
