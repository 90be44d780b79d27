"""The package as a stranger gets it: installed in a new environment, away from the checkout."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from ngram_lsp.lm.model import BUNDLED

pytestmark = pytest.mark.installation
ROOT = Path(__file__).parents[1]
MB = 1_000_000


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True)
    (built,) = folder.glob("*.whl")
    assert sum(path.stat().st_size for path in BUNDLED.parent.glob("english.*")) <= 90 * MB
    assert built.stat().st_size <= 60 * MB
    return built


def git_url(_):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_completes_checks_and_learns(tmp_path, source):
    programs = tmp_path / "a new environment" / "bin"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "pip", "install", "--quiet", source(tmp_path)], check=True)

    def run(*args, input=""):
        command = [programs / "ngram-lsp", *args]
        done = subprocess.run(command, input=input, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode < 2, done.stderr
        return json.loads(done.stdout)

    assert run("complete", "--json", "Thank you very ")[0]["word"] == "much"
    text = "I got a letter form my bank. They lost there keys. We will recieve it."
    found = run("check", "--format", "json", "-", input=text)
    assert [each["suggestions"][0] for each in found] == ["from", "their", "receive"]

    days = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"
    notes = "\n\n".join(f"On {day} we sailed to Zorvane." for day in days)
    (tmp_path / "notes.md").write_text(notes)
    run("train", "--json", "notes.md")
    assert run("complete", "--json", "Later we sailed to ")[0]["word"] == "Zorvane"
