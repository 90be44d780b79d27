"""The commands, as a user runs them. tests/personal/ has the finer points."""

import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ngram_lsp.cli import main
from ngram_lsp.config.manifest import model_path, personal_folder, read_manifest, stamp_path
from ngram_lsp.lm.model import Model
from ngram_lsp.personal import store

ERRANDS = [
    "On Monday we sent the report to Zorvane before lunch.",
    "Last week I sent the report to Zorvane and heard nothing.",
    "She sent the report to Zorvane by mistake.",
    "They finally sent the report to Zorvane.",
    "After the meeting he sent the report to Zorvane for review.",
    "Nobody has sent the report to Zorvane yet.",
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In this process, which is quicker."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)

    def invoke(*arguments, input=None, status=0):
        result = CliRunner().invoke(main, arguments, input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.stdout if status < 2 else result.stderr

    return invoke


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes").mkdir()
    for number, errand in enumerate(ERRANDS):
        (tmp_path / f"notes/{number}.md").write_text(f"# Note\n\n{errand}\n")
    return tmp_path / "notes"


def start(*arguments):
    command = [sys.executable, "-m", "ngram_lsp", "train", "--progress-json", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def offered(run, text):
    return [each["word"] for each in json.loads(run("complete", "--json", text))]


def stored():
    return {path.name: path.read_bytes() for path in personal_folder().iterdir()}


def test_an_invented_name_is_offered_first_and_never_underlined(run, notes):
    assert "Zorvane" not in offered(run, "Today we sent the report to ")
    assert "from 6 files" in run("train", "notes")
    assert offered(run, "Today we sent the report to ")[0] == "Zorvane"
    text = "Zorvane wrote back. We sent the report to Zorvane. I like Zorvane's plan."
    assert run("check", "--format=json", "-", input=text).strip() == "[]"

    assert offered(run, "Thank you very ")[0] == "much"
    run("words", "block", "zorvane")
    assert "Zorvane" not in offered(run, "Today we sent the report to ")


def test_one_sighting_does_not_make_a_typo_acceptable(run):
    run("train", "-", input="We definately agree.")
    [finding] = json.loads(
        run("check", "--format=json", "-", input="We definately agree.", status=1)
    )
    assert finding["suggestions"][0] == "definitely"
    assert "definately" not in offered(run, "We defin")


def test_reserved_markers_are_never_suggested(run):
    run("train", "-", input="The price was <s>ten</s> nine, and <unk> marks a gap.\n\n" * 9)
    for text in "The price was ", "The price was <s>ten</s> nine, and ":
        assert not any("<" in word for word in offered(run, text))


def test_the_report_names_what_was_skipped_and_measures_the_gain(run, notes):
    verbs = ["oiled", "cleaned", "moved", "sold", "painted", "tested", "broke", "mended", "weighed"]
    times = "today", "again", "on Monday", "at last", "twice"
    diary = [f"We {verb} the quillomancer {time}." for time in times for verb in verbs]
    (notes / "diary.txt").write_text("\n\n".join(diary))
    (notes / "broken.docx").write_text("not a zip file")
    (notes / "tool.py").write_text("print()")
    *steps, report = map(json.loads, run("train", "--progress-json", "notes").splitlines())
    assert {"stage": "Reading", "fraction": 0} in steps
    assert report["files"] == 7
    assert [each["path"] for each in report["skipped"]] == [str(notes.resolve() / "broken.docx")]
    assert report["keys_saved"]["after"] > report["keys_saved"]["before"] > 0
    assert all(part in report["summary"] for part in ("broken.docx", "(.py)", "% before"))


@posix_only
def test_a_file_name_cannot_steer_the_terminal(run, notes):
    (notes / "\x1b[2J.md").write_bytes(b"\0")
    assert "\\x1b[2J.md: not text" in run("train", "notes")


def test_info_shows_what_is_stored_until_it_is_forgotten(run, notes):
    assert "Personal model: none" in run("info")
    assert "Nothing was stored" in run("forget")
    assert not personal_folder().exists()

    run("train", "notes", "-", "--language=markdown", input="Rain fell.\n\n    code here\n")
    assert "does not exist" not in run("forget", "notes/0.md")
    assert "does not exist" in run("forget", "notes/O.md")
    shown = run("info")
    assert all(str(each) in shown for each in (model_path(), notes.resolve() / "0.md"))
    facts = json.loads(run("info", "--json"))["personal"]
    assert [each["words"] for each in facts["sources"] + facts["piped"]] == [50, 2]

    assert "Erased" in run("forget")
    assert not any(stored().values())
    assert "Zorvane" not in offered(run, "Today we sent the report to ")


def test_damage_is_reported_and_can_be_mended(run, notes):
    run("train", "notes")
    model_path().write_bytes(b"NGRAMLSP")
    assert "cut short or damaged" in run("info")
    run("train")
    assert "damaged" not in run("info")

    stamp_path().write_text('{"version": 1, "model": "../../elsewhere"}')
    assert "manifest.json is damaged" in run("info")
    assert "manifest.json is damaged" in run("train", "notes", status=2)
    assert any(name.endswith(".ngram") for name in stored())
    run("forget")
    run("train", "notes")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Nothing is remembered"),
        (["nowhere"], "nowhere does not exist"),
        (["-"], "standard input: holds no prose"),
        (["notes", "--lm-only"], "needs -o"),
        (["notes", "--k=1"], "add-k only"),
        (["notes", "--language=latex"], "piped text"),
        (["-o", "m"], "Name the text"),
        (["-o", "m", "-"], "Found no text"),
        (["-o", "a/m", "notes"], "no folder"),
        (["-o", "m.arpa", "notes"], "export"),
        (["-o", "notes/0.md", "notes/1.md"], "is not a model"),
        (["-o", "m", "notes", "--reset"], "does not go with -o"),
    ],
)
def test_mistakes_get_a_plain_message(run, notes, arguments, message):
    assert message in run("train", *arguments, status=2)
    assert model_path() is None
    assert list(notes.parent.iterdir()) == [notes]


@pytest.mark.parametrize("text", ["Rain fell.", "Rain fell all day.\n" * 500])
@pytest.mark.parametrize("output", [[], ["-o", "m"]])
def test_tiny_and_repetitive_text_trains(run, text, output):
    path = json.loads(run("train", "--json", *output, "-", input=text))["path"]
    assert "rain" in Model.open(Path(path)).vocabulary.words


def test_a_standalone_model_takes_its_options_and_leaves_the_personal_one_alone(run, notes):
    (notes / "corpus.gz").write_bytes(gzip.compress(b"Snow fell."))
    (notes / "Makefile").write_text("all: rain")
    options = ["--order=2", "--smoothing=add-k", "--k=0.5", "--min-count=2", "--memory=2G"]
    facts = json.loads(run("train", "notes", "-o", "m", "--json", "--lm-only", *options))
    assert (facts["order"], facts["parameters"], facts["min_count"]) == (2, {"k": 0.5}, 2)
    assert facts["files"] == 7
    assert "lexicon" not in facts["tables"]
    assert "add-k 2-gram" in run("info", "--model", "m")
    assert not personal_folder().exists()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--pretokenized", {"It", "ran.", "Go"}),
        ("--unit=char", {*"itrango_"}),
        ("--lines", {"it", "ran", ".", "go"}),
    ],
)
def test_ways_of_reading(run, tmp_path, option, words):
    run("train", "-", "-o", "m", option, input="It ran.\r\nGo\r\n")
    assert set(Model.open(tmp_path / "m").vocabulary.words[3:]) == words


def test_held_out_text_fits_the_parameters_and_is_not_learned(run, notes):
    def fitted(held_out):
        (notes / "dev.txt").write_text(held_out)
        options = ["--lm-only", "--order=2", "--smoothing=add-k", "--held-out=notes/dev.txt"]
        facts = json.loads(run("train", "notes", "-o", "m", "--json", *options))
        assert facts["files"] == 6
        return facts["parameters"]["k"]

    assert fitted(ERRANDS[0]) < fitted("Report the lunch to nothing sent we.")


def test_runs_take_turns_and_lose_nothing(notes):
    with store.changing(on_wait=pytest.fail):
        runs = [start(notes / "0.md"), start(notes / "1.md")]
        assert all("Waiting" in each.stdout.readline() for each in runs)
    for each in runs:
        each.communicate()
    assert [each.returncode for each in runs] == [0, 0]
    assert sorted(read_manifest().words.values()) == [11, 12]
    assert store.spare_files() == []


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_the_old_model_whole(run, notes, tmp_path, name):
    run("train", "notes")
    before = stored()
    (tmp_path / "long.txt").write_text("Rain fell all day on the hills.\n\n" * 20_000)
    with start(tmp_path / "long.txt") as process:
        next(line for line in process.stdout if "Measuring" in line)
        process.send_signal(getattr(signal, name))
        process.communicate()
    assert process.returncode != 0
    assert stored().items() >= before.items()
    if name == "SIGKILL":
        run("train")
    assert len(stored()) == len(before)


def test_a_standalone_model_holds_no_password_and_nothing_excluded(run, notes, tmp_path):
    (tmp_path / ".ngram-lsp.toml").write_text('exclude = ["diary.md"]')
    (notes / "diary.md").write_text("A walrus sang.")
    (notes / "wifi.md").write_text("The wifi password is sunshine.")
    run("train", "notes", "notes/diary.md", "-o", "m", "--lm-only")
    words = set(Model.open(tmp_path / "m").vocabulary.words)
    assert words & {"wifi", "sunshine", "walrus"} == {"wifi"}
