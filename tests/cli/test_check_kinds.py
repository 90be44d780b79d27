"""Files that are not simply marked-up text: code, notebooks, packed documents and encoded mail."""

import json
import zipfile
from email.message import EmailMessage
from pathlib import Path

import pytest
from click import unstyle

from tests.cli.checking import TYPO, check, found, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_code_is_checked_and_fixed_in_its_comments_alone():
    source = (
        "def recieve(s):\n"
        "    # We keep them seperate here, and recieve them later.\n"
        '    return recieve("We keep them seperate here.")\n'
    )
    write("b.py", source)
    assert [(entry["line"], entry["text"]) for entry in found("b.py")] == [(2, "seperate")]
    assert found() == []
    assert found("--read-code") == found("b.py")
    assert check("--fix", "b.py").exit_code == 0
    assert Path("b.py").read_text() == source.replace("seperate", "separate", 1)


def test_a_modules_own_name_is_no_misspelling():
    write("seperate/recieve.py", "# We recieve it here, and keep them seperate.")
    assert found("seperate/recieve.py") == []


@pytest.mark.parametrize("name", ["a.zig", "a.csv", "Makefile", "requirements.txt", "script"])
def test_code_whose_comments_are_unknown_is_never_fixed(name):
    source = f"#!/usr/bin/env other\n\n{TYPO}"
    write(name, source)
    result = check("--fix", name)
    assert (result.exit_code, Path(name).read_text()) == (1, source)
    assert f"{name} is not fixed" in result.stderr
    assert check("--diff", name).stdout == ""


def test_a_notebook_is_reported_by_cell_and_line():
    cells = [
        {"cell_type": "code", "source": ["x = 1\n", "# Keep them seperate."], "outputs": []},
        {"cell_type": "markdown", "source": ["# Café\n", "\n", 'A "café". We recieve it.']},
    ]
    write("a.ipynb", source := json.dumps({"cells": cells, "nbformat": 4}, indent=1))
    assert [(e["cell"], e["line"], e["column"]) for e in found()] == [(1, 2, 13), (2, 3, 14)]
    text = unstyle(check().stdout)
    assert "a.ipynb:cell 2:3:14: misspelling" in text
    assert '    3 | A "café". We recieve it.\n      |              ^^^^^^^' in text
    for report in "github", "sarif", "html":
        assert "cell 2:3:14" in check("--format", report).stdout
    assert "a.ipynb is not fixed" in check("--fix").stderr
    assert Path("a.ipynb").read_text() == source


def test_a_word_file_is_reported_by_paragraph_and_never_fixed():
    body = "".join(f"<p><r><t>{text}</t></r></p>" for text in ("It was late.", "So on.", TYPO))
    with zipfile.ZipFile("a.docx", "w") as archive:
        archive.writestr("word/document.xml", f"<document>{body}</document>")
    saved = Path("a.docx").read_bytes()
    assert [(e["place"], e["text"]) for e in found("a.docx")] == [("paragraph 3", "recieve")]
    for report in "text", "github", "sarif", "html":
        assert "paragraph 3" in check("--format", report, "a.docx").stdout
    result = check("--fix", "a.docx")
    assert (result.exit_code, Path("a.docx").read_bytes()) == (2, saved)
    assert "a.docx is not fixed" in result.stderr


def test_a_pdf_is_reported_by_page():
    pytest.importorskip("pypdfium2")
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R 5 0 R]/Count 2>>"]
    for number, text in (4, "It was late, and so the two of us walked home."), (6, TYPO.strip()):
        drawing = f"BT /F 12 Tf 50 700 Td ({text}) Tj ET"
        objects += (
            f"<</Type/Page/Parent 2 0 R/Contents {number} 0 R/Resources{font}>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        )
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    write("a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>")
    assert [(e["place"], e["text"]) for e in found("a.pdf")] == [("page 2", "recieve")]


@pytest.mark.parametrize(
    ("body", "how"), [(f"<p>{TYPO}</p>", {"subtype": "html"}), (TYPO, {"cte": "base64"})]
)
def test_mail_is_checked_however_its_body_is_encoded(body, how):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.org", "Keep them seperate"
    message.set_content(body, **how)
    Path("a.eml").write_bytes(bytes(message))
    assert [entry["text"] for entry in found()] == ["seperate", "recieve"]
    assert len(found("-", "--stdin-filename", "a.eml", input=bytes(message))) == 2
