import bz2
import contextlib
import gzip
import io
import lzma
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ngram_lsp.markers import GAP
from ngram_lsp.sources import archive, decode, documents, streams
from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.extracts import is_extracted, read_extracts
from ngram_lsp.sources.streams import UnreadableError


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in parts.items():
            file.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def docx(body, prologue=""):
    return zipped({"word/document.xml": f"{prologue}<w:document>{body}</w:document>"})


def pdf(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    kids = []
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 50 700 Td " + " ".join(f"({line})'" for line in lines) + " ET"
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    body = "".join(f"{i} 0 obj\n{each}\nendobj\n" for i, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


DOCX = docx(
    """
    <w:p><w:r><w:t>The har</w:t></w:r><w:r><w:t>bour</w:t><w:tab/></w:r>
      <w:del><w:r><w:delText>closed</w:delText></w:r></w:del>
      <w:ins><w:r><w:t>opened</w:t></w:r></w:ins>
      <w:r><w:rPr><w:vanish/></w:rPr><w:t> secretly</w:t></w:r>
      <w:r><w:instrText>PAGEREF x</w:instrText><w:br/><w:t>with </w:t></w:r>
      <w:r><w:rPr><w:rStyle w:val="VerbatimChar"/></w:rPr><w:t>tide</w:t></w:r>
      <w:r><w:t> and </w:t></w:r><m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>
      <mc:Choice><w:p><w:r><w:t>In a box</w:t></w:r></w:p></mc:Choice>
      <mc:Fallback><w:p><w:r><w:t>In a box</w:t></w:r></w:p></mc:Fallback>
      <w:r><w:t>.</w:t></w:r></w:p>
    <w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr><w:r><w:t>import tide</w:t></w:r></w:p>
    """
)
ODT = zipped(
    {
        "content.xml": "<doc>"
        '<style:style style:name="P1" style:parent-style-name="Preformatted_20_Text"/>'
        "<text:tracked-changes><text:p>closed</text:p></text:tracked-changes>"
        "<text:h>Tides</text:h>"
        "<text:p>The har<text:span>bour</text:span><text:note><text:note-citation>1"
        "</text:note-citation><text:p>A note.</text:p></text:note><text:s/>opened"
        "<office:annotation><text:p>Says who?</text:p></office:annotation>.</text:p>"
        '<text:p text:style-name="P1">import tide</text:p></doc>'
    }
)
EPUB = zipped(
    {
        "META-INF/container.xml": '<c><rootfile full-path="book/a.opf"/></c>',
        "book/a.opf": '<p><item id="2" href="two.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="1" href="text/part%20one.xhtml" media-type="application/xhtml+xml"/>'
        '<item id="n" href="nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>'
        '<itemref idref="n"/><itemref idref="1"/><itemref idref="2"/></p>',
        "book/nav.xhtml": "<p>Contents</p>",
        "book/two.xhtml": '<head><title>two</title></head><p>Two.<a epub:type="noteref">1</a></p>',
        "book/text/part one.xhtml": "<p>One <em>caf&#233;</em>.</p>",
    }
)
PDF = pdf(["The boats came in late that evening."])
SAMPLES = {"a.docx": DOCX, "a.odt": ODT, "a.epub": EPUB, "a.pdf": PDF}
SAMPLES |= {"a.gz": gzip.compress(b"Rain fell." * 9), "a.xz": lzma.compress(b"Rain fell." * 9)}
SAMPLES["a.bz2"] = bz2.compress(b"Rain fell." * 9)


@pytest.fixture
def read(tmp_path):
    def run(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return list(read_documents(tmp_path / name, **options))

    return run


def test_docx_reads_as_it_is_shown(read):
    assert read("a.DOCX", DOCX) == [["In a box", f"The harbour opened with {GAP} and {GAP}."]]


def test_odt_reads_as_it_is_shown(read):
    assert read("a.odt", ODT) == [["Tides", "A note.", "The harbour opened."]]


def test_epub_follows_its_spine(read):
    assert read("a.epub", EPUB) == [["One café.", "Two."]]


def test_pdf_joins_lines_and_drops_running_heads(read):
    first = ["The boats came in late that evening, and the har-", "bour was full."]
    second = ["Nobody on the quay could remember a year when the", "nets were fuller."]
    third = ["The market opened early and stayed open through", "the day."]
    pages = ([f"Harbour news {n}", *lines, n] for n, lines in enumerate([first, second, third]))
    assert read("a.pdf", pdf(*pages)) == [
        [
            "The boats came in late that evening, and the harbour was full.",
            " ".join(second),
            " ".join(third),
        ]
    ]


def test_pdf_without_the_extra_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(UnreadableError, match=r"a\.pdf: .*\[pdf\] extra"):
        read("a.pdf", PDF)


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("xz", lzma), ("bz2", bz2)])
def test_compressed_files_keep_their_format(read, suffix, packer):
    assert read(f"a.md.{suffix}", packer.compress(b"# Rain\nIt *fell*.")) == [["Rain", "It fell."]]
    assert read(f"a.odt.{suffix}", packer.compress(ODT)) == read("a.odt", ODT)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_short_is_named(read, name):
    with pytest.raises(UnreadableError, match=f"{name}: damaged"):
        read(name, SAMPLES[name][: len(SAMPLES[name]) // 2])


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(SAMPLES)), st.integers(0, 9999), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_gives_text_or_a_named_failure(read, name, place, noise):
    data = bytearray(SAMPLES[name])
    data[place % len(data) : place % len(data) + len(noise)] = noise
    with contextlib.suppress(UnreadableError):
        assert all(map(all, read(name, data)))


def test_xml_entities_are_never_expanded(read):
    prologue = '<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>'
    with pytest.raises(UnreadableError, match="damaged"):
        read("a.docx", docx("<w:p><w:t>&b;</w:t></w:p>", prologue))


def test_deep_nesting_is_read(read):
    body = "<w:p>" * 20_000 + "<w:t>Deep.</w:t>" + "</w:p>" * 20_000
    assert read("a.docx", docx(body)) == [["Deep."]]


def test_what_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 100)
    monkeypatch.setattr(streams, "LARGEST_DOCUMENT", 100)
    with pytest.raises(UnreadableError, match="unpacks to over the limit"):
        read("a.docx", DOCX)
    with pytest.raises(UnreadableError, match="over the limit"):
        read("a.md.gz", gzip.compress(b"a" * 101))


def test_a_bomb_gives_no_text_at_all(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"ha ha\n\n" * 2**17) * 1000)
    with pytest.raises(UnreadableError, match="times its size"):
        next(read_documents(tmp_path / "a.gz"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_streaming_never_cuts_a_paragraph(read, monkeypatch, line_end):
    text = "".join(f"Boat {n} came\nin\nlate.\n\n" for n in range(40)).replace("\n", line_end)
    [whole] = read("a.txt", text.encode())
    monkeypatch.setattr(decode, "_BLOCK", 50)
    pieces = read("a.txt", text.encode())
    assert len(pieces) > 5
    assert [paragraph for piece in pieces for paragraph in piece] == whole


def test_text_without_blank_lines_still_streams(read, monkeypatch):
    monkeypatch.setattr(decode, "_BLOCK", 50)
    monkeypatch.setattr(documents, "_LONGEST_PIECE", 100)
    pieces = read("a.txt", b"Rain fell.\n" * 100, lines=True)
    assert max(map(len, pieces)) < 20
    assert [paragraph for piece in pieces for paragraph in piece] == ["Rain fell."] * 100


def test_lines_are_paragraphs_on_request(read):
    assert read("a", b"Title\nno stop\n\nNext\n", lines=True) == [["Title", "no stop"], ["Next"]]


@pytest.mark.parametrize(
    ("name", "data", "places"),
    [
        ("a.docx", docx("<w:p><w:t>Rain.</w:t></w:p>" * 2), ["paragraph 1", "paragraph 2"]),
        (
            "a.pdf",
            pdf(["Rain fell", "Snow."], ["Hail fell and"], ["went on."]),
            ["page 1", "page 1", "pages 2-3"],
        ),
    ],
    ids=["docx", "pdf"],
)
def test_extracts_know_their_place(tmp_path, name, data, places):
    (tmp_path / name).write_bytes(data)
    assert is_extracted(tmp_path / name)
    assert [each.place for each in read_extracts(tmp_path / name)] == places
