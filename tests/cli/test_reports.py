import gzip
import json
import re
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args

import jsonschema
import pytest
from click import unstyle
from hypothesis import given
from hypothesis import strategies as st

from ngram_lsp.autofix import apply
from ngram_lsp.cli._reports import patch, renderer, sarif
from ngram_lsp.cli._reports.checked import Checked
from ngram_lsp.document import Document
from ngram_lsp.issue import Fix
from ngram_lsp.preferences import Code
from ngram_lsp.workspace import Workspace

pytestmark = pytest.mark.usefixtures("use_small_model")


NASTY = '100% <script>"x"</script> [a](1) {0}\n::error::\x1b[2J'


@pytest.fixture(scope="module")
def workspace():
    return Workspace()


@pytest.fixture
def checked(workspace):
    def make(source, name="a.txt", **changes):
        document = Document(workspace, source)
        return Checked(name, document, [replace(issue, **changes) for issue in document.issues()])

    return make


def report(name, *files):
    return "".join(renderer(name)(files))


def test_text_points_at_the_word_in_terminal_cells(checked):
    file = checked(
        "A line.\r\n\r\n🙂\tWe recieve it.\r\n", message="Why.", suggestions=("receive",)
    )
    assert unstyle(report("text", file)) == (
        "a.txt:3:6: misspelling: Why.\n    3 | 🙂 We recieve it.\n      |       ^^^^^^^ receive\n"
    )


def test_text_shows_part_of_a_long_line(checked):
    file = checked("It was late. " * 50 + "We recieve it. " + "It was cold. " * 50)
    _, line, carets = unstyle(report("text", file)).splitlines()
    assert re.fullmatch(r" +1 \| …[\w .]{60,90}…", line)
    assert line.index("recieve") == carets.index("^")


def test_text_cannot_steer_the_terminal(checked):
    file = checked("We recieve it. \x1b]0;title\x07", NASTY, message=NASTY)
    printed = re.sub(r"\x1b\[\d+m", "", report("text", file))
    assert [line.isprintable() for line in printed.splitlines()] == [True] * 3


def test_github_annotations_keep_text_as_text(checked):
    file = checked("We recieve it.", "a, b: 5%.txt", message="50%\n::error::\x1b")
    assert report("github", file) == (
        "::warning file=a%2C b%3A 5%25.txt,line=1,endLine=1,col=4,endColumn=11,"
        "title=ngram-lsp (misspelling)::a, b: 5%25.txt:1:4: 50%25%0A::error::\\x1b\n"
    )
    hint = report("github", checked("We recieve\nit.", code="improbable-phrase", end=13))
    assert hint.startswith("::notice file=a.txt,line=1,endLine=2,title=")


def test_github_gets_no_more_annotations_than_it_shows(checked):
    hints = checked("We recieve it.\n\n" * 12, code="improbable-phrase")
    lines = report("github", hints, checked("We recieve it.\n\n" * 12, "::a##[error]")).splitlines()
    kinds = Counter(line.split()[0] for line in lines)
    assert kinds == {"::warning": 10, "warning:": 2, "::notice": 10, "notice:": 3}
    assert "2 mistakes and 3 hints" in lines[-1]
    assert not any("##[" in line for line in lines if not line.startswith("::"))


def test_sarif_keeps_mistakes_before_hints_and_says_what_it_left_out(checked, monkeypatch, capsys):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 3)
    source = "We recieve it.\n\n" * 2
    log = json.loads(report("sarif", checked(source, code="improbable-phrase"), checked(source)))
    sarif_validator().validate(log)
    (run,) = log["runs"]
    assert [result["level"] for result in run["results"]] == ["warning", "warning", "note"]
    assert "Left out 1 hint" in str(run["invocations"])
    assert "Left out 1 hint" in capsys.readouterr().err


def test_sarif_describes_every_code():
    rules = json.loads(report("sarif"))["runs"][0]["tool"]["driver"]["rules"]
    assert {rule["id"] for rule in rules} == set(get_args(Code))


def sarif_validator():
    path = Path(__file__).parent / "sarif/sarif-2.1.0-rtm.5.json.gz"
    return jsonschema.Draft4Validator(json.loads(gzip.decompress(path.read_bytes())))


def test_sarif_validates_against_its_schema(checked):
    validator = sarif_validator()
    validator.validate(json.loads(report("sarif")))
    file = checked("🙂 We recieve it.", "my docs/é#1.txt", message="[a](1) {0}")
    log = json.loads(report("sarif", file, checked("We recieve it.", code="improbable-phrase")))
    validator.validate(log)

    result, hint = log["runs"][0]["results"]
    assert (result["level"], hint["level"]) == ("warning", "note")
    assert result["message"]["text"] == r"\[a\](1) {{0}}"
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20docs/%C3%A9%231.txt"
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0] == {
        "deletedRegion": {"startLine": 1, "startColumn": 6, "endLine": 1, "endColumn": 13},
        "insertedContent": {"text": "receive"},
    }


class Page(HTMLParser):
    """Each run of text, with the elements around it."""

    def __init__(self, page):
        super().__init__()
        self.open, self.tags, self.texts = [], [], []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag not in ("meta", "input", "li"):
            self.open.append((tag, dict(attrs)))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        self.texts.append((data, dict(self.open)))

    def text(self, inside):
        return "".join(t for t, tags in self.texts if inside in tags and "sup" not in tags)


def test_the_page_is_self_contained_and_keeps_text_as_text(checked):
    source = 'We recieve it. <img src="x"> &amp; <script>alert(1)</script>'
    file = checked(source, NASTY, message=NASTY, suggestions=(NASTY,))
    page = Page(report("html", file, checked("")))
    assert not {tag for tag, _ in page.tags} & {"script", "img", "link"}
    assert all(attrs.get("href", "#")[0] == "#" and "src" not in attrs for _, attrs in page.tags)
    assert source in page.text("p")
    assert '<script>"x"</script>' in page.text("aside")


def test_the_page_shades_by_surprisal_and_gives_reasons(checked):
    file = checked("Thank you very much, walrus. We recieve it.")
    page = Page(report("html", file))
    shades = {text: tags["span"].get("class") for text, tags in page.texts if "span" in tags}
    assert shades["much"] == "s0"
    assert shades["walrus"] == "s5"
    assert shades["recieve"] == "s5"
    assert page.text("mark").endswith("recieve")
    assert file.issues[0].message in page.text("aside")


def test_each_number_and_its_note_link_to_each_other(checked):
    file = checked("We recieve it. Keep them seperate.")
    page = Page(report("html", file, file))
    ids = [attrs["id"] for _, attrs in page.tags if "id" in attrs]
    assert len(ids) == len(set(ids))
    linked = [tags for _, tags in page.texts if "a" in tags and "section" in tags]
    down = {(t["a"]["id"], t["a"]["href"][1:]) for t in linked if "sup" in t}
    up = {(t["a"]["href"][1:], t["div"]["id"]) for t in linked if "aside" in t}
    assert down == up
    assert len(down) == 4


def test_the_page_survives_findings_that_overlap(checked):
    file = checked("We recieve it")
    (issue,) = file.issues
    for start, end in (5, 6), (7, 13), (13, 13):
        finding = type(issue.finding)(0, start, end, issue.code, "Why.", (), 0.5)
        file.issues.append(replace(issue, finding=finding))
    page = Page(report("html", file))
    assert page.text("p").endswith("We recieve it")
    assert sum(tag == "sup" for tag, _ in page.tags) == 4


@given(st.data(), st.text("ab\n\n\n\r", min_size=1, max_size=60))
def test_hunks_turn_the_source_into_the_fixed_text(data, source):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(source)), max_size=8)))
    fixes = [
        Fix(start, end, data.draw(st.text("x\n", max_size=3)), "", "")
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]
    old, new, done = re.findall(r"[^\n]*\n|[^\n]+", source), [], 0
    for line in patch.hunks(source, fixes):
        text = line[1:].removesuffix("\n\\ No newline at end of file\n")
        if header := re.match(r"@@ -(\d+),\d+ \+(\d+),(\d+)", line):
            new += old[done : int(header[1]) - 1]
            done = int(header[1]) - 1
            assert int(header[2]) == len(new) + bool(int(header[3]))
            continue
        if line[0] != "+":
            assert old[done] == text
            done += 1
        if line[0] != "-":
            new.append(text)
    assert "".join(new + old[done:]) == apply(source, fixes)
