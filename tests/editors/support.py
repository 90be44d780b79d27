"""What the tests of every editor share."""

import os
import re
import sysconfig
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
TOOLS = Path(os.environ.get("NGRAM_LSP_TOOLS", ROOT / ".tools")).resolve()
SCRIPTS = sysconfig.get_path("scripts")
PATIENCE = 120  # seconds; only a failing test waits this long

TYPO = "We will recieve it tomorrow."
FIXED = "We will receive it tomorrow."

# After this, any model that follows the document is sure how "Our mill by the " goes on.
REFRAIN = "Our mill by the river grinds barley.\n\n" * 12

NAME = "Zorvane"
BEFORE_NAME = "We sailed home to "
DIARY = "".join(
    f"{BEFORE_NAME}{NAME} {ending}.\n\n"
    for ending in ("at dawn", "in May", "with cargo", "again", "by night", "for good", "at last")
)

_MARKDOWN = f"`qzxw`\n\n{TYPO}\n"

# Each holds the typo, and (where the format has any) markup that is no English.
SAMPLES = {
    "a.txt": f"{TYPO}\n",
    "a.md": _MARKDOWN,
    "a.mdx": f"import Qzx from './qzx'\n\n<Qzx mode=\"wde\">{TYPO}</Qzx>\n",
    "a.qmd": _MARKDOWN,
    "a.Rmd": _MARKDOWN,
    "a.tex": f"\\documentclass{{article}}\n\\label{{teh}}\n\n{TYPO}\n",
    "a.rst": f".. _teh:\n\n{TYPO}\n",
    "a.adoc": f"// teh\n\n{TYPO}\n",
    "a.org": f"#+begin_src sh\nteh\n#+end_src\n\n{TYPO}\n",
    "a.typ": f"// teh\n\n{TYPO}\n",
    "a.html": f'<p class="teh">{TYPO}</p>\n',
    "a.eml": f"From: teh@example.org\n\n> On teh way.\n\n{TYPO}\n",
    "a.py": f'recv = "teh"  # {TYPO}\n',
    "a.js": f'const teh = "wrng";\n// {TYPO}\n',
    "a.rs": f"/// {TYPO}\nfn teh() {{}}\n",
    "a.cs": f"/* {TYPO} */\nclass Teh {{}}\n",
    "a.sh": f"# {TYPO}\necho teh\n",
    "a.yml": f"# {TYPO}\nteh: wrng\n",
    ".git/COMMIT_EDITMSG": f"{TYPO}\n\n# On teh branch\n# {'-' * 24} >8 {'-' * 24}\n+wrng\n",
}


def program(environment, name):
    path = TOOLS / environment / "bin" / name
    assert path.exists(), f"{path} is missing: run tests/editors/install {TOOLS}"
    return str(path)


def path_with_server():
    return SCRIPTS + os.pathsep + os.environ["PATH"]


def install_server(folder):
    folder.mkdir(parents=True)
    (folder / "ngram-lsp").symlink_to(Path(SCRIPTS, "ngram-lsp"))
    return str(folder / "ngram-lsp")


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def documented(heading):
    """The code blocks under a heading of the manual."""
    manual = (ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
    section = manual.split(f"# {heading}\n")[1].split("\n##")[0]
    return re.findall(r"```\w+\n(.*?)```", section, flags=re.DOTALL)


def until(read, expected=bool):
    """Wait for `read()` to equal `expected`, or to satisfy it if it is a function."""
    __tracebackhide__ = True
    holds = expected if callable(expected) else lambda value: value == expected
    deadline = time.monotonic() + PATIENCE
    while not holds(value := read()):
        assert time.monotonic() < deadline, f"wanted {expected!r}, still have {value!r}"
        time.sleep(0.03)
    return value
