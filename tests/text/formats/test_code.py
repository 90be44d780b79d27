"""Comments and docstrings. In a source, "qzx" is whatever must not be read as prose."""

import pytest

from ngram_lsp.text import passages
from ngram_lsp.text.formats import format_for
from ngram_lsp.text.prose import Prose
from tests.text.formats.test_formats import read

LANGUAGES = [
    (
        "python",
        '#!/bin/qzx\n# One\n# two\n\n# Three\nx = "# qzx"  # Four',
        "One two ¶ Three ¶ Four",
    ),
    ("python", 'def f():\n    r"""One\n    two.\n\n    Three.\n    """\n', "One two. ¶ Three."),
    ("python", "'''One.\n\n# Two.\n\nThree.'''\n", "One. ¶ Two. ¶ Three."),
    ("python", 'x = """qzx\n\n# qzx\n\n"""\n# One', "One"),
    ("python", 'f(\n    """qzx\n\n    qzx""",\n\n    """qzx""",\n)\n# One', "One"),
    ("python", 'x = {\n  "a":\n    """qzx""",\n}\n# One', "One"),
    ("python", "a  # One\n   # two\nb  # Three\n# Four", "One two ¶ Three ¶ Four"),
    ("javascript", "/* One\n\n   two */ x = /\\/*qzx/; '// qzx' // Three", "One ¶ two ¶ Three"),
    ("javascript", "x = `qzx ${f(\n\na)}\n\n// qzx\n`;\n// One", "One"),
    ("javascriptreact", "x = <a>Don't qzx {/* One */} http://qzx.org qzx</a>\n// Two", "One ¶ Two"),
    ("typescript", "/**\n * One\n * two.\n *\n * Three.\n */\nlet a: qzx", "One two. ¶ Three."),
    ("typescriptreact", "const a = <b>qzx</b>; // One", "One"),
    (
        "rust",
        '//! One\n/// Two\n/* so /* on */\n\nto */ r#"\n\n// qzx"#',
        "One ¶ Two ¶ so □ on □ ¶ to",
    ),
    ("go", "// One\n//go:build qzx\nx := `\n\n// qzx\n`\n// Two", "One ¶ Two"),
    ("c", "#include <qzx.h> // One\n#if 0\nqzx\n\n// qzx\n#endif\n/* Two\n\n*/", "One ¶ Two"),
    ("c", "int f(int a /* One */)\n{\n  a;\n\n  /* Two */\n}\n", "One ¶ Two"),
    ("cpp", 'auto s = R"a(\n\n// qzx\n)a"; ///< One', "One"),
    ("java", 'String s = """\n\n// qzx\n"""; // One', "One"),
    ("csharp", '#region qzx\nvar s = @"\n\n// qzx\n"; // One', "One"),
    ("ruby", "=begin\nOne\n\nTwo\n=end\nx = <<~A\n\n# qzx\n  A\n# Three", "One ¶ Two ¶ Three"),
    ("ruby", "class <<self\n  a << B # One\nend", "One"),
    ("lua", "-- One\n--[[ Two\n\nThree ]] x = [[\n\n-- qzx]]", "One ¶ Two ¶ Three"),
    ("sh", 'cat <<"A"\n# qzx\n\n# qzx\nA\necho a#qzx $# $((1 << b)) # One', "One"),
    ("sh", "awk '\n\n# qzx\n'\n# One", "One"),
    ("yaml", "a: qzx # One\nb: |\n  qzx\n\n  # qzx\n  c:\n  # qzx\n# Two", "One ¶ Two"),
    ("yaml", "- qzx\n\n# One\na: qzx\n\n  # Two\n", "One ¶ Two"),
    ("toml", 'a = """\n\n# qzx\n"""\nb = "# qzx" # One', "One"),
]
DOCUMENTATION = [
    (
        "python",
        '"""One ``qzx`` :class:`Qzx` *qzx*.\n\n:param qzx: Two\n:type qzx: qzx\n"""',
        "One □ □ □. ¶ Two",
    ),
    (
        "python",
        '"""Args:\n    qzx (int): One\n        two\n    *qzx: Three\n"""',
        "Args: ¶ One two ¶ Three",
    ),
    ("python", '"""Parameters\n----------\nqzx : int\n    One two\n"""', "Parameters ¶ One two"),
    (
        "python",
        '"""One.\n\n>>> qzx\nqzx qzx\n\nTwo::\n\n    qzx\n\n    qzx\n\nThree"""',
        "One. ¶ Two: ¶ Three",
    ),
    (
        "rust",
        "/// # One\n///\n/// ```\n/// qzx\n///\n/// qzx\n/// ```\n/// [`Qzx`] **go on**",
        "One ¶ □ go on",
    ),
    ("rust", "/// See [the guide](qzx) or [Qzx].", "See the guide or □."),
    ("go", "// One:\n//\n//\tqzx qzx qzx qzx\n//\n// Two", "One: ¶ Two"),
    (
        "javascript",
        "/**\n * One {@link qzx}\n * @param {{a: qzx}} [qzx=1] - Two\n * @example\n * qzx\n"
        " * @returns {qzx} Three\n * @since qzx\n */",
        "One □ ¶ Two ¶ Three",
    ),
    ("java", "/** <b>One</b> {@code a{}}<p>Two\n * <pre>\n * qzx\n * </pre>\n */", "One □ ¶ Two"),
    (
        "csharp",
        '/// <summary>One <see cref="Q"/> <c>q z</c></summary>\n/// <param name="q">Two</param>',
        "One □ □ ¶ Two",
    ),
    ("cpp", "/** \\brief One \\p qzx\n * \\param[in] qzx Two\n */", "One □ ¶ Two"),
    ("ruby", "# One +qzx+\n# @param qzx [Qzx] Two", "One □ ¶ Two"),
    ("lua", "--- One\n---@param qzx string Two\n---@class qzx", "One ¶ Two"),
    ("lua", "---@return integer qzx the one", "the one"),
    ("python", '"""\n- One::\n\n    qzx\n\n  Two\n"""', "One: ¶ Two"),
    ("csharp", "/// <summary>The last word</summary>", "The last word"),
    ("python", "# for a in b:\n#     yield qzx\n# This is prose again", "This is prose again"),
]
NOT_PROSE = [
    *["var qzx a.B", "return nil, qzx", "del qzx", "raise Qzx", "int qzx;", "qzx --all qzx"],
    *[
        "qzx = qzx + 1",
        "qzx(a, b)",
        "return qzx.a",
        "if qzx:",
        "import qzx",
        "const qzx = [",
        "});",
    ],
    *['print("this is a long qzx message")', "for qzx in a:", "free(qzx);", "$ qzx the big one"],
    *["npm install qzx", "qzx: true", "noqa: qzx", "type: ignore", "pylint: disable=qzx"],
    *["eslint-disable-next-line no-qzx", "@ts-expect-error qzx", "-*- coding: qzx -*-", "-------"],
    *["SPDX-License-Identifier: Qzx", "Copyright (c) 2020 Qzx", "Licensed under the Qzx licence."],
]
PROSE = [
    *["if the list is empty:", "for example, this one", "return the first one", "and so on;"],
    *["import it later", "the copyright page is optional", "one item (or two) at a time"],
    "e.g. the 2nd file(s), isn't it?",
]


@pytest.mark.parametrize(("language", "source", "expected"), LANGUAGES + DOCUMENTATION)
def test_comments_are_read_and_code_is_not(language, source, expected):
    assert read(source, language) == expected


@pytest.mark.parametrize("line", NOT_PROSE)
def test_code_directives_and_licences_are_left_out(line):
    assert read(f"# {line}", "python") == ""


@pytest.mark.parametrize("line", PROSE)
def test_prose_that_resembles_code_is_read(line):
    assert read(f"# {line}", "python") == line


def test_identifiers_are_gaps():
    source = "# Call qzx(a, b), getQzx, QZX, qzx_a, a.qzx, utf8 or 'qzx' (see qzx())."
    assert read(source, "python") == "Call □, □, □, □, □, □ or □ (see □)."


def test_a_lone_letter_is_a_variable():
    assert read("# Take n bytes of a string S, as I did", "python") == (
        "Take □ bytes of a string □, as I did"
    )


def test_expressions_are_gaps():
    source = "# It is always true that qzx + 1 == qzx, for any pair (qzx, qzx) of qzx * here."
    assert read(source, "python") == "It is always true that □, for any pair □ of □."
    assert read("# It takes qzx, qzx, qzx, qzx, or qzx.", "python") == "It takes □."


def test_the_words_of_names_and_of_the_language_are_names():
    prose = Prose("baseIteratee = max_line_width", format_for("a.py"))
    words = ["iteratee", "maxlinewidth", "isinstance", "reprlib", "stmts", "base", "recieve", ""]
    assert [word for word in words if prose.is_name(word)] == words[:5]
    assert not Prose("stmt", format_for("a.md")).is_name("stmt")


def test_names_follow_the_code():
    prose = Prose("def recieve(ctx):\n    return 'a teh'\n\n# wrod\n", format_for("a.py"))
    words = ["recieve", "Ctx", "ctx's", "ctxs", "teh", "wrod"]
    assert [word for word in words if prose.is_name(word)] == words[:4]
    prose.edit(4, 11, "receive")
    assert not prose.is_name("recieve")


@pytest.mark.parametrize(
    ("language", "source", "before"),
    [
        ("python", "# in the\n# lo‸", "in the lo"),
        ("python", "x = 1  # ‸", ""),
        ("python", 'def f():\n    """Return the ‸"""', "Return the "),
        ("python", 'def f():\n    """One.\n\n    Return the ‸', "Return the "),
        ("java", "/**\n * in the\n * ‸\n */", "in the "),
        ("java", "/* in the ‸", "in the "),
        ("python", "‸", None),
        ("python", "# in the\n‸", None),
        ("python", "# in the\nx = ‸", None),
        ("python", 'x = "in the ‸"', None),
        ("python", '"""One."""‸', None),
        ("python", "# x = ‸", None),
        ("python", "# the `a‸", None),
        ("java", "/* a */ ‸", None),
        ("java", "/** @param ‸ */", None),
        ("yaml", "a: in the ‸", None),
    ],
)
def test_the_cursor_is_in_prose_only_within_a_comment(language, source, before):
    cursor = Prose(source.replace("‸", ""), format_for(None, language)).cursor(source.index("‸"))
    assert (cursor and cursor.before) == before


@pytest.mark.parametrize(
    ("source", "new", "expected"),
    [
        ("a(); // one\n     // two\nb();", "two one", "a(); // two\n     // one\nb();"),
        ("a(); // one\n     // two\nb();", "onetwo", None),
        ("/* one two */ b();", "one */ two", None),
    ],
)
def test_a_fix_stays_within_its_comment(source, new, expected):
    edit = Prose(source, format_for("a.c")).replacement(0, 0, len("one two"), new)
    assert (edit and source[: edit[0]] + edit[2] + source[edit[1] :]) == expected


@pytest.mark.parametrize("language", ["python", "c", "typescript", "rust", "ruby", "sh"])
@pytest.mark.parametrize("typed", ["a", "{", "("])
def test_a_key_reads_only_the_code_around_it(language, typed, monkeypatch):
    prose = Prose("f() {\n  a = b;\n}\n\n" * 200, format_for(None, language))
    read, texts = passages.read, []
    monkeypatch.setattr(passages, "read", lambda *given: texts.append(given[0]) or read(*given))
    prose.edit(8, 8, typed)
    assert len(texts) < 5
